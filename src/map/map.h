/* The tiles of a map, whatever moves on them. */
#ifndef TW_MAP_MAP_H
#define TW_MAP_MAP_H

#include "base/guard.h"
#include "map/connections.h"
#include "map/plane.h"

/* Costs, heights and factors stay this far inside a double, so that no sum of products overflows.
 */
#define TW_HUGE 1e100
#define TW_TINY 1e-100

/* How many edits back a field can be repaired. */
#define TW_EDIT_LOG 4096

/* An edit about to be made. The values are the cell's new ones. */
typedef struct tw_edit {
    tw_cell cell;
    tw_cell other; /* the far end of an edge or link; TW_NO_CELL for a tile */
    bool one_way;
    uint8_t state, terrain;
    double cost, height;
} tw_edit;

/* Lets rules follow edits. All watchers reserve before anything changes, so an edit that fails has
 * changed nothing. */
typedef struct tw_watcher {
    struct tw_watcher *next;
    bool (*reserve)(struct tw_watcher *watcher, const tw_edit *edit);
    void (*apply)(struct tw_watcher *watcher, const tw_edit *edit);
} tw_watcher;

struct tw_map {
    tw_layout layout;
    tw_allocator allocator;
    tw_wrap wrap;
    uint8_t *states;
    tw_plane costs, heights;
    uint8_t *terrain;                   /* NULL: all 0 */
    double *cell_widths, *cell_heights; /* by row, or NULL */
    tw_connections connections;
    uint64_t version;
    tw_cell (*edit_log)[2]; /* the two cells of the edit that left version v, at v % TW_EDIT_LOG */
    tw_guard watchers_guard;
    tw_watcher *watchers;
};

void tw_map_watch(tw_map *map, tw_watcher *watcher);
void tw_map_unwatch(tw_map *map, tw_watcher *watcher);
/* Fills the planes of a new map. */
tw_status tw_map_load(tw_map *map, const tw_map_options *options, tw_error *error);
/* Checks one value of a layer. */
tw_status tw_check_value(tw_layer layer, double value, tw_tile tile, tw_error *error);

/* The cell one step away, across a wrap too. Off the map it is TW_NO_CELL or other padding. */
static TW_INLINE tw_cell tw_neighbour(const tw_map *map, tw_cell cell, int direction) {
    const tw_layout *layout = &map->layout;
    tw_cell next = cell + (tw_cell)layout->offset[direction];
    if (layout->wraps && !map->states[next])
        return tw_cell_at(layout,
                          tw_point_plus(tw_point_of(layout, cell), layout->delta[direction]));
    return next;
}

#endif
