/* Arcs lead to later nodes, so taking nodes in order of number needs no priority queue. */
#include "prepared/climb.h"

enum { PREFETCHED_LINES = 8 };
/* Pruning pays only past these numbers. */
enum { UNCHECKED_NODES = 16, FEW_GATES = 32 };

static void clean_scratch(void *block, const tw_allocator *allocator) {
    tw_index_scratch *scratch = block;
    for (int side = 0; side < 2; side++)
        tw_climber_destroy(&scratch->climbers[side], allocator);
    tw_free(allocator, scratch->pieces.items);
    tw_free(allocator, scratch->numbers.items);
}

tw_index_scratch *tw_index_scratch_for(tw_searcher *searcher, const tw_prepared *index) {
    tw_index_scratch *scratch =
        tw_scratch(searcher, TW_SCRATCH_PREPARED, sizeof *scratch, clean_scratch);
    for (int side = 0; scratch && side < 2; side++)
        if (tw_climber_reserve(&scratch->climbers[side], index) != TW_OK)
            return NULL;
    return scratch;
}

void tw_climber_destroy(tw_climber *climber, const tw_allocator *allocator) {
    tw_free(allocator, climber->labels);
    tw_free(allocator, climber->waiting);
    tw_free(allocator, climber->sightings);
    tw_free(allocator, climber->reached);
    tw_free(allocator, climber->entries);
    tw_free(allocator, climber->gates);
    tw_queue_destroy(&climber->queue, allocator);
    memset(climber, 0, sizeof *climber);
}

tw_status tw_climber_reserve(tw_climber *climber, const tw_prepared *index) {
    const tw_allocator *allocator = &index->rules->map->allocator;
    uint32_t capacity = index->node_count + 1, words = capacity / 64 + 1;
    if (climber->capacity >= capacity)
        return TW_OK;
    tw_climber_destroy(climber, allocator);
    climber->labels = tw_alloc_zeroed(allocator, capacity, sizeof *climber->labels);
    climber->waiting = tw_alloc_zeroed(allocator, words + words / 64 + 1, sizeof(uint64_t));
    climber->sightings = tw_alloc(allocator, capacity, sizeof *climber->sightings);
    climber->reached = tw_alloc(allocator, capacity, sizeof *climber->reached);
    climber->entries = tw_alloc(allocator, capacity, sizeof *climber->entries);
    climber->gates =
        tw_alloc(allocator, TW_MIN(capacity, TW_MAX_TABLE + 1), sizeof *climber->gates);
    if (!climber->labels || !climber->waiting || !climber->sightings || !climber->reached ||
        !climber->entries || !climber->gates)
        return TW_ERROR_MEMORY;
    climber->waiting_words = climber->waiting + words;
    climber->capacity = capacity;
    return TW_OK;
}

/* Returns whether the node was unreached. Branches here would be mispredicted half the time. */
static TW_INLINE bool offer(tw_node_label *labels, uint32_t node, double cost, uint32_t parent) {
    tw_node_label *label = &labels[node];
    uint64_t merit = ~tw_bits_of(cost), old = label->merit;
    label->parent ^= (label->parent ^ parent) & (0 - (uint32_t)(merit > old));
    label->merit = TW_MAX(merit, old);
    return !old;
}

/* Offers a cost to a node that will be followed in its turn. Only bottom nodes need an order. */
static TW_INLINE void reach(tw_climber *climber, const tw_prepared *index, int side, uint32_t node,
                            double cost, uint32_t parent) {
    TW_PREFETCH(tw_index_arcs(index, node, side, index->wide).at);
    climber->reached[climber->reached_count] = node;
    climber->reached_count += offer(climber->labels, node, cost, parent);
    if (node < index->first_middle) {
        climber->waiting[node / 64] |= UINT64_C(1) << node % 64;
        climber->waiting_words[node / 4096] |= UINT64_C(1) << node / 64 % 64;
    }
}

/* Whether a higher node reaches this one more cheaply, so that no cheapest path climbs through it.
 */
static TW_INLINE bool is_stalled(const tw_climber *climber, const tw_prepared *index, uint32_t node,
                                 int side, bool wide) {
    double least = INFINITY;
    for (tw_stored_arcs arcs = tw_index_arcs(index, node, !side, wide); arcs.at < arcs.end;
         arcs.at += TW_ARC_WORDS + wide) {
        double cost = tw_node_cost(climber, tw_word(arcs.at[TW_ARC_NODE])) +
                      tw_load_cost(arcs.at + TW_ARC_COST, wide);
        least = TW_MIN(cost, least);
    }
    return least * index->tie < tw_node_cost(climber, node);
}

