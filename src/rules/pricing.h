/* What a step costs, and the lower bound that goes with that cost.
 *
 * Rules have a real pricing and, where every step scales to a whole number, a whole one. Both go
 * through the same formulas, which are free of branches on data so that loops over them vectorise.
 */
#ifndef TW_RULES_PRICING_H
#define TW_RULES_PRICING_H

#include "map/map.h"

/* Whole sums above this are done again in doubles. Twice it plus any estimate fits 32 bits. */
#define TW_WHOLE_LIMIT 0x1p30
/* No whole step or estimate is above this. */
#define TW_WHOLE_STEP_LIMIT 0x1p29
/* Sums this close, as a ratio, are equal for directions, counts and budgets. */
#define TW_TOLERANCE 1e-12

typedef enum tw_cost_kind {
    TW_UNIFORM, /* length x a constant */
    TW_TILES,   /* length x ground */
    TW_HEIGHTS, /* that, plus a charge for the rise */
    TW_WALKING  /* ground x seconds; never whole */
} tw_cost_kind;

typedef struct tw_pricing {
    tw_cost_kind kind;
    bool whole;    /* steps are whole numbers and labels have 32 bits */
    bool integral; /* real sums are whole numbers too, and so free of rounding */
    bool mean, tobler;
    tw_numbers ground, heights; /* no arrays where all are alike; only `whole` ones if whole */
    double length[8];
    const double
        *row_lengths; /* if not NULL, replaces `length`: 8 for each row, of steps from it */
    double up, down, free_rise;
    double scale, factor;                           /* a sum s means the cost s x factor / scale */
    double least_across, least_down, least_slanted; /* the least cost of each kind of step */
} tw_pricing;

/* Every real sum grows through this. It always gains, however small the step, so following lower
 * sums ends at a source; and it is monotone, so any order of work gives the same least sums. */
static TW_INLINE double tw_add(double sum, double step) {
    double plain = sum + step, next = sum * (1 + 0x1p-52);
    return TW_MAX(plain, next);
}

static TW_INLINE double tw_cost_of_sum(const tw_pricing *pricing, double sum) {
    return sum * pricing->factor / pricing->scale;
}

/* e to the x, for x from 0 to 7, within a few parts in 10^15. The C library's differs by platform.
 */
static TW_INLINE double tw_exp(double x) {
    double t = x * (1.0 / 32), t2 = t * t, t4 = t2 * t2;
    double low = (1 + t) + t2 * (1.0 / 2 + t * (1.0 / 6));
    double middle = (1.0 / 24 + t * (1.0 / 120)) + t2 * (1.0 / 720 + t * (1.0 / 5040));
    double high = (1.0 / 40320 + t * (1.0 / 362880)) + t2 * (1.0 / 3628800 + t * (1.0 / 39916800));
    double e = low + t4 * (middle + t4 * high);
    e *= e;
    e *= e;
    e *= e;
    e *= e;
    return e * e;
}

static TW_INLINE double tw_tobler_seconds(double length, double rise) {
    double exponent = 3.5 * fabs(rise / length + 0.05);
    return length * 0.6 * tw_exp(TW_MIN(exponent, 7.0)); /* allowed steps stay below 6.3 */
}

static TW_INLINE double tw_langmuir_seconds(double length, double rise) {
    double downhill = rise / length < -0.2125 ? -1.9998 : 1.9998;
    return 0.72 * length + (rise > 0 ? 6.0 : downhill) * rise;
}

static TW_INLINE double tw_step_ground(const tw_pricing *pricing, double left, double entered) {
    return pricing->mean ? (left + entered) * 0.5 : entered;
}

/* `kind` is the pricing's, passed apart so that it can be a constant. */
static TW_INLINE double tw_price(const tw_pricing *pricing, tw_cost_kind kind, double length,
                                 double ground, double rise) {
    if (kind == TW_WALKING)
        return ground * (pricing->tobler ? tw_tobler_seconds(length, rise)
                                         : tw_langmuir_seconds(length, rise));
    if (kind != TW_HEIGHTS)
        return length * ground;
    double charged = fabs(rise) - pricing->free_rise;
    return length * ground + (rise > 0 ? pricing->up : pricing->down) * TW_MAX(charged, 0.0);
}

/* The lengths of the steps from a cell, which are also those of the opposite steps into it. */
static TW_INLINE const double *tw_lengths_at(const tw_pricing *pricing, const tw_layout *layout,
                                             tw_cell cell) {
    if (!pricing->row_lengths)
        return pricing->length;
    return pricing->row_lengths + 8 * (size_t)tw_point_of(layout, cell).row;
}

/* The cost of a step between neighbours, without its edge. */
static TW_INLINE double tw_price_cells(const tw_pricing *pricing, double length, tw_cell from,
                                       tw_cell to) {
    if (pricing->kind == TW_UNIFORM)
        return length * pricing->ground.fill;
    double ground =
        tw_step_ground(pricing, tw_value(&pricing->ground, from), tw_value(&pricing->ground, to));
    if (pricing->kind == TW_TILES)
        return tw_price(pricing, TW_TILES, length, ground, 0);
    double rise = tw_value(&pricing->heights, to) - tw_value(&pricing->heights, from);
    return tw_price(pricing, pricing->kind, length, ground, rise);
}

/* No path without links covers this displacement for less. */
static TW_INLINE double tw_least_cost(const tw_pricing *pricing, int directions, tw_point way) {
    if (directions == 6)
        return pricing->least_across * tw_steps_across(6, way);
    int32_t across = abs(way.q), down = abs(way.row);
    int32_t slanted = directions == 8 ? TW_MIN(across, down) : 0;
    return pricing->least_across * (across - slanted) + pricing->least_down * (down - slanted) +
           pricing->least_slanted * slanted;
}

#endif
