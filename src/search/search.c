/* The one search loop, stamped out for each grid and kind of cost. */
#include "base/error.h"
#include "search/relax.h"

enum { REAL = TW_WALKING }; /* the column of real kernels, since no whole one walks */

#define FOR_EACH_GRID(X, kind) X(4, kind) X(6, kind) X(8, kind)
#define FOR_EACH_KERNEL(X)                                                                         \
    FOR_EACH_GRID(X, TW_UNIFORM)                                                                   \
    FOR_EACH_GRID(X, TW_TILES) FOR_EACH_GRID(X, TW_HEIGHTS) FOR_EACH_GRID(X, REAL)

void tw_search_begin(tw_search *search, tw_walk walk, tw_labels *labels) {
    search->walk = walk;
    search->labels = labels;
    search->toward = search->away = (tw_target){.cell = TW_NO_CELL};
    search->balanced = false;
    search->goal = TW_NO_CELL;
    search->limit = INFINITY;
    search->expanded = search->ahead = 0;
    tw_queue_clear(&search->queue);
}

/* How many low bits of a rank to ignore. Whole priorities in one bucket come in any order, which is
 * free while they differ by less than a step, and cheap for A* while they differ by less than a
 * change of direction makes. Real ones stay in exact order; short searches just need fewer ranks.
 */
static int choose_coarseness(const context *c, tw_cell source) {
    const tw_rules *rules = c->search->walk.rules;
    if (!c->pricing->whole) {
        tw_point way = tw_point_minus(c->toward, tw_point_of(&c->layout, source));
        int32_t steps = c->guided ? tw_steps_across(c->layout.directions, way) : 512;
        return TW_MAX(12 - tw_highest_bit((uint64_t)steps + 32), 0);
    }
    int32_t slanted = rules->diagonal_fraction[0], straight = rules->diagonal_fraction[1];
    double width = !c->guided    ? c->pricing->least_across
                   : c->balanced ? 1
                                 : TW_MIN(slanted - straight, 2 * straight - slanted);
    return tw_highest_bit((uint64_t)width | 1);
}

static tw_status admit(const context *c, kernel k, tw_cell cell, double sum) {
    if (!reserve(c, k, 1))
        return TW_ERROR_MEMORY;
    enqueue(c, k, cell, point_if_guided(c, cell), sum);
    return TW_OK;
}

tw_status tw_search_seed(tw_search *search, tw_cell cell, double sum) {
    const kernel k = {.whole = search->labels->whole};
    if (sum > search->limit || sum > tw_sum_at(search->labels, cell))
        return TW_OK;
    if (k.whole && sum > TW_WHOLE_LIMIT)
        return TW_ERROR_TOO_LARGE;
    context c;
    fill_context(&c, search, k);
    if (!search->queue.entries.count)
        search->queue.rank_shift = 32 + choose_coarseness(&c, cell);
    return admit(&c, k, cell, sum);
}

static tw_halt relax_irregular(tw_search *search, tw_cell cell) {
    const kernel k = {.whole = search->labels->whole};
    context c;
    fill_context(&c, search, k);
    return relax_any(&c, k.whole, cell);
}

static TW_INLINE tw_halt relax(const context *c, kernel k, tw_cell cell, uint64_t label,
                               uint32_t *expanded) {
    if (!k.directions)
        return relax_any(c, k.whole, cell);
    if (TW_UNLIKELY(c->marks || c->hints) &&
        ((c->marks && c->marks[cell]) || (c->hints && c->hints[cell])))
        return relax_irregular(c->search, cell);
    return k.whole ? relax_whole(c, k, cell, (uint32_t)label, expanded)
                   : relax_real(c, k, cell, label);
}

typedef enum verdict { EXPAND, SKIP, ARRIVED } verdict;

static TW_INLINE verdict judge(const context *c, kernel k, tw_entry entry, uint64_t label) {
    const tw_search *search = c->search;
    if (!k.whole) {
        if (entry.key !=
            key_at(c, k, point_if_guided(c, entry.cell), tw_sum_of_label(false, label)))
            return SKIP;
        return entry.cell == search->goal ? ARRIVED : EXPAND;
    }
    /* The order within a rank is rough, so the goal is settled only once the rank reaches it. */
    uint32_t at_goal = ~((const uint32_t *)c->labels)[search->goal];
    if (TW_UNLIKELY(entry.key >> 32 >= at_goal))
        return tw_queue_floor(&search->queue) >> 32 >= at_goal ? ARRIVED : SKIP;
    return (uint32_t)entry.key == ~(uint32_t)label ? EXPAND : SKIP;
}