static TW_INLINE void climb_bottom(tw_climber *climber, const tw_prepared *index, int side,
                                   bool wide) {
    for (uint32_t group = 0, taken = 0; group * 4096 < index->first_middle; group++) {
        for (uint64_t *words = &climber->waiting_words[group]; *words; *words &= *words - 1) {
            uint32_t word = group * 64 + (uint32_t)tw_lowest_bit(*words);
            for (uint64_t *bits = &climber->waiting[word]; *bits;) {
                uint32_t node = word * 64 + (uint32_t)tw_lowest_bit(*bits);
                *bits &= *bits - 1;
                if (++taken > UNCHECKED_NODES && is_stalled(climber, index, node, side, wide))
                    continue;
                double cost = tw_node_cost(climber, node);
                for (tw_stored_arcs arcs = tw_index_arcs(index, node, side, wide);
                     arcs.at < arcs.end; arcs.at += TW_ARC_WORDS + wide)
                    reach(climber, index, side, tw_word(arcs.at[TW_ARC_NODE]),
                          cost + tw_load_cost(arcs.at + TW_ARC_COST, wide), node);
            }
        }
    }
}

/* A middle node's arcs reach all that matters above it, so their ends need not be followed. */
static TW_INLINE void climb_middle(tw_climber *climber, const tw_prepared *index, int side,
                                   bool wide) {
    tw_node_label *labels = climber->labels;
    uint32_t *reached = climber->reached, *entries = climber->entries;
    uint32_t count = climber->reached_count, entry_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        entries[entry_count] = reached[i];
        entry_count += reached[i] - index->first_middle < index->middle_count;
    }
    for (uint32_t i = 0; i < entry_count; i++) {
        tw_stored_arcs arcs = tw_index_arcs(index, entries[i], side, wide);
        for (int line = 1; line <= PREFETCHED_LINES; line++)
            TW_PREFETCH(arcs.at + TW_MIN(line * 16, arcs.end - arcs.at));
    }
    for (uint32_t i = 0; i < entry_count; i++) {
        uint32_t node = entries[i];
        if (labels[node].parent - index->first_middle < index->middle_count)
            continue;
        double cost = tw_node_cost(climber, node);
        for (tw_stored_arcs arcs = tw_index_arcs(index, node, side, wide); arcs.at < arcs.end;
             arcs.at += TW_ARC_WORDS + wide) {
            uint32_t next = reached[count] = tw_word(arcs.at[TW_ARC_NODE]);
            count += offer(labels, next, cost + tw_load_cost(arcs.at + TW_ARC_COST, wide), node);
        }
    }
    climber->reached_count = count;
}

static TW_INLINE void climb(tw_climber *climber, const tw_prepared *index, int side, bool wide) {
    climb_bottom(climber, index, side, wide);
    climb_middle(climber, index, side, wide);
}

void tw_thin_gates(tw_climber *climber, const tw_prepared *index, int side) {
    tw_gate *gates = climber->gates;
    uint32_t count = climber->gate_count;
    for (uint32_t sure = 0; count - sure > FEW_GATES; sure++) {
        uint32_t nearest = sure, kept = sure + 1;
        for (uint32_t i = kept; i < count; i++)
            nearest = gates[i].cost < gates[nearest].cost ? i : nearest;
        tw_gate pivot = gates[nearest];
        gates[nearest] = gates[sure];
        gates[sure] = pivot;
        for (uint32_t i = kept; i < count; i++) {
            tw_gate gate = gates[kept] = gates[i];
            tw_place far = tw_place_at(index, gate.place.column, !side);
            kept += pivot.cost + tw_table_cost(index, pivot.place, far, index->wide) >
                    gate.cost * index->tie;
        }
        count = kept;
    }
    climber->gate_count = count;
}

static void find_gates(tw_climber *climber, const tw_prepared *index, int side) {
    tw_gate *gates = climber->gates;
    uint32_t count = 0;
    for (uint32_t i = 0; i < climber->reached_count; i++) {
        gates[count].node = climber->reached[i];
        count += climber->reached[i] >= index->first_top;
    }
    for (uint32_t i = 0; i < count; i++) {
        gates[i].cost = tw_node_cost(climber, gates[i].node);
        gates[i].place = tw_place_of(index, gates[i].node, side);
    }
    climber->gate_count = count;
}

void tw_climber_clear(tw_climber *climber) {
    for (uint32_t i = 0; i < climber->reached_count; i++)
        climber->labels[climber->reached[i]].merit = 0;
    climber->reached_count = 0;
}

void tw_climb_from(tw_climber *climber, const tw_prepared *index, tw_cell cell, int side) {
    const tw_ground *ground = &index->ground;
    tw_climber_clear(climber);
    unsigned all = tw_all_cones(&index->rules->map->layout);
    climber->sightings[0] = (tw_sighting){0, cell};
    uint32_t count =
        ground->cones[cell] == all ? 1 : tw_sight_nodes(ground, cell, all, climber->sightings);
    for (const tw_sighting *seen = climber->sightings; seen < climber->sightings + count; seen++)
        reach(climber, index, side, ground->nodes[seen->cell] - 1, seen->cost, TW_NO_NODE);
    if (index->wide)
        climb(climber, index, side, true);
    else
        climb(climber, index, side, false);
    climber->gate_count = 0;
    if (!(index->flags & TW_INDEX_NO_TABLE))
        find_gates(climber, index, side);
}
