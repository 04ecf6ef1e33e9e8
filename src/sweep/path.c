/* Chooses between floods and A* for one query, from the map, the rules and the query alone.
 *
 * Floods take about a tenth of A*'s time for each tile, but cover a broad area however good the
 * estimate is. So A* goes first, for as long as its estimate holds up. */
#include "base/error.h"
#include "sweep/meet.h"
#include "sweep/sweep.h"

/* Between nearer ends, floods leave most of their lanes empty. */
enum { NEAR_WHOLE_STEPS = 40, NEAR_REAL_STEPS = 24 };
/* Uniform costs come here only with dense specks of wall, which hinder floods more than A*. */
enum { NEAR_UNIFORM_STEPS = 600 };
/* How far the estimate may prove too low before A* is dropped, in cheapest steps. */
enum { MOST_SHORTFALL = 5 };
enum { CELLS_PER_LOOK = 32 };

typedef struct trial {
    double expansions, shortfall;
} trial;

/* Near ends allow A* what it needs on rough ground, and far ones about the time that floods take on
 * flat ground. */
static trial trial_for(const tw_walk *walk, double steps) {
    bool whole = walk->pricing->whole;
    if (steps < (whole ? NEAR_WHOLE_STEPS : NEAR_REAL_STEPS))
        return (trial){1000 + 4 * steps * steps, INFINITY};
    double expansions = 1000 + steps * (6 + steps / 16);
    return (trial){whole ? expansions : expansions / 2, MOST_SHORTFALL * tw_least_step(walk)};
}

/* TW_LIMIT if A* is dropped. */
static tw_status try_astar(tw_searcher *searcher, const tw_walk *walk, tw_cell start, tw_cell goal,
                           trial limits, tw_effort *effort) {
    tw_search *search;
    TW_TRY(tw_side_begin(searcher, *walk, &search));
    search->goal = goal;
    search->toward = tw_target_of(walk, goal);
    TW_TRY(tw_search_seed(search, start, 0));
    double highest_priority = tw_lowest_priority(search) + limits.shortfall;
    tw_status status = TW_LIMIT;
    while (status == TW_LIMIT && (double)search->expanded < limits.expansions &&
           tw_lowest_priority(search) <= highest_priority) {
        uint64_t allowance = CELLS_PER_LOOK + search->expanded / 4;
        status = tw_run_search(searcher, search, &allowance);
    }
    effort->expanded += search->expanded;
    if (status != TW_FOUND && status != TW_NO_PATH)
        return status;
    effort->algorithm = TW_ASTAR;
    searcher->explored[0] = true;
    searcher->explored[1] = false;
    return status == TW_FOUND ? tw_trace_to(&searcher->route, walk, search->labels, goal) : status;
}

tw_status tw_sweep_path(tw_searcher *searcher, const tw_rules *rules, tw_cell start, tw_cell goal,
                        tw_effort *effort) {
    const tw_layout *layout = &rules->map->layout;
    tw_walk walk = {.rules = rules, .pricing = tw_pricing_for(rules, false)};
    if (!tw_can_flood(&walk))
        return TW_ERROR_UNSUPPORTED;
    double steps = tw_distance(layout, tw_point_of(layout, start), tw_point_of(layout, goal));
    if (walk.pricing->kind == TW_UNIFORM && steps < NEAR_UNIFORM_STEPS)
        return TW_ERROR_UNSUPPORTED;
    double patience = 2000 + 16 * steps;
    tw_status status = try_astar(searcher, &walk, start, goal, trial_for(&walk, steps), effort);
    if (status == TW_LIMIT)
        status = tw_meet_floods(searcher, &walk, start, goal, patience, effort);
    if (status == TW_ERROR_TOO_LARGE && walk.pricing->whole) {
        walk.pricing = &rules->real;
        status = tw_meet_floods(searcher, &walk, start, goal, patience, effort);
    }
    return status == TW_ERROR_TOO_LARGE ? TW_ERROR_UNSUPPORTED : status;
}
