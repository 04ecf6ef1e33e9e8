/* The one search loop, stamped out for each grid and kind of cost. */
#include "search/search.h"

/* Real sums along equally cheap paths differ by rounding. A* ignores gains that small, or it would
 * reopen cells for them, and leans on its estimate by a hair to break ties toward the goal. */
#define ROUNDING_GAIN (1 - 0x1p-44)
#define TIE_BREAK (1 + 0x1p-40)

/* The kernels for whole sums on a regular map. Two more take all the rest. */
#define FOR_EACH_KERNEL(X)                                                                         \
    X(4, TW_UNIFORM)                                                                               \
    X(4, TW_TILES)                                                                                 \
    X(4, TW_HEIGHTS)                                                                               \
    X(6, TW_UNIFORM)                                                                               \
    X(6, TW_TILES)                                                                                 \
    X(6, TW_HEIGHTS)                                                                               \
    X(8, TW_UNIFORM)                                                                               \
    X(8, TW_TILES)                                                                                 \
    X(8, TW_HEIGHTS)

void tw_search_begin(tw_search *search, tw_walk walk, tw_labels *labels) {
    search->walk = walk;
    search->labels = labels;
    search->toward = search->away = (tw_target){.cell = TW_NO_CELL};
    search->balanced = false;
    search->goal = TW_NO_CELL;
    search->limit = INFINITY;
    search->expanded = 0;
    search->coarseness = 0;
    tw_queue_clear(&search->queue);
}

static TW_INLINE bool is_guided(const tw_search *search) {
    return search->balanced || search->toward.cell != TW_NO_CELL;
}

static TW_INLINE bool is_rounded(const tw_search *search) {
    return is_guided(search) && !search->walk.pricing->integral;
}

/* A whole key ends with bits of its sum, which tell a stale entry at a glance. */
static TW_INLINE uint64_t whole_key(int coarseness, uint32_t priority, uint32_t sum) {
    return ((uint64_t)priority << 32 | (uint32_t)(sum << coarseness)) >> coarseness;
}
static TW_INLINE uint64_t key_of(const tw_search *search, bool whole, tw_cell cell, double sum) {
    double priority = sum;
    if (is_guided(search)) {
        tw_point point = tw_point_of(&search->walk.rules->map->layout, cell);
        double ahead = tw_estimate(&search->walk, &search->toward, point);
        if (search->balanced)
            priority = 2 * sum + ahead - tw_estimate(&search->walk, &search->away, point);
        else
            priority += !whole && is_rounded(search) ? ahead * TIE_BREAK : ahead;
    }
    return whole ? whole_key(search->coarseness, (uint32_t)priority, (uint32_t)sum)
                 : tw_real_key(TW_MAX(priority, 0.0));
}

static TW_INLINE bool enqueue(tw_search *search, bool whole, tw_cell cell, double sum) {
    if (!tw_queue_reserve(&search->queue, &search->walk.rules->map->allocator, 1, !whole))
        return false;
    tw_set_label(search->labels, whole, cell, tw_label_of_sum(whole, sum));
    if (whole)
        tw_queue_push(&search->queue, key_of(search, true, cell, sum), cell);
    else
        tw_queue_push_exact(&search->queue, key_of(search, false, cell, sum), cell);
    return true;
}

tw_status tw_search_seed(tw_search *search, tw_cell cell, double sum) {
    bool whole = search->labels->whole;
    if (sum > search->limit || sum > tw_sum_at(search->labels, cell))
        return TW_OK;
    if (whole && sum > TW_WHOLE_LIMIT)
        return TW_ERROR_TOO_LARGE;
    if (whole && !search->balanced)
        search->coarseness = tw_highest_bit((uint64_t)search->walk.pricing->least_across / 2 | 1);
    return enqueue(search, whole, cell, sum) ? TW_OK : TW_ERROR_MEMORY;
}

/* Relaxes any steps, in doubles, which hold whole sums exactly. */
static TW_INLINE tw_halt relax_any(tw_search *search, bool whole, int directions, tw_cell cell,
                                   uint64_t label) {
    const tw_walk *walk = &search->walk;
    const tw_labels *labels = search->labels;
    double sum = tw_sum_of_label(whole, label);
    if (!tw_passes(walk, cell, sum))
        return TW_HALT_PAUSED;
    tw_steps steps = tw_steps_of(walk, cell);
    if (!walk->rules->map->layout.wraps) { /* only a cell that is behind this one can gain */
        const int32_t *offset = walk->rules->map->layout.offset;
        unsigned behind = 0;
        TW_UNROLL
        for (int d = 0; d < directions; d++)
            behind |= (unsigned)(tw_label(labels, whole, cell + (tw_cell)offset[d]) < label) << d;
        steps.moves &= behind;
    }
    double gain = !whole && is_rounded(search) ? 1 / ROUNDING_GAIN : 1;
    while (tw_next_step(&steps)) {
        double next = tw_add(sum, tw_step_cost(&steps));
        if (tw_label_of_sum(whole, next * gain) <= tw_label(labels, whole, steps.cell) ||
            next > search->limit)
            continue;
        if (whole && next > TW_WHOLE_LIMIT)
            return TW_HALT_OVERFLOW;
        if (!enqueue(search, whole, steps.cell, next))
            return TW_HALT_NO_MEMORY;
    }
    return TW_HALT_PAUSED;
}

