/* Edges and links, in a sparse table. */
#ifndef TW_MAP_CONNECTIONS_H
#define TW_MAP_CONNECTIONS_H

#include "base/memory.h"
#include "grid/layout.h"

/* Hints that spare most cells a look-up. They are never cleared. */
enum { TW_NEAR_EDGE = 1, TW_HAS_LINK = 2 };

/* Index 0 follows a link forward and index 1 backward. */
typedef struct tw_link {
    tw_cell end[2];   /* where it leads: to, from */
    uint32_t next[2]; /* among the links of the other end, in order of `end`; 0 after the last */
    double cost;      /* infinity in a free slot */
} tw_link;

/* All that leaves or enters one cell. */
typedef struct tw_junction {
    tw_cell cell;
    uint32_t first_link[2];
    double extra[6]; /* for leaving by each side; infinity is a wall */
} tw_junction;

typedef struct tw_connections {
    uint8_t *hints;         /* a plane; NULL until the first edge or link */
    tw_junction *junctions; /* open addressing; a power of two in size */
    uint32_t junction_count, junction_slots;
    TW_LIST(tw_link) links; /* slot 0 is unused */
    uint32_t free_link;
    /* Each direction counts on its own. */
    size_t wall_count, toll_count, link_count;
    size_t ledge_count;   /* sides with a wall one way only */
    size_t awkward_count; /* tolls and links whose cost is not a small whole number */
} tw_connections;

/* NULL if the cell has none. */
const tw_junction *tw_junction_of(const tw_connections *connections, tw_cell cell);
/* The extra cost of leaving `cell` by a straight direction. */
double tw_side_cost(const tw_connections *connections, const tw_layout *layout, tw_cell cell,
                    int direction);
/* Makes room for changes between two cells, both ways. */
bool tw_connections_reserve(tw_connections *connections, const tw_layout *layout,
                            const tw_allocator *allocator);
/* These return whether anything changed. */
bool tw_connections_set_side(tw_connections *connections, const tw_layout *layout, tw_cell cell,
                             int direction, double extra);
bool tw_connections_set_link(tw_connections *connections, tw_cell from, tw_cell to, double cost);
void tw_connections_destroy(tw_connections *connections, const tw_allocator *allocator);

#endif
