/* How tiles lie in memory.
 *
 * Every per-tile array is a plane of cells with padding round the map, so a step is one constant
 * offset with no bounds check. Hexes are stored axially, which takes parity out of the loops, and
 * the -q layouts are transposed into -r ones. Rows and columns here are those of the storage. */
#ifndef TW_GRID_LAYOUT_H
#define TW_GRID_LAYOUT_H

#include "base/compiler.h"
#include "tileway/tileway.h"

#include <stdlib.h>

/* An index into a plane, below 2^31. */
typedef uint32_t tw_cell;
#define TW_NO_CELL ((tw_cell)0) /* always padding */

/* Cells before the first and after the last that any step can reach, for vector loads. */
#define TW_PLANE_SLACK 64

/* On squares q is the column; on hexes it is the axial coordinate. */
typedef struct tw_point {
    int32_t q, row;
} tw_point;

typedef struct tw_layout {
    tw_grid grid;
    int32_t width, height; /* as the user sees them */
    int32_t columns, rows; /* as stored */
    int directions;
    bool hex, transposed;
    bool wraps, wrap_columns, wrap_rows;
    int32_t even; /* 1 on hexes whose even rows are shifted */
    int32_t stride;
    tw_cell origin; /* of column 0, row 0 */
    uint32_t cells; /* in a plane; a multiple of 256 */
    int32_t offset[8];
    tw_point delta[8];
    uint8_t direction_of[3][3]; /* by a delta's row + 1 and q + 1 */
} tw_layout;

tw_status tw_layout_init(tw_layout *layout, const tw_map_options *options, tw_error *error);
/* TW_ERROR_OFF_MAP unless the tile is on the map. `role` names it in the message. */
tw_status tw_check_tile(const tw_layout *layout, tw_tile tile, const char *role, tw_error *error);
tw_status tw_check_tiles(const tw_layout *layout, tw_tiles tiles, const char *role,
                         tw_error *error);
/* The same for `count` tiles in row order. */
tw_status tw_check_span(const tw_layout *layout, tw_tile first, size_t count, tw_error *error);
/* The cell at any point, across a wrap too; TW_NO_CELL off the map. */
tw_cell tw_cell_at(const tw_layout *layout, tw_point point);
/* The ways from `from` to `to` and to its nearest copies across a wrap. Returns how many. */
int tw_displacements(const tw_layout *layout, tw_point from, tw_point to, tw_point ways[9]);
/* The fewest steps, across a wrap too. */
int32_t tw_distance(const tw_layout *layout, tw_point from, tw_point to);

static TW_INLINE bool tw_on_map(const tw_layout *layout, tw_tile tile) {
    return (uint32_t)tile.x < (uint32_t)layout->width &&
           (uint32_t)tile.y < (uint32_t)layout->height;
}

/* Folds to a constant when its arguments are constants, which layout->delta cannot. */
static TW_INLINE tw_point tw_delta(int directions, int direction) {
    static const tw_point square[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                      {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    static const tw_point hex[] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    return directions == 6 ? hex[direction] : square[direction * (8 / directions)];
}

static TW_INLINE int tw_opposite(int direction, int directions) {
    return direction + (direction < directions / 2 ? directions / 2 : -directions / 2);
}

static TW_INLINE bool tw_is_diagonal(const tw_layout *layout, int direction) {
    return layout->directions == 8 && (direction & 1);
}

/* `delta` must be that of a direction. */
static TW_INLINE int tw_direction_of(const tw_layout *layout, tw_point delta) {
    return layout->direction_of[delta.row + 1][delta.q + 1];
}

/* column - q in that row. */
static TW_INLINE int32_t tw_row_skew(const tw_layout *layout, int32_t row) {
    return layout->hex ? (row + layout->even) >> 1 : 0;
}

static TW_INLINE tw_cell tw_cell_of_point(const tw_layout *layout, tw_point point) {
    return layout->origin + (tw_cell)(point.row * layout->stride + point.q);
}

/* The cell of column 0; the rest of the row follows it. */
static TW_INLINE tw_cell tw_row_start(const tw_layout *layout, int32_t row) {
    return tw_cell_of_point(layout, (tw_point){-tw_row_skew(layout, row), row});
}

static TW_INLINE tw_point tw_point_of_tile(const tw_layout *layout, tw_tile tile) {
    int32_t row = layout->transposed ? tile.x : tile.y;
    int32_t column = layout->transposed ? tile.y : tile.x;
    return (tw_point){column - tw_row_skew(layout, row), row};
}

static TW_INLINE tw_tile tw_tile_of_point(const tw_layout *layout, tw_point point) {
    int32_t column = point.q + tw_row_skew(layout, point.row);
    return layout->transposed ? (tw_tile){point.row, column} : (tw_tile){column, point.row};
}

/* `cell` must be on the map. Hex rows begin half a cell less than a stride apart, on average. */
static TW_INLINE tw_point tw_point_of(const tw_layout *layout, tw_cell cell) {
    uint32_t index = cell - layout->origin;
    uint32_t row = (2 * index + 1) / (2 * (uint32_t)layout->stride - layout->hex);
    return (tw_point){(int32_t)(index - row * (uint32_t)layout->stride), (int32_t)row};
}

static TW_INLINE tw_cell tw_cell_of(const tw_layout *layout, tw_tile tile) {
    return tw_cell_of_point(layout, tw_point_of_tile(layout, tile));
}

static TW_INLINE tw_tile tw_tile_of(const tw_layout *layout, tw_cell cell) {
    return tw_tile_of_point(layout, tw_point_of(layout, cell));
}

static TW_INLINE tw_point tw_point_plus(tw_point a, tw_point b) {
    return (tw_point){a.q + b.q, a.row + b.row};
}

static TW_INLINE tw_point tw_point_minus(tw_point a, tw_point b) {
    return (tw_point){a.q - b.q, a.row - b.row};
}

/* The fewest steps that make a displacement. */
static TW_INLINE int32_t tw_steps_across(int directions, tw_point way) {
    int32_t across = abs(way.q), down = abs(way.row);
    if (directions == 6)
        return (across + down + abs(way.q + way.row)) >> 1;
    return directions == 4 ? across + down : TW_MAX(across, down);
}

/* The tile after `tile` in row order. */
static TW_INLINE tw_tile tw_next_tile(const tw_layout *layout, tw_tile tile) {
    return tile.x + 1 < layout->width ? (tw_tile){tile.x + 1, tile.y} : (tw_tile){0, tile.y + 1};
}

#endif
