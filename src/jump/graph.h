/* The scans from every jump point, done once and kept, with the dead ends taken out.
 *
 * A node is a landing. It is a dead end if only finitely many paths go on from it, as in a nook or
 * a maze without loops; then a box holds every tile that they pass. A search gives the same tiles
 * with the graph as without it. */
#ifndef TW_JUMP_GRAPH_H
#define TW_JUMP_GRAPH_H

#include "jump/scan.h"

/* In coarse coordinates: the least q and row, then the complements of the greatest. */
typedef struct tw_box {
    uint8_t bound[4];
} tw_box;

typedef struct tw_jump_node {
    int16_t q, row;
    uint32_t first_edge;
    /* All that the node's scan and its dead ends pass. If the goal lies outside, the edges stand
     * for the scan. */
    tw_box box;
    uint16_t edge_count;
    uint8_t direction : 3;
    uint8_t elders : 3; /* the nodes before it that share its tile */
    bool dead_end;
} tw_jump_node;

/* Each landing that could exist has a key, in the order of cells. These are the nodes among 64. */
typedef struct tw_key_span {
    uint32_t first_node;
    uint32_t present[2];
} tw_key_span;

typedef struct tw_jump_graph {
    tw_jump_node *nodes;             /* in the order of their keys; NULL if the map has too many */
    uint32_t node_count, live_count; /* all, and those that are no dead ends */
    uint32_t *edges;                 /* the nodes that each leads to, dead ends aside */
    tw_key_span *spans;
    int key_shift; /* 1 where only straights land, to halve the keys */
    int32_t least_q;
    int q_shift, row_shift;
} tw_jump_graph;

/* `scan` must have bits. Takes bounded time and memory for each tile: nodes that it has no time for
 * get a box round the whole map. */
tw_status tw_jump_graph_build(tw_jump_graph *graph, tw_scan *scan);
void tw_jump_graph_destroy(tw_jump_graph *graph, const tw_allocator *allocator);

static TW_INLINE tw_landing tw_landing_of(const tw_jump_node *node) {
    return (tw_landing){{node->q, node->row}, node->direction};
}

static TW_INLINE uint64_t tw_key_of(const tw_jump_graph *graph, const tw_layout *layout,
                                    tw_landing landing) {
    uint64_t cell = tw_cell_of_point(layout, landing.point);
    return (cell * 8 + (unsigned)landing.direction) >> graph->key_shift;
}

/* The landing must be one that a scan gave. */
static TW_INLINE uint32_t tw_node_at(const tw_jump_graph *graph, const tw_layout *layout,
                                     tw_landing landing) {
    uint64_t key = tw_key_of(graph, layout, landing);
    const tw_key_span *span = &graph->spans[key / 64];
    uint64_t present = span->present[0] | (uint64_t)span->present[1] << 32;
    return span->first_node + tw_count_bits(present & ((UINT64_C(1) << key % 64) - 1));
}

static TW_INLINE tw_box tw_box_round(const tw_jump_graph *graph, tw_point least, tw_point most) {
    return (tw_box){{(uint8_t)((least.q - graph->least_q) >> graph->q_shift),
                     (uint8_t)(least.row >> graph->row_shift),
                     (uint8_t) ~((most.q - graph->least_q) >> graph->q_shift),
                     (uint8_t) ~(most.row >> graph->row_shift)}};
}

static TW_INLINE bool tw_box_holds(tw_box outer, tw_box inner) {
    return (outer.bound[0] <= inner.bound[0]) & (outer.bound[1] <= inner.bound[1]) &
           (outer.bound[2] <= inner.bound[2]) & (outer.bound[3] <= inner.bound[3]);
}

#endif