/* What the regular kernels need of a search, as integers that no store can alias. */
typedef struct whole_form {
    const uint8_t *moves;
    bool guided, balanced;
    int coarseness;
    tw_point toward, away;
    uint32_t length[2];             /* straight and slanted */
    uint32_t near_share, far_share; /* of the ground of the cell left and the one reached */
    uint32_t up, down;              /* per unit that the cell reached lies above or below */
    int32_t free_rise;
    uint32_t ahead[2], behind[2]; /* the estimates' rates for straight and slanted steps */
    uint32_t limit;
} whole_form;

static TW_INLINE whole_form whole_form_of(const tw_search *search) {
    const tw_pricing *pricing = search->walk.pricing;
    bool backward = search->walk.backward;
    whole_form form = {.moves = search->walk.rules->moves[backward],
                       .guided = is_guided(search),
                       .balanced = search->balanced,
                       .coarseness = search->coarseness,
                       .toward = search->toward.point,
                       .away = search->away.point,
                       .near_share = pricing->mean || backward,
                       .far_share = pricing->mean || !backward,
                       .free_rise = (int32_t)pricing->free_rise,
                       .limit = (uint32_t)TW_MIN(search->limit, TW_WHOLE_LIMIT)};
    if (pricing->kind == TW_HEIGHTS) {
        form.up = (uint32_t)(backward ? pricing->down : pricing->up);
        form.down = (uint32_t)(backward ? pricing->up : pricing->down);
    }
    for (int slanted = 0; slanted < 2; slanted++) {
        form.length[slanted] = (uint32_t)pricing->length[slanted] >> pricing->mean;
        uint32_t rate = (uint32_t)(slanted ? pricing->least_slanted : pricing->least_across);
        form.ahead[slanted] = search->toward.cell != TW_NO_CELL ? rate : 0;
        form.behind[slanted] = search->away.cell != TW_NO_CELL ? rate : 0;
    }
    return form;
}

static TW_INLINE uint32_t whole_step(const whole_form *form, const tw_pricing *pricing,
                                     tw_cost_kind kind, ptrdiff_t cell, ptrdiff_t offset,
                                     bool slanted) {
    uint32_t cost = form->length[slanted];
    const int16_t *ground = pricing->ground.whole, *heights = pricing->heights.whole;
    if (kind == TW_TILES || (kind == TW_HEIGHTS && ground))
        cost *= form->near_share * (uint32_t)ground[cell] +
                form->far_share * (uint32_t)ground[cell + offset];
    if (kind == TW_HEIGHTS) {
        int32_t rise = heights[cell + offset] - heights[cell];
        cost +=
            (rise > 0 ? form->up : form->down) * (uint32_t)TW_MAX(abs(rise) - form->free_rise, 0);
    }
    return cost;
}

static TW_INLINE uint32_t whole_estimate(const uint32_t rates[2], int directions, tw_point from,
                                         tw_point to) {
    tw_point way = tw_point_minus(to, from);
    uint32_t cost = rates[0] * (uint32_t)tw_steps_across(directions, way);
    if (directions == 8)
        cost += (rates[1] - rates[0]) * (uint32_t)TW_MIN(abs(way.q), abs(way.row));
    return cost;
}

/* Tests all neighbours without a branch, then visits only those that gain. */
static TW_INLINE tw_halt relax_whole(tw_search *search, const whole_form *form,
                                     const tw_layout *layout, int directions, tw_cost_kind kind,
                                     tw_cell cell, uint32_t label) {
    const tw_pricing *pricing = search->walk.pricing;
    const uint32_t *labels = (const uint32_t *)search->labels->plane + cell;
    unsigned gains = 0;
    TW_UNROLL
    for (int d = directions - 1; d >= 0; d--) {
        ptrdiff_t offset =
            tw_delta(directions, d).row * (ptrdiff_t)layout->stride + tw_delta(directions, d).q;
        uint32_t offer =
            label - whole_step(form, pricing, kind, cell, offset, directions == 8 && d % 2);
        gains += gains + (offer > labels[offset]);
    }
    gains &= form->moves[cell];
    if (!gains)
        return TW_HALT_PAUSED;
    if (TW_UNLIKELY(
            !tw_queue_reserve(&search->queue, &search->walk.rules->map->allocator, 8, false)))
        return TW_HALT_NO_MEMORY;

    tw_point origin = tw_point_of(layout, cell);
    for (; gains; gains &= gains - 1) {
        int d = tw_lowest_bit(gains);
        tw_cell next = cell + (tw_cell)layout->offset[d];
        uint32_t sum = ~label + whole_step(form, pricing, kind, cell, layout->offset[d],
                                           directions == 8 && d % 2);
        if (TW_UNLIKELY(sum > form->limit)) {
            if (sum > search->limit)
                continue;
            return TW_HALT_OVERFLOW;
        }
        tw_point point = tw_point_plus(origin, layout->delta[d]);
        uint32_t priority = sum;
        if (form->guided)
            priority += whole_estimate(form->ahead, directions, point, form->toward);
        if (form->balanced)
            priority += sum - whole_estimate(form->behind, directions, point, form->away);
        tw_set_label(search->labels, true, next, ~sum);
        tw_queue_push(&search->queue, whole_key(form->coarseness, priority, sum), next);
    }
    return TW_HALT_PAUSED;
}

