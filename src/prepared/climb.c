/* Arcs lead to later nodes, so taking nodes in order of number needs no priority queue. */
#include "prepared/climb.h"

enum { PREFETCHED_LINES = 8 };

static void clean_scratch(void *block, const tw_allocator *allocator) {
    tw_index_scratch *scratch = block;
    for (int side = 0; side < 2; side++)
        tw_climber_destroy(&scratch->climbers[side], allocator);
    tw_free(allocator, scratch->pieces.items);
    tw_free(allocator, scratch->unsplit.items);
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
    climber->gates =
        tw_alloc(allocator, TW_MIN(capacity, TW_MAX_TABLE + 1), sizeof *climber->gates);
    if (!climber->labels || !climber->waiting || !climber->sightings || !climber->reached ||
        !climber->gates)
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

static TW_INLINE void mark_waiting(const tw_climber *climber, const tw_prepared *index,
                                   uint32_t node, int side) {
    TW_PREFETCH(tw_index_arcs(index, node, side, index->wide).at);
    climber->waiting[node / 64] |= UINT64_C(1) << node % 64;
    climber->waiting_words[node / 4096] |= UINT64_C(1) << node / 64 % 64;
}

/* Follows the arcs of bottom nodes, and lists all nodes reached, in order. Returns how many of them
 * are bottom nodes. */
static TW_INLINE uint32_t climb_bottom(tw_climber *climber, const tw_prepared *index, int side,
                                       bool wide) {
    uint32_t count = 0, bottom_count = 0;
    for (uint32_t group = 0; group <= index->node_count / 4096; group++) {
        for (uint64_t *words = &climber->waiting_words[group]; *words; *words &= *words - 1) {
            uint32_t word = group * 64 + (uint32_t)tw_lowest_bit(*words);
            for (uint64_t *bits = &climber->waiting[word]; *bits;) {
                uint32_t node = word * 64 + (uint32_t)tw_lowest_bit(*bits);
                *bits &= *bits - 1;
                climber->reached[count++] = node;
                if (node >= index->first_middle)
                    continue;
                bottom_count++;
                double cost = tw_node_cost(climber, node);
                for (tw_stored_arcs arcs = tw_index_arcs(index, node, side, wide);
                     arcs.at < arcs.end; arcs.at += TW_ARC_WORDS + wide) {
                    uint32_t next = tw_word(arcs.at[TW_ARC_NODE]);
                    offer(climber->labels, next, cost + tw_load_cost(arcs.at + TW_ARC_COST, wide),
                          node);
                    mark_waiting(climber, index, next, side);
                }
            }
        }
    }
    climber->reached_count = count;
    return bottom_count;
}

/* A middle node's arcs reach all that matters above it, so their ends need not be followed. */
static TW_INLINE void climb(tw_climber *climber, const tw_prepared *index, int side, bool wide) {
    tw_node_label *labels = climber->labels;
    uint32_t *reached = climber->reached;
    uint32_t i = climb_bottom(climber, index, side, wide), count = climber->reached_count;
    for (uint32_t j = i; j < count && reached[j] < index->first_top; j++) {
        tw_stored_arcs arcs = tw_index_arcs(index, reached[j], side, wide);
        for (int line = 1; line <= PREFETCHED_LINES; line++)
            TW_PREFETCH(arcs.at + TW_MIN(line * 16, arcs.end - arcs.at));
    }
    for (; i < climber->reached_count && reached[i] < index->first_top; i++) {
        uint32_t node = reached[i], parent = labels[node].parent;
        if (parent >= index->first_middle && parent != TW_NO_NODE)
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

void tw_climb_from(tw_climber *climber, const tw_prepared *index, tw_cell cell, int side) {
    const tw_ground *ground = &index->ground;
    for (uint32_t i = 0; i < climber->reached_count; i++)
        climber->labels[climber->reached[i]].merit = 0;
    unsigned all = tw_all_cones(&index->rules->map->layout);
    climber->sightings[0] = (tw_sighting){0, cell};
    uint32_t count =
        ground->cones[cell] == all ? 1 : tw_sight_nodes(ground, cell, all, climber->sightings);
    for (const tw_sighting *seen = climber->sightings; seen < climber->sightings + count; seen++) {
        uint32_t node = ground->nodes[seen->cell] - 1;
        offer(climber->labels, node, seen->cost, TW_NO_NODE);
        mark_waiting(climber, index, node, side);
    }
    if (index->wide)
        climb(climber, index, side, true);
    else
        climb(climber, index, side, false);
    climber->gate_count = 0;
    if (!(index->flags & TW_INDEX_NO_TABLE))
        find_gates(climber, index, side);
}

tw_status tw_search_top(tw_climber *climber, const tw_prepared *index, const tw_climber *goal,
                        double *best, uint32_t *meeting) {
    const tw_allocator *allocator = &index->rules->map->allocator;
    tw_queue *queue = &climber->queue;
    tw_queue_clear(queue);
    if (!tw_queue_reserve(queue, allocator, climber->reached_count + 1, true))
        return TW_ERROR_MEMORY;
    for (uint32_t i = 0; i < climber->reached_count; i++) {
        uint32_t node = climber->reached[i];
        if (node >= index->first_top)
            tw_queue_push_exact(queue, tw_real_key(tw_node_cost(climber, node)), node);
    }
    for (tw_entry entry; tw_queue_pop_exact(queue, &entry);) {
        uint32_t node = entry.cell;
        double cost = tw_node_cost(climber, node);
        if (tw_real_key(cost) != entry.key)
            continue;
        if (goal && cost >= *best)
            break;
        if (goal && cost + tw_node_cost(goal, node) < *best) {
            *best = cost + tw_node_cost(goal, node);
            *meeting = node;
        }
        tw_stored_arcs arcs = tw_index_arcs(index, node, 0, index->wide);
        if (!tw_queue_reserve(queue, allocator, (uint32_t)(arcs.end - arcs.at) / TW_ARC_WORDS,
                              true))
            return TW_ERROR_MEMORY;
        for (; arcs.at < arcs.end; arcs.at += TW_ARC_WORDS + index->wide) {
            uint32_t next = tw_word(arcs.at[TW_ARC_NODE]);
            double sum = cost + tw_load_cost(arcs.at + TW_ARC_COST, index->wide);
            if (sum >= tw_node_cost(climber, next))
                continue;
            if (!climber->labels[next].merit)
                climber->reached[climber->reached_count++] = next;
            climber->labels[next] = (tw_node_label){~tw_bits_of(sum), node};
            tw_queue_push_exact(queue, tw_real_key(sum), next);
        }
    }
    return TW_OK;
}
