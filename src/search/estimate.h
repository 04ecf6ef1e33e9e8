/* Lower bounds on the cost between any cell and one end of a search. */
#ifndef TW_SEARCH_ESTIMATE_H
#define TW_SEARCH_ESTIMATE_H

#include "rules/steps.h"

typedef struct tw_target {
    tw_cell cell; /* TW_NO_CELL for no target: every estimate is 0 */
    tw_point point;
    double by_link; /* no path that takes a short cut through a link costs less */
} tw_target;

/* A target that `walk` heads for. */
tw_target tw_target_of(const tw_walk *walk, tw_cell cell);
double tw_least_wrapped_cost(const tw_walk *walk, tw_point from, tw_point to);

/* Consistent: it falls by no more than the cost of any step. */
static TW_INLINE double tw_estimate(const tw_walk *walk, const tw_target *target, tw_point point) {
    if (target->cell == TW_NO_CELL)
        return 0;
    const tw_layout *layout = &walk->rules->map->layout;
    double overland = layout->wraps ? tw_least_wrapped_cost(walk, point, target->point)
                                    : tw_least_cost(walk->pricing, layout->directions,
                                                    tw_point_minus(target->point, point));
    return TW_MIN(overland, target->by_link);
}

#endif
