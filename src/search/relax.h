/* How a search takes the steps of one cell: in general, and faster where they are regular. Only the
 * search loop includes this. */
#ifndef TW_SEARCH_RELAX_H
#define TW_SEARCH_RELAX_H

#include "search/search.h"

/* Real sums along equally cheap paths differ by rounding. A* ignores gains that small, or it would
 * reopen cells for them, and drops the last bits of priorities so that such paths tie. */
#define ROUNDING_GAIN (1 + 0x1p-44)
#define ROUNDING_BITS 14
/* Cells of a corridor that are expanded without the queue. */
#define LONGEST_WALK 16

/* What a kernel is compiled for. With no directions it is the general one. */
typedef struct kernel {
    bool whole;
    int directions;
    tw_cost_kind kind; /* if whole; real kernels look at the pricing */
} kernel;

/* What the loop needs of a search, copied to where no store can alias it. */
typedef struct context {
    tw_search *search;
    tw_layout layout;
    const tw_pricing *pricing;
    const uint8_t *moves, *marks, *hints;
    void *labels;
    bool guided, balanced;
    tw_point toward, away;
    double least_gain;
    uint64_t key_mask;
    /* The whole pricing and estimates as integers; pairs are for straight and slanted steps. */
    uint32_t length[2], ahead[2], behind[2];
    uint32_t near_share, far_share; /* of the ground of the cell left and the one reached */
    uint32_t up, down;              /* per unit that the cell reached lies above or below */
    int32_t free_rise;
    uint32_t limit;
    int longest_walk;
    uint8_t not_back[8]; /* all directions but the opposite one */
} context;

/* Field by field, since zeroing and copying the whole would cost a short round a tenth. */
static TW_INLINE_NATIVELY void fill_context(context *c, tw_search *search, kernel k) {
    const tw_walk *walk = &search->walk;
    const tw_pricing *pricing = walk->pricing;
    const tw_map *map = walk->rules->map;
    bool guided = tw_is_guided(search);
    bool rounded = !k.whole && guided && !pricing->integral;
    c->search = search;
    c->layout = map->layout;
    c->pricing = pricing;
    c->moves = walk->rules->moves[walk->backward];
    c->marks = walk->marks;
    c->hints = walk->rules->irregular ? map->connections.hints : NULL;
    c->labels = search->labels->plane;
    c->guided = guided;
    c->balanced = search->balanced;
    c->toward = search->toward.point;
    c->away = search->away.point;
    c->least_gain = rounded ? ROUNDING_GAIN : 1;
    c->key_mask = UINT64_MAX << (rounded ? ROUNDING_BITS : 0);
    c->near_share = pricing->mean || walk->backward;
    c->far_share = pricing->mean || !walk->backward;
    c->free_rise = (int32_t)pricing->free_rise;
    c->limit = (uint32_t)TW_MIN(search->limit, TW_WHOLE_LIMIT);
    c->up = c->down = 0;
    if (k.whole && k.kind == TW_HEIGHTS) {
        c->up = (uint32_t)(walk->backward ? pricing->down : pricing->up);
        c->down = (uint32_t)(walk->backward ? pricing->up : pricing->down);
    }
    c->longest_walk = c->marks || c->hints ? 0 : LONGEST_WALK;
    for (int d = 0; d < k.directions; d++)
        c->not_back[d] = (uint8_t) ~(1 << tw_opposite(d, k.directions));
    for (int slanted = 0; k.whole && slanted < 2; slanted++) {
        uint32_t rate = (uint32_t)(slanted ? pricing->least_slanted : pricing->least_across);
        c->length[slanted] = (uint32_t)pricing->length[slanted] >> pricing->mean;
        c->ahead[slanted] = search->toward.cell != TW_NO_CELL ? rate : 0;
        c->behind[slanted] = search->away.cell != TW_NO_CELL ? rate : 0;
    }
}

static TW_INLINE double estimate(const context *c, kernel k, const tw_target *target,
                                 tw_point point) {
    if (!k.directions)
        return tw_estimate(&c->search->walk, target, point);
    tw_point way = tw_point_minus(target->point, point);
    return target->cell == TW_NO_CELL ? 0 : tw_least_cost(c->pricing, k.directions, way);
}

/* A whole key ends with its sum, which tells a stale entry at a glance. */
static TW_INLINE uint64_t key_at(const context *c, kernel k, tw_point point, double sum) {
    double priority = sum;
    if (c->guided)
        priority += estimate(c, k, &c->search->toward, point);
    if (c->balanced)
        priority += sum - estimate(c, k, &c->search->away, point);
    return k.whole ? (uint64_t)(int64_t)priority << 32 | (uint32_t)sum
                   : tw_real_key(TW_MAX(priority, 0.0)) & c->key_mask;
}

