#include "prepared/graph.h"

#include "base/error.h"

#include <math.h>

tw_status tw_graph_init(tw_graph *graph, const tw_map *map, uint32_t node_count, int sides) {
    const tw_allocator *allocator = &map->allocator;
    *graph = (tw_graph){.allocator = allocator,
                        .node_count = node_count,
                        .sides = sides,
                        .whole = true,
                        .least_cost = INFINITY,
                        .ways = {.layout = &map->layout, .allocator = allocator}};
    graph->lists = tw_alloc_zeroed(allocator, node_count, (size_t)sides * sizeof *graph->lists);
    graph->positions = tw_alloc_zeroed(allocator, node_count, sizeof *graph->positions);
    size_t room = (size_t)node_count * (size_t)sides * (size_t)(map->layout.directions + 4) + 1;
    return graph->lists && graph->positions && TW_RESERVE(allocator, &graph->pool, room)
               ? TW_OK
               : TW_ERROR_MEMORY;
}

void tw_graph_destroy(tw_graph *graph) {
    tw_free(graph->allocator, graph->lists);
    tw_free(graph->allocator, graph->positions);
    tw_free(graph->allocator, graph->pool.items);
    tw_free(graph->allocator, graph->ways.pairs.items);
}

/* Copies a list from `source` to the end of the pool. */
static void place(tw_graph *graph, tw_arc_list *list, const tw_arc *source, uint32_t capacity) {
    memcpy(graph->pool.items + graph->pool.count, source + list->first,
           list->count * sizeof *source);
    list->first = (uint32_t)graph->pool.count;
    list->capacity = capacity;
    graph->pool.count += capacity;
}

static uint32_t with_spare(uint32_t count) {
    return count + count / 4;
}

/* Moves all lists to a new pool, without the gaps and with room for `more`. */
static tw_status repack(tw_graph *graph, size_t more) {
    size_t lists = (size_t)graph->node_count * (size_t)graph->sides;
    size_t capacity = 2 * graph->arc_count + lists / 4 + more;
    tw_arc *old = graph->pool.items;
    tw_arc *pool =
        capacity < UINT32_MAX ? tw_alloc(graph->allocator, capacity, sizeof *pool) : NULL;
    if (!pool)
        return TW_ERROR_MEMORY;
    graph->pool = (tw_arcs){pool, 0, capacity};
    for (tw_arc_list *list = graph->lists; list < graph->lists + lists; list++)
        place(graph, list, old, with_spare(list->count));
    tw_free(graph->allocator, old);
    return TW_OK;
}

static tw_status enlarge(tw_graph *graph, tw_arc_list *list, uint32_t needed) {
    uint32_t capacity = with_spare(needed) + 1;
    if (graph->pool.count + capacity > graph->pool.capacity)
        TW_TRY(repack(graph, capacity));
    place(graph, list, graph->pool.items, capacity);
    return TW_OK;
}

tw_status tw_graph_merge(tw_graph *graph, uint32_t node, int side, uint32_t dropped,
                         tw_arc_span added) {
    tw_arc_list *list = &graph->lists[tw_list_number(graph->sides, node, side)];
    tw_arc *arcs = graph->pool.items + list->first;
    uint32_t *positions = graph->positions, count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        tw_arc arc = arcs[count] = arcs[i];
        positions[arc.node] = count + 1;
        count += arc.node != dropped;
    }
    graph->arc_count -= list->count - count;
    list->count = count;
    if (count + added.count > list->capacity) {
        TW_TRY(enlarge(graph, list, count + added.count));
        arcs = graph->pool.items + list->first;
    }
    for (const tw_arc *arc = added.arcs; arc < added.arcs + added.count; arc++) {
        uint32_t position = positions[arc->node];
        if (!position) {
            arcs[count] = *arc;
            positions[arc->node] = ++count;
        } else if (arc->cost < arcs[position - 1].cost) {
            arcs[position - 1] = *arc;
        }
    }
    graph->arc_count += count - list->count;
    list->count = count;
    for (uint32_t i = 0; i < count; i++)
        positions[arcs[i].node] = 0;
    positions[dropped] = 0;
    return TW_OK;
}

void tw_graph_empty_list(tw_graph *graph, uint32_t node, int side) {
    tw_arc_list *list = &graph->lists[tw_list_number(graph->sides, node, side)];
    graph->arc_count -= list->count;
    list->count = 0;
}
