/* One query: climb from both ends, meet below the top or through the table, and list the ways. */
#include "base/error.h"
#include "prepared/prepared.h"
#include "prepared/unpack.h"

/* Where the cheapest path leaves the labels of each end; TW_NO_NODE if it is a single bend. */
typedef struct meeting {
    double cost;
    uint32_t nodes[2];
} meeting;

static void meet_below(const tw_climber *climbers, meeting *best) {
    for (uint32_t i = 0; i < climbers[0].reached_count; i++) {
        uint32_t node = climbers[0].reached[i];
        double cost = tw_node_cost(&climbers[0], node) + tw_node_cost(&climbers[1], node);
        if (cost < best->cost)
            *best = (meeting){cost, {node, node}};
    }
}

static TW_INLINE double cost_through(const tw_prepared *index, tw_gate in, tw_gate out) {
    return tw_table_cost(index, 0, in.place, out.place) + out.cost;
}

/* Finds the best row of the table first, so that the inner loop has no branch. */
static void meet_in_table(const tw_prepared *index, const tw_climber *climbers, meeting *best) {
    const tw_gate *outs = climbers[1].gates, *best_in = NULL;
    uint32_t count = climbers[1].gate_count;
    double best_rest = 0;
    for (uint32_t i = 0; i < climbers[0].gate_count; i++) {
        const tw_gate *in = &climbers[0].gates[i];
        double rest = INFINITY;
        for (uint32_t j = 0; j < count; j++) {
            double cost = cost_through(index, *in, outs[j]);
            rest = TW_MIN(cost, rest);
        }
        if (in->cost + rest < best->cost) {
            best->cost = in->cost + rest;
            best_in = in;
            best_rest = rest;
        }
    }
    for (uint32_t j = 0; best_in && j < count; j++)
        if (cost_through(index, *best_in, outs[j]) == best_rest)
            *best = (meeting){best->cost, {best_in->node, outs[j].node}};
}

static tw_status meet(const tw_prepared *index, tw_climber *climbers, const tw_cell ends[2],
                      meeting *best) {
    for (int side = 0; side < 2; side++)
        tw_climb_from(&climbers[side], index, ends[side], side);
    meet_below(climbers, best);
    meet_in_table(index, climbers, best);
    if (index->flags & TW_INDEX_NO_TABLE) {
        TW_TRY(tw_search_top(&climbers[0], index, &climbers[1], &best->cost, &best->nodes[0]));
        best->nodes[1] = best->nodes[0];
    }
    return TW_OK;
}

static tw_status push_way(tw_index_scratch *scratch, const tw_prepared *index, int side,
                          const uint32_t *arc) {
    return TW_PUSH(&index->rules->map->allocator, &scratch->ways[side], tw_word(arc[TW_ARC_WAY]))
               ? TW_OK
               : TW_ERROR_MEMORY;
}

/* Lists the ways up to `*node` from the node that an end saw, and moves `*node` there. */
static tw_status list_climb(tw_index_scratch *scratch, const tw_prepared *index, int side,
                            uint32_t *node) {
    const tw_node_label *labels = scratch->climbers[side].labels;
    scratch->ways[side].count = 0;
    for (; labels[*node].parent != TW_NO_NODE; *node = labels[*node].parent) {
        const uint32_t *arc = tw_index_arcs(index, labels[*node].parent, side, index->wide).at;
        while (tw_word(arc[TW_ARC_NODE]) != *node)
            arc += TW_ARC_WORDS + index->wide;
        TW_TRY(push_way(scratch, index, side, arc));
    }
    tw_way *ways = scratch->ways[side].items;
    for (size_t i = 0, j = scratch->ways[side].count; i + 1 < j; i++) {
        tw_way way = ways[--j];
        ways[j] = ways[i];
        ways[i] = way;
    }
    return TW_OK;
}

/* The lower of two top nodes takes its best arc, until they are the same. */
static tw_status list_top(tw_index_scratch *scratch, const tw_prepared *index, uint32_t nodes[2]) {
    while (nodes[0] != nodes[1]) {
        int side = nodes[1] < nodes[0];
        uint32_t far = tw_place_of(index, nodes[!side]);
        tw_stored_arcs arcs = tw_index_arcs(index, nodes[side], side, index->wide);
        const uint32_t *best = NULL;
        double least = INFINITY;
        for (; arcs.at < arcs.end; arcs.at += TW_ARC_WORDS + index->wide) {
            uint32_t near = tw_place_of(index, tw_word(arcs.at[TW_ARC_NODE]));
            double cost = tw_load_cost(arcs.at + TW_ARC_COST, index->wide) +
                          tw_table_cost(index, side, near, far);
            best = cost < least ? arcs.at : best;
            least = TW_MIN(cost, least);
        }
        if (!best)
            return TW_ERROR_UNSUPPORTED;
        TW_TRY(push_way(scratch, index, side, best));
        nodes[side] = tw_word(best[TW_ARC_NODE]);
    }
    return TW_OK;
}

/* Leaves all the path's ways in the first list, and the nodes that they join in `best`. */
static tw_status list_ways(tw_index_scratch *scratch, const tw_prepared *index, meeting *best) {
    uint32_t tops[2] = {best->nodes[0], best->nodes[1]};
    for (int side = 0; side < 2; side++)
        TW_TRY(list_climb(scratch, index, side, &best->nodes[side]));
    TW_TRY(list_top(scratch, index, tops));
    if (!TW_RESERVE(&index->rules->map->allocator, &scratch->ways[0], scratch->ways[1].count))
        return TW_ERROR_MEMORY;
    for (size_t i = scratch->ways[1].count; i-- > 0;)
        scratch->ways[0].items[scratch->ways[0].count++] =
            scratch->ways[1].items[i] ^ TW_WAY_BACKWARD;
    return TW_OK;
}

tw_status tw_prepared_path(tw_searcher *searcher, const tw_prepared *prepared, tw_cell start,
                           tw_cell goal, double *cost, tw_effort *effort) {
    const tw_layout *layout = &searcher->map->layout;
    tw_index_scratch *scratch = tw_index_scratch_for(searcher, prepared);
    if (!scratch)
        return TW_ERROR_MEMORY;
    tw_point from = tw_point_of(layout, start), to = tw_point_of(layout, goal);
    tw_bend bend = tw_bend_of(layout, tw_point_minus(to, from));
    meeting best = {tw_bend_cost(&prepared->ground, start, bend), {TW_NO_NODE, TW_NO_NODE}};
    effort->algorithm = TW_AUTO;
    if (best.cost == INFINITY || !prepared->ground.all_even) {
        TW_TRY(meet(prepared, scratch->climbers, (tw_cell[]){start, goal}, &best));
        effort->expanded += scratch->climbers[0].reached_count + scratch->climbers[1].reached_count;
    }
    if (best.cost == INFINITY)
        return TW_NO_PATH;
    if (cost) {
        *cost = tw_true_cost(&prepared->ground, best.cost, start, goal);
        return TW_FOUND;
    }
    tw_point first_node = to;
    scratch->ways[0].count = 0;
    if (best.nodes[0] != TW_NO_NODE) {
        TW_TRY(list_ways(scratch, prepared, &best));
        first_node = tw_point_of_tile(layout, tw_tile_of_node(prepared, best.nodes[0]));
    }
    return tw_unpack(&searcher->route, prepared, scratch, first_node, to);
}