static TW_INLINE tw_point point_if_guided(const context *c, tw_cell cell) {
    return c->guided ? tw_point_of(&c->layout, cell) : (tw_point){0, 0};
}

static TW_INLINE bool reserve(const context *c, kernel k, uint32_t room) {
    const tw_allocator *allocator = &c->search->walk.rules->map->allocator;
    return tw_queue_reserve(&c->search->queue, allocator, room, !k.whole);
}

static TW_INLINE void enqueue(const context *c, kernel k, tw_cell cell, tw_point point,
                              double sum) {
    tw_set_label(c->search->labels, k.whole, cell, tw_label_of_sum(k.whole, sum));
    uint64_t key = key_at(c, k, point, sum);
    if (k.whole)
        tw_queue_push(&c->search->queue, key, cell);
    else
        tw_queue_push_exact(&c->search->queue, key, cell);
}

/* Takes any steps, in doubles, which hold whole sums exactly. */
static TW_INLINE tw_halt relax_any(const context *c, bool whole, tw_cell cell) {
    const tw_search *search = c->search;
    const kernel k = {.whole = whole};
    uint64_t label = tw_label(search->labels, whole, cell);
    double sum = tw_sum_of_label(whole, label);
    if (!tw_passes(&search->walk, cell, sum))
        return TW_HALT_PAUSED;
    for (tw_steps steps = tw_steps_of(&search->walk, cell); tw_next_step(&steps);) {
        uint64_t old = tw_label(search->labels, whole, steps.cell);
        if (old >= label)
            continue;
        double next = tw_add(sum, tw_step_cost(&steps));
        if (tw_label_of_sum(whole, next * c->least_gain) <= old || next > search->limit)
            continue;
        if (whole && next > TW_WHOLE_LIMIT)
            return TW_HALT_OVERFLOW;
        if (!reserve(c, k, 1))
            return TW_HALT_NO_MEMORY;
        enqueue(c, k, steps.cell, point_if_guided(c, steps.cell), next);
    }
    return TW_HALT_PAUSED;
}

static TW_INLINE ptrdiff_t offset_of(const context *c, kernel k, int direction) {
    tw_point delta = tw_delta(k.directions, direction);
    return delta.row * (ptrdiff_t)c->layout.stride + delta.q;
}

/* This and relax_whole test all neighbours without a branch, then visit only those that gain. */
static TW_INLINE tw_halt relax_real(const context *c, kernel k, tw_cell cell, uint64_t label) {
    const tw_pricing *pricing = c->pricing;
    const uint64_t *labels = (const uint64_t *)c->labels + cell;
    double sum = tw_sum_of_label(false, label), offers[8], ground[8];
    double here = tw_value(&pricing->ground, cell);
    TW_UNROLL
    for (int d = 0; d < k.directions; d++) {
        double there = tw_value(&pricing->ground, cell + (tw_cell)offset_of(c, k, d));
        ground[d] = pricing->mean  ? tw_step_ground(pricing, here, there)
                    : c->far_share ? there
                                   : here;
        offers[d] = tw_price(pricing, TW_TILES, pricing->length[d], ground[d], 0);
    }
    for (int d = 0; pricing->kind == TW_HEIGHTS && d < k.directions; d++) {
        double rise = tw_value(&pricing->heights, cell + (tw_cell)c->layout.offset[d]) -
                      tw_value(&pricing->heights, cell);
        offers[d] = tw_price(pricing, TW_HEIGHTS, pricing->length[d], ground[d],
                             c->search->walk.backward ? -rise : rise);
    }
    unsigned gains = 0;
    TW_UNROLL
    for (int d = k.directions - 1; d >= 0; d--) {
        offers[d] = tw_add(sum, offers[d]);
        gains += gains +
                 (tw_label_of_sum(false, offers[d] * c->least_gain) > labels[offset_of(c, k, d)]);
    }
    gains &= c->moves[cell];
    if (gains && TW_UNLIKELY(!reserve(c, k, 8)))
        return TW_HALT_NO_MEMORY;
    for (tw_point origin = point_if_guided(c, cell); gains; gains &= gains - 1) {
        int d = tw_lowest_bit(gains);
        if (offers[d] <= c->search->limit)
            enqueue(c, k, cell + (tw_cell)c->layout.offset[d],
                    tw_point_plus(origin, c->layout.delta[d]), offers[d]);
    }
    return TW_HALT_PAUSED;
}

