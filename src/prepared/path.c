/* One query: climb from both ends, meet below the top or through the table, and list the ways. */
#include "base/error.h"
#include "prepared/prepared.h"
#include "prepared/top_search.h"
#include "prepared/unpack.h"
#include "search/estimate.h"

enum { MANY_CROSSINGS = 4000 };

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

/* Takes the start's gates two at a time, and finds the best of them first, so that the inner loop
 * has no branch and little to wait for. */
static TW_INLINE void cross_table(const tw_prepared *index, const tw_gate *ins, uint32_t in_count,
                                  const tw_climber *goal, meeting *best, bool wide) {
    const tw_gate *outs = goal->gates, *best_in = NULL;
    uint32_t count = goal->gate_count;
    double best_rest = 0;
    for (uint32_t i = 0; i < in_count; i += 2) {
        const tw_gate *in[2] = {&ins[i], &ins[TW_MIN(i + 1, in_count - 1)]};
        double rest[2] = {INFINITY, INFINITY};
        for (uint32_t j = 0; j < count; j++) {
            for (int k = 0; k < 2; k++) {
                double cost =
                    tw_table_cost(index, in[k]->place, outs[j].place, wide) + outs[j].cost;
                rest[k] = rest[k] < cost ? rest[k] : cost;
            }
        }
        for (int k = 0; k < 2; k++) {
            if (in[k]->cost + rest[k] < best->cost) {
                best->cost = in[k]->cost + rest[k];
                best_in = in[k];
                best_rest = rest[k];
            }
        }
    }
    for (uint32_t j = 0; best_in && j < count; j++)
        if (tw_table_cost(index, best_in->place, outs[j].place, wide) + outs[j].cost == best_rest)
            *best = (meeting){best->cost, {best_in->node, outs[j].node}};
}

static void meet_in_table(const tw_prepared *index, const tw_gate *ins, uint32_t in_count,
                          const tw_climber *goal, meeting *best) {
    if (index->wide)
        cross_table(index, ins, in_count, goal, best, true);
    else
        cross_table(index, ins, in_count, goal, best, false);
}

/* Sets the bounds of one end's gates, and returns the gate with the lowest. */
static const tw_gate *bound_gates(const tw_prepared *index, tw_climber *climber, int side,
                                  tw_cell far_end) {
    tw_walk walk = tw_ground_walk(&index->ground, side);
    tw_target target = tw_target_of(&walk, far_end);
    const tw_gate *lowest = climber->gates;
    for (tw_gate *gate = climber->gates; gate < climber->gates + climber->gate_count; gate++) {
        gate->bound = gate->cost + tw_estimate(&walk, &target, tw_point_of_node(index, gate->node));
        lowest = gate->bound < lowest->bound ? gate : lowest;
    }
    return lowest;
}

/* Tries the most promising gate, then drops those that cannot beat it. */
static void narrow_gates(const tw_prepared *index, tw_climber *climbers, const tw_cell ends[2],
                         meeting *best) {
    meet_in_table(index, bound_gates(index, &climbers[0], 0, ends[1]), 1, &climbers[1], best);
    bound_gates(index, &climbers[1], 1, ends[0]);
    for (int side = 0; side < 2; side++) {
        tw_gate *gates = climbers[side].gates;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < climbers[side].gate_count; i++) {
            gates[kept] = gates[i];
            kept += gates[i].bound * index->tie < best->cost;
        }
        climbers[side].gate_count = kept;
        tw_thin_gates(&climbers[side], index, side);
    }
}

static tw_status meet(const tw_prepared *index, tw_climber *climbers, const tw_cell ends[2],
                      meeting *best) {
    for (int side = 0; side < 2; side++)
        tw_climb_from(&climbers[side], index, ends[side], side);
    meet_below(climbers, best);
    if (climbers[0].gate_count * climbers[1].gate_count > MANY_CROSSINGS)
        narrow_gates(index, climbers, ends, best);
    meet_in_table(index, climbers[0].gates, climbers[0].gate_count, &climbers[1], best);
    if (index->flags & TW_INDEX_NO_TABLE) {
        TW_TRY(tw_search_top(climbers, index, ends[1], &best->cost, &best->nodes[0]));
        best->nodes[1] = best->nodes[0];
    }
    return TW_OK;
}

