/* A graph that shrinks as its nodes are contracted, and the hierarchy that this leaves behind. */
#ifndef TW_PREPARED_GRAPH_H
#define TW_PREPARED_GRAPH_H

#include "prepared/way.h"
#include "search/searcher.h"

/* Sums of doubles this close, as a ratio, differ by rounding alone. */
#define TW_DOUBLE_TIE (1 + 0x1p-46)

/* `way` leads from the node that lists the arc to `node`, whichever way the unit travels. */
typedef struct tw_arc {
    double cost;
    uint32_t node;
    tw_way way;
} tw_arc;

typedef TW_LIST(tw_arc) tw_arcs;

typedef struct tw_arc_span {
    const tw_arc *arcs;
    uint32_t count;
} tw_arc_span;

typedef struct tw_arc_list {
    uint32_t first, count, capacity;
} tw_arc_list;

/* Side 0 of a node lists the arcs that leave it, side 1 those that enter. If every arc has a
 * reverse of the same cost there is one side, which serves as both. */
typedef struct tw_graph {
    const tw_allocator *allocator;
    uint32_t node_count;
    int sides;
    bool whole;        /* all costs are multiples of a half, so sums are exact */
    double least_cost; /* of any arc */
    tw_arc_list *lists;
    tw_arcs pool;
    size_t arc_count; /* in all lists */
    tw_ways ways;
    uint32_t *positions; /* for merging; all 0 between calls */
} tw_graph;

/* Nodes in order of importance, each with its arcs to the more important ones. The last
 * `core_count` were too dear to contract and keep all their arcs to one another. */
typedef struct tw_hierarchy {
    uint32_t *order; /* the graph's number for each rank; arcs name ranks */
    uint32_t *first; /* where each side of each rank begins in `arcs`, and one past the last */
    tw_arcs arcs;
    uint32_t core_count;
} tw_hierarchy;

static TW_INLINE size_t tw_list_number(int sides, uint32_t node, int side) {
    return (size_t)node * (size_t)sides + (size_t)(side & (sides - 1));
}

static TW_INLINE tw_arc_span tw_graph_arcs(const tw_graph *graph, uint32_t node, int side) {
    const tw_arc_list *list = &graph->lists[tw_list_number(graph->sides, node, side)];
    return (tw_arc_span){graph->pool.items + list->first, list->count};
}

static TW_INLINE tw_arc_span tw_upward_arcs(const tw_hierarchy *hierarchy, int sides, uint32_t rank,
                                            int side) {
    const uint32_t *first = &hierarchy->first[tw_list_number(sides, rank, side)];
    return (tw_arc_span){hierarchy->arcs.items + first[0], first[1] - first[0]};
}

tw_status tw_graph_init(tw_graph *graph, const tw_map *map, uint32_t node_count, int sides);
void tw_graph_destroy(tw_graph *graph);
/* Takes the arc to `dropped` out of a list and merges `added` in, keeping the cheapest arc to each
 * node. Spans of the graph become invalid. */
tw_status tw_graph_merge(tw_graph *graph, uint32_t node, int side, uint32_t dropped,
                         tw_arc_span added);
void tw_graph_empty_list(tw_graph *graph, uint32_t node, int side);

/* Contracts the graph on the searcher's threads. `tiles` scales the budgets of work and memory.
 * Up to `most_tabled` nodes may be left as the core within those budgets. Destroy the hierarchy
 * after a failure too. */
tw_status tw_contract(tw_searcher *searcher, tw_graph *graph, size_t tiles, uint32_t most_tabled,
                      tw_hierarchy *hierarchy);
void tw_hierarchy_destroy(tw_hierarchy *hierarchy, const tw_allocator *allocator);

#endif