static TW_INLINE uint32_t whole_step(const context *c, kernel k, ptrdiff_t cell, ptrdiff_t offset,
                                     int direction) {
    uint32_t cost = c->length[k.directions == 8 ? direction & 1 : 0];
    const int16_t *ground = c->pricing->ground.whole, *heights = c->pricing->heights.whole;
    if (k.kind == TW_TILES || (k.kind == TW_HEIGHTS && ground))
        cost *=
            c->near_share * (uint32_t)ground[cell] + c->far_share * (uint32_t)ground[cell + offset];
    if (k.kind == TW_HEIGHTS) {
        int32_t rise = heights[cell + offset] - heights[cell];
        cost += (rise > 0 ? c->up : c->down) * (uint32_t)TW_MAX(abs(rise) - c->free_rise, 0);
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

/* A cell that has gained a label, on its way to the queue. */
typedef struct arrival {
    tw_cell cell;
    int direction;
    uint32_t sum;
    tw_point point;
} arrival;

static TW_INLINE arrival step_on(const context *c, kernel k, arrival from, int direction) {
    int32_t offset = c->layout.offset[direction];
    return (arrival){from.cell + (tw_cell)offset, direction,
                     from.sum + whole_step(c, k, from.cell, offset, direction),
                     tw_point_plus(from.point, c->layout.delta[direction])};
}

static TW_INLINE void label_arrival(const context *c, arrival at) {
    ((uint32_t *)c->labels)[at.cell] = ~at.sum;
    tw_touch(c->search->labels, at.cell);
}

static TW_INLINE bool is_gain(const context *c, arrival at) {
    return ~at.sum > ((const uint32_t *)c->labels)[at.cell];
}

/* Expands at once the cells that have a single way on, since the queue would cost more than the odd
 * cell expanded too early. False if that leaves nothing to queue. */
static TW_INLINE bool follow_corridor(const context *c, kernel k, arrival *at, uint32_t *expanded) {
    if (!is_gain(c, *at)) /* an earlier walk may have come round a loop */
        return false;
    for (int walked = 0; walked < c->longest_walk; walked++) {
        unsigned onward = c->moves[at->cell] & c->not_back[at->direction];
        if (onward & (onward - 1))
            break;
        arrival next = step_on(c, k, *at, tw_lowest_bit(onward | 1U << (k.directions - 1)));
        if (next.sum > c->limit)
            break;
        label_arrival(c, *at);
        ++*expanded;
        if (!onward || !is_gain(c, next))
            return false;
        *at = next;
    }
    return true;
}

static TW_INLINE tw_halt queue_gains(const context *c, kernel k, arrival here, unsigned gains,
                                     uint32_t *walked) {
    for (; gains; gains &= gains - 1) {
        arrival next = step_on(c, k, here, tw_lowest_bit(gains));
        if (TW_UNLIKELY(next.sum > c->limit)) {
            if (next.sum > c->search->limit)
                continue;
            return TW_HALT_OVERFLOW;
        }
        if (walked && !follow_corridor(c, k, &next, walked))
            continue;
        uint32_t priority = next.sum;
        if (c->guided)
            priority += whole_estimate(c->ahead, k.directions, next.point, c->toward);
        if (c->balanced)
            priority += next.sum - whole_estimate(c->behind, k.directions, next.point, c->away);
        label_arrival(c, next);
        tw_queue_push(&c->search->queue, (uint64_t)priority << 32 | next.sum, next.cell);
    }
    return TW_HALT_PAUSED;
}

static TW_INLINE tw_halt relax_whole(const context *c, kernel k, tw_cell cell, uint32_t label,
                                     uint32_t *expanded) {
    const uint32_t *labels = (const uint32_t *)c->labels + cell;
    unsigned gains = 0;
    TW_UNROLL
    for (int d = k.directions - 1; d >= 0; d--) {
        ptrdiff_t offset = offset_of(c, k, d);
        gains += gains + (label - whole_step(c, k, cell, offset, d) > labels[offset]);
    }
    gains &= c->moves[cell];
    if (!gains)
        return TW_HALT_PAUSED;
    if (TW_UNLIKELY(!reserve(c, k, 8)))
        return TW_HALT_NO_MEMORY;
    arrival here = {cell, 0, ~label, point_if_guided(c, cell)};
    /* In a maze's passages no two moves lie side by side. */
    unsigned moves = c->moves[cell];
    if (k.kind == TW_UNIFORM && k.directions > 4 && TW_UNLIKELY(!(moves & moves >> 1)))
        return queue_gains(c, k, here, gains, expanded);
    return queue_gains(c, k, here, gains, NULL);
}

#endif