typedef enum verdict { EXPAND, SKIP, ARRIVED } verdict;

/* The goal is settled once the rank reaches its sum. Until then its rank's order is rough. */
static TW_INLINE verdict judge_whole(const tw_search *search, int coarseness, tw_entry entry,
                                     uint32_t label) {
    uint32_t at_goal = ~(uint32_t)tw_label(search->labels, true, search->goal);
    if (TW_UNLIKELY(entry.key >> (32 - coarseness) >= at_goal))
        return search->queue.rank << coarseness >= at_goal ? ARRIVED : SKIP;
    return (~label ^ (uint32_t)entry.key) << coarseness ? SKIP : EXPAND;
}

static TW_INLINE verdict judge_real(const tw_search *search, tw_entry entry, uint64_t label) {
    if (entry.key != key_of(search, false, entry.cell, tw_sum_of_label(false, label)))
        return SKIP;
    return entry.cell == search->goal ? ARRIVED : EXPAND;
}

/* `regular` promises whole sums and steps that the moves plane tells in full. */
static TW_INLINE tw_halt expand(tw_search *search, uint32_t allowance, bool whole, bool regular,
                                int directions, tw_cost_kind kind) {
    const tw_layout layout = search->walk.rules->map->layout;
    const whole_form form = regular ? whole_form_of(search) : (whole_form){0};
    const int coarseness = search->coarseness;
    tw_halt halt = TW_HALT_PAUSED;
    uint32_t expanded = 0;
    while (halt == TW_HALT_PAUSED && expanded < allowance) {
        tw_entry entry;
        if (!(whole ? tw_queue_pop(&search->queue, &entry)
                    : tw_queue_pop_exact(&search->queue, &entry))) {
            halt =
                tw_label(search->labels, whole, search->goal) ? TW_HALT_ARRIVED : TW_HALT_EXHAUSTED;
            break;
        }
        uint64_t label = tw_label(search->labels, whole, entry.cell);
        verdict next = whole ? judge_whole(search, coarseness, entry, (uint32_t)label)
                             : judge_real(search, entry, label);
        if (next == SKIP)
            continue;
        expanded++;
        if (next == ARRIVED)
            halt = TW_HALT_ARRIVED;
        else if (regular)
            halt =
                relax_whole(search, &form, &layout, directions, kind, entry.cell, (uint32_t)label);
        else
            halt = relax_any(search, whole, directions, entry.cell, label);
    }
    search->expanded += expanded;
    return halt;
}

#define DEFINE_KERNEL(directions, kind)                                                            \
    static tw_halt expand_##directions##_##kind(tw_search *search, uint32_t allowance) {           \
        return expand(search, allowance, true, true, directions, kind);                            \
    }
FOR_EACH_KERNEL(DEFINE_KERNEL)

tw_halt tw_expand(tw_search *search, uint32_t allowance) {
    int directions = search->walk.rules->map->layout.directions;
    if (!search->labels->whole)
        return expand(search, allowance, false, false, directions, TW_WALKING);
    if (tw_is_irregular(&search->walk))
        return expand(search, allowance, true, false, directions, TW_WALKING);
#define LIST_KERNEL(directions, kind) [(directions) / 2 - 2][kind] = expand_##directions##_##kind,
    static tw_halt (*const kernels[3][3])(tw_search *, uint32_t) = {FOR_EACH_KERNEL(LIST_KERNEL)};
    return kernels[directions / 2 - 2][search->walk.pricing->kind](search, allowance);
}

double tw_lowest_priority(tw_search *search) {
    tw_queue *queue = &search->queue;
    if (queue->heap.count)
        return tw_double_of(queue->heap.items[0].key >> 1);
    if (!tw_queue_settle(queue))
        return INFINITY;
    return search->labels->whole ? queue->rank : tw_double_of((uint64_t)queue->rank << 31);
}