tw_status tw_search_set_balanced(tw_search *search, bool balanced, tw_cells *waiting) {
    const kernel k = {.whole = search->labels->whole};
    context c;
    fill_context(&c, search, k);
    waiting->count = 0;
    for (tw_entry entry; tw_search_pop(search, k.whole, &entry);)
        if (judge(&c, k, entry, tw_label(search->labels, k.whole, entry.cell)) == EXPAND &&
            !TW_PUSH(&search->walk.rules->map->allocator, waiting, entry.cell))
            return TW_ERROR_MEMORY;
    int rank_shift = search->queue.rank_shift;
    tw_queue_clear(&search->queue);
    search->queue.rank_shift = rank_shift; /* as fine as the meeting's proof needs */
    search->balanced = balanced;
    fill_context(&c, search, k);
    while (waiting->count) {
        tw_cell cell = waiting->items[--waiting->count];
        TW_TRY(admit(&c, k, cell, tw_sum_at(search->labels, cell)));
    }
    return TW_OK;
}

static TW_INLINE tw_halt expand(tw_search *search, uint32_t allowance, kernel k) {
    context c;
    fill_context(&c, search, k);
    const tw_labels labels = {.plane = c.labels};
    tw_halt halt = TW_HALT_PAUSED;
    uint32_t expanded = search->ahead;
    while (halt == TW_HALT_PAUSED && expanded < allowance) {
        tw_entry entry;
        if (!tw_search_pop(search, k.whole, &entry)) {
            halt = tw_label(&labels, k.whole, search->goal) ? TW_HALT_ARRIVED : TW_HALT_EXHAUSTED;
            break;
        }
        uint64_t label = tw_label(&labels, k.whole, entry.cell);
        verdict next = judge(&c, k, entry, label);
        if (next == SKIP)
            continue;
        expanded++;
        halt = next == ARRIVED ? TW_HALT_ARRIVED : relax(&c, k, entry.cell, label, &expanded);
    }
    search->ahead = expanded - TW_MIN(expanded, allowance);
    search->expanded += expanded - search->ahead;
    return halt;
}

#define DEFINE_KERNEL(directions, kind)                                                            \
    static tw_halt expand_##directions##_##kind(tw_search *search, uint32_t allowance) {           \
        return expand(search, allowance,                                                           \
                      (kernel){(int)(kind) != REAL, directions, (tw_cost_kind)(kind)});            \
    }
FOR_EACH_KERNEL(DEFINE_KERNEL)

/* The regular kernels hand marked cells, edges and links to relax_irregular. They cannot take
 * seams, estimates that links cut short, or costs that are dear to work out for every neighbour. */
static bool is_regular(const tw_search *search) {
    const tw_map *map = search->walk.rules->map;
    const tw_pricing *pricing = search->walk.pricing;
    return !map->layout.wraps && !(tw_is_guided(search) && map->connections.link_count) &&
           pricing->kind != TW_WALKING && !pricing->row_lengths;
}

tw_halt tw_expand(tw_search *search, uint32_t allowance) {
#define LIST_KERNEL(directions, kind) [(directions) / 2 - 2][kind] = expand_##directions##_##kind,
    static tw_halt (*const kernels[3][4])(tw_search *, uint32_t) = {FOR_EACH_KERNEL(LIST_KERNEL)};
    bool whole = search->labels->whole;
    if (is_regular(search))
        return kernels[search->walk.rules->map->layout.directions / 2 - 2]
                      [whole ? (int)search->walk.pricing->kind : REAL](search, allowance);
    return whole ? expand(search, allowance, (kernel){.whole = true})
                 : expand(search, allowance, (kernel){.whole = false});
}

double tw_lowest_priority(tw_search *search) {
    tw_queue *queue = &search->queue;
    if (search->labels->whole)
        return tw_queue_settle(queue) ? (double)(tw_queue_floor(queue) >> 32) : INFINITY;
    return tw_queue_settle_exact(queue) ? tw_double_of(queue->least_key >> 1) : INFINITY;
}