/* Puts an arc's way into the chain after a piece, in the order of travel. */
static tw_status insert(tw_index_scratch *scratch, const tw_prepared *index, uint32_t after,
                        const uint32_t *arc, int side) {
    tw_piece piece = {tw_word(arc[TW_ARC_WAY]) ^ (tw_way)side, scratch->pieces.items[after].next};
    scratch->pieces.items[after].next = (uint32_t)scratch->pieces.count;
    return TW_PUSH(&index->rules->map->allocator, &scratch->pieces, piece) ? TW_OK
                                                                           : TW_ERROR_MEMORY;
}

static uint32_t newest_piece(const tw_index_scratch *scratch) {
    return (uint32_t)scratch->pieces.count - 1;
}

/* Chains the arcs between `*node` and the node that an end saw, and moves `*node` there. */
static tw_status chain_climb(tw_index_scratch *scratch, const tw_prepared *index, int side,
                             uint32_t *node) {
    const tw_node_label *labels = scratch->climbers[side].labels;
    for (; labels[*node].parent != TW_NO_NODE; *node = labels[*node].parent) {
        const uint32_t *arc = tw_index_arcs(index, labels[*node].parent, side, index->wide).at;
        while (tw_word(arc[TW_ARC_NODE]) != *node)
            arc += TW_ARC_WORDS + index->wide;
        TW_TRY(insert(scratch, index, side ? newest_piece(scratch) : 0, arc, side));
    }
    return TW_OK;
}

/* The lower of two top nodes takes its best arc, until they are the same. Rounding in the table
 * could lead many such choices astray, in which case the query is left to a search. */
static tw_status chain_top(tw_index_scratch *scratch, const tw_prepared *index, uint32_t nodes[2]) {
    if (nodes[0] == nodes[1])
        return TW_OK;
    double allowance = tw_table_cost(index, tw_place_of(index, nodes[0], 0),
                                     tw_place_of(index, nodes[1], 1), index->wide) *
                       (1 + 0x1p-22);
    for (uint32_t gap = 0, hops = 0; nodes[0] != nodes[1]; hops++) {
        int side = nodes[1] < nodes[0];
        tw_place far = tw_place_of(index, nodes[!side], !side);
        tw_stored_arcs arcs = tw_index_arcs(index, nodes[side], side, index->wide);
        const uint32_t *best = NULL;
        double least = INFINITY;
        for (; arcs.at < arcs.end; arcs.at += TW_ARC_WORDS + index->wide) {
            tw_place near = tw_place_of(index, tw_word(arcs.at[TW_ARC_NODE]), side);
            double cost = tw_load_cost(arcs.at + TW_ARC_COST, index->wide) +
                          tw_table_cost(index, near, far, index->wide);
            best = cost < least ? arcs.at : best;
            least = TW_MIN(cost, least);
        }
        if (!best || hops > index->top_count)
            return TW_ERROR_UNSUPPORTED;
        allowance -= tw_load_cost(best + TW_ARC_COST, index->wide);
        if (allowance < 0)
            return TW_ERROR_UNSUPPORTED;
        TW_TRY(insert(scratch, index, gap, best, side));
        gap = side ? gap : newest_piece(scratch);
        nodes[side] = tw_word(best[TW_ARC_NODE]);
    }
    return TW_OK;
}

static tw_status list_tiles(tw_tile_list *route, tw_index_scratch *scratch,
                            const tw_prepared *index, meeting best, tw_point goal) {
    const tw_map *map = index->rules->map;
    scratch->pieces.count = 0;
    if (!TW_PUSH(&map->allocator, &scratch->pieces, ((tw_piece){TW_NO_WAY, 0})))
        return TW_ERROR_MEMORY;
    if (best.nodes[0] == TW_NO_NODE)
        return tw_unpack(route, index, scratch, goal, goal);
    /* The chain grows from the goal's end, then in the middle, then at the front. */
    uint32_t tops[2] = {best.nodes[0], best.nodes[1]};
    TW_TRY(chain_climb(scratch, index, 1, &best.nodes[1]));
    TW_TRY(chain_top(scratch, index, tops));
    TW_TRY(chain_climb(scratch, index, 0, &best.nodes[0]));
    tw_point first_node = tw_point_of_node(index, best.nodes[0]);
    return tw_unpack(route, index, scratch, first_node, goal);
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
    return list_tiles(&searcher->route, scratch, prepared, best, to);
}
