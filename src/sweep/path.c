/* Chooses between floods and A* for one query, from the map, the rules and the query alone.
 *
 * Floods take about a tenth of A*'s time for each tile, but cover a broad area however good the
 * estimate is. So A* goes first, for as long as its estimate holds up. */
#include "base/error.h"
#include "search/meeting.h"
#include "sweep/meet.h"
#include "sweep/sweep.h"

/* Between nearer ends, or on fewer tiles, floods leave most of their lanes empty. */
enum { NEAR_WHOLE_STEPS = 40, NEAR_REAL_STEPS = 24, SMALL_MAP = 2000 };
/* Uniform costs come here only with dense specks of wall, which hinder floods more than A*. */
enum { NEAR_UNIFORM_STEPS = 600 };
/* How far the estimate may prove too low before A* is in doubt, in cheapest steps. */
enum { MOST_SHORTFALL = 5 };
enum { CELLS_PER_LOOK = 32, SAMPLES = 32 };

typedef enum ground { PLAIN, ROUGH, WALLED } ground;

/* Samples steps along the straight line. Plain ground is mostly as cheap as the estimate says. */
static ground ground_between(const tw_walk *walk, tw_point start, tw_point goal) {
    const tw_layout *layout = &walk->rules->map->layout;
    tw_point way = tw_point_minus(goal, start);
    int cheap = 0;
    for (int64_t i = 0; i < SAMPLES; i++) {
        tw_point along = {(int32_t)(way.q * i / SAMPLES), (int32_t)(way.row * i / SAMPLES)};
        tw_cell cell = tw_cell_of_point(layout, tw_point_plus(start, along));
        tw_steps steps = tw_steps_of(walk, cell);
        steps.moves &= ~0U << i % (layout->directions / 2);
        if (!tw_next_step(&steps))
            return WALLED;
        double least =
            tw_least_cost(walk->pricing, layout->directions, layout->delta[steps.direction]);
        cheap += tw_step_cost(&steps) <= least * 1.01;
    }
    return cheap >= SAMPLES * 3 / 4 ? PLAIN : ROUGH;
}

/* TW_LIMIT if the search reaches either bound. */
static tw_status run_until(tw_searcher *searcher, tw_search *search, double expanded,
                           double priority) {
    tw_status status = TW_LIMIT;
    while (status == TW_LIMIT && (double)search->expanded < expanded &&
           tw_lowest_priority(search) <= priority) {
        uint64_t allowance = CELLS_PER_LOOK + search->expanded / 4;
        status = tw_run_search(searcher, search, &allowance);
    }
    return status;
}

/* In cells that A* would expand in the same time. */
static double as_long_as_floods(const tw_walk *walk, double steps) {
    return (1000 + steps * (6 + steps / 16)) * (walk->pricing->whole ? 1 : 0.5);
}

/* TW_LIMIT once another method is likely to be quicker than the rest of the search. */
static tw_status run_while_promising(tw_searcher *searcher, tw_search *search, tw_point start,
                                     double steps, ground *kind) {
    const tw_walk *walk = &search->walk;
    const tw_layout *layout = &searcher->map->layout;
    bool small_map = layout->columns * layout->rows < SMALL_MAP;
    if (small_map || steps < (walk->pricing->whole ? NEAR_WHOLE_STEPS : NEAR_REAL_STEPS)) {
        uint64_t enough_for_rough_ground = (uint64_t)(1000 + 4 * steps * steps);
        return tw_run_search(searcher, search, &enough_for_rough_ground);
    }

    double doubtful = tw_lowest_priority(search) + MOST_SHORTFALL * tw_least_step(walk);
    tw_status status = run_until(searcher, search, 2 * steps, doubtful);
    if (status != TW_LIMIT)
        return status;
    *kind = ground_between(walk, start, search->toward.point);
    return *kind == WALLED ? run_until(searcher, search, as_long_as_floods(walk, steps), doubtful)
                           : TW_LIMIT;
}

/* TW_LIMIT if it is dropped. Dear ground round either end costs it less than it does one A*. */
static tw_status try_both_ends(tw_searcher *searcher, const tw_walk *walk, tw_cell start,
                               tw_cell goal, double steps, tw_effort *effort) {
    uint64_t allowed = (uint64_t)(3 * as_long_as_floods(walk, steps)), left = allowed;
    TW_TRY(tw_meeting_begin(searcher, *walk, start, &(tw_cells){.items = &goal, .count = 1},
                            TW_THREAD_IF_LONG));
    tw_status status = tw_meeting_run(searcher, &left, effort->keep_explored);
    effort->expanded += allowed - left;
    if (status == TW_FOUND || status == TW_NO_PATH) {
        effort->algorithm = TW_BIDIRECTIONAL;
        searcher->explored[0] = searcher->explored[1] = true;
    }
    return status;
}

/* TW_LIMIT if A* is dropped. */
static tw_status try_astar(tw_searcher *searcher, const tw_walk *walk, tw_cell start, tw_cell goal,
                           double steps, tw_effort *effort) {
    tw_search *search;
    TW_TRY(tw_side_begin(searcher, *walk, &search));
    search->goal = goal;
    search->toward = tw_target_of(walk, goal);
    TW_TRY(tw_search_seed(search, start, 0));
    ground kind = ROUGH;
    tw_status status = run_while_promising(
        searcher, search, tw_point_of(&searcher->map->layout, start), steps, &kind);
    effort->expanded += search->expanded;
    if (status == TW_LIMIT && kind == PLAIN)
        return try_both_ends(searcher, walk, start, goal, steps, effort);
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
    double patience = 1500 + 8 * steps;
    tw_status status = try_astar(searcher, &walk, start, goal, steps, effort);
    if (status == TW_LIMIT)
        status = tw_meet_floods(searcher, &walk, start, goal, patience, effort);
    if (status == TW_ERROR_TOO_LARGE && walk.pricing->whole) {
        walk.pricing = &rules->real;
        status = tw_meet_floods(searcher, &walk, start, goal, patience, effort);
    }
    return status == TW_ERROR_TOO_LARGE ? TW_ERROR_UNSUPPORTED : status;
}
