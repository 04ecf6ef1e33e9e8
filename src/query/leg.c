#include "query/leg.h"

#include "base/error.h"
#include "field/memo.h"
#include "jump/jump.h"
#include "prepared/prepared.h"
#include "rules/regions.h"
#include "search/meeting.h"
#include "sweep/sweep.h"

/* The methods that take one goal try each in turn, while that beats one search to all of them. */
enum { MOST_GOALS_BY_JUMPS = 8, MOST_GOALS_BY_INDEX = 256 };
/* A failed jump search has scanned many cells for each that it expanded. */
enum { CELLS_PER_JUMP = 16 };

const char *tw_jps_refusal(const tw_rules *rules, const tw_query *query) {
    const tw_overlay *overlay = &query->overlay;
    if (overlay->blocked.count || overlay->stops.count)
        return "the query has blocked tiles or stops of its own";
    if (query->max_work)
        return "a jump cannot be paused for a cap on work";
    return tw_jump_refusal(rules);
}

static bool index_serves(const tw_leg *leg) {
    const tw_query *query = leg->query;
    return query->prepared && query->algorithm == TW_AUTO && !leg->walk.marks &&
           leg->goals.count <= MOST_GOALS_BY_INDEX &&
           tw_prepared_serves(query->prepared, leg->walk.rules);
}

static tw_status accelerate_to(tw_leg *leg, tw_cell start, tw_cell goal) {
    const tw_rules *rules = leg->walk.rules;
    const tw_query *query = leg->query;
    if (index_serves(leg)) {
        tw_status status =
            tw_prepared_path(leg->searcher, query->prepared, start, goal,
                             leg->needs_tiles ? NULL : &leg->index_cost, &leg->effort);
        leg->used_index = status >= 0;
        return status;
    }
    if (query->algorithm == TW_AUTO && (leg->walk.marks || leg->goals.count > MOST_GOALS_BY_JUMPS))
        return TW_ERROR_UNSUPPORTED;
    uint64_t before = leg->effort.expanded;
    tw_status status = TW_ERROR_UNSUPPORTED;
    if (!tw_jump_refusal(rules))
        status = tw_jump_path(leg->searcher, rules, start, goal, query->algorithm, &leg->effort);
    if (status == TW_ERROR_UNSUPPORTED && leg->goals.count == 1 && leg->effort.algorithm == TW_AUTO)
        status = tw_sweep_path(leg->searcher, rules, start, goal, &leg->effort);
    if (status == TW_NO_PATH)
        tw_regions_note_waste(rules, (leg->effort.expanded - before) * CELLS_PER_JUMP);
    return status;
}

static tw_status accelerate_to_cheapest(tw_leg *leg, tw_cell start) {
    tw_tile_list *route = &leg->searcher->route;
    size_t first = route->count - 1;
    tw_cell best = TW_NO_CELL;
    double least = INFINITY;
    for (size_t i = 0; i < leg->goals.count; i++) {
        tw_cell goal = leg->goals.items[i];
        if (tw_regions_apart(leg->walk.rules, start, goal))
            continue;
        tw_status status = accelerate_to(leg, start, goal);
        TW_TRY(status);
        tw_tiles tiles = {route->items + first, route->count - first};
        double cost = status != TW_FOUND ? INFINITY
                      : tiles.count > 1  ? tw_route_cost(leg->walk.rules, NULL, tiles, NULL)
                                         : leg->index_cost;
        route->count = first + 1;
        if (cost < least) {
            least = cost;
            best = goal;
        }
    }
    return best == TW_NO_CELL ? TW_NO_PATH : accelerate_to(leg, start, best);
}

/* TW_ERROR_UNSUPPORTED leaves the leg to the plain searches. */
static tw_status accelerate(tw_leg *leg, tw_cell start) {
    const tw_query *query = leg->query;
    if ((query->algorithm != TW_AUTO && query->algorithm != TW_JPS) || query->max_work ||
        query->shape == TW_SHAPE_FEWEST_TURNS)
        return TW_ERROR_UNSUPPORTED;
    return leg->goals.count == 1 ? accelerate_to(leg, start, leg->goals.items[0])
                                 : accelerate_to_cheapest(leg, start);
}

static bool from_both_ends(const tw_leg *leg) {
    return leg->method == TW_BIDIRECTIONAL || leg->method == TW_PARALLEL;
}

/* With several goals A* runs backward, so that its estimate has one target. */
static bool runs_backward(const tw_leg *leg) {
    return leg->goals.count > (leg->method == TW_DP ? 0 : 1);
}

static tw_status begin_search(tw_leg *leg, tw_cell start, const tw_pricing *pricing) {
    tw_searcher *searcher = leg->searcher;
    leg->walk.pricing = pricing;
    leg->counted = 0;
    if (from_both_ends(leg)) {
        tw_second_thread second = leg->method != TW_PARALLEL  ? TW_THREAD_NEVER
                                  : leg->query->force_threads ? TW_THREAD_FORCED
                                                              : TW_THREAD_IF_LONG;
        return tw_meeting_begin(searcher, leg->walk, start, &leg->goals, second);
    }
    bool backward = runs_backward(leg);
    tw_search *search;
    TW_TRY(tw_side_begin(searcher, backward ? tw_reversed(leg->walk) : leg->walk, &search));
    search->goal = backward ? start : leg->goals.count ? leg->goals.items[0] : TW_NO_CELL;
    if (leg->method != TW_DP)
        search->toward = tw_target_of(&search->walk, search->goal);
    for (size_t i = 0; backward && i < leg->goals.count; i++)
        TW_TRY(tw_search_seed(search, leg->goals.items[i], 0));
    return backward ? TW_OK : tw_search_seed(search, start, 0);
}

static tw_status follow_labels(tw_leg *leg, const tw_search *search) {
    tw_searcher *searcher = leg->searcher;
    if (leg->query->shape == TW_SHAPE_FEWEST_TURNS)
        return tw_memo_fewest_turns(searcher, &(tw_memo){leg->walk, search->labels}, search->goal);
    return search->walk.backward
               ? tw_trace(&searcher->route, &search->walk, search->labels, search->goal)
               : tw_trace_to(&searcher->route, &search->walk, search->labels, search->goal);
}

static tw_status continue_search(tw_leg *leg) {
    tw_searcher *searcher = leg->searcher;
    tw_search *search = &searcher->sides[runs_backward(leg)].search;
    bool both = from_both_ends(leg);
    tw_status status = both ? tw_meeting_run(searcher, &leg->allowance, leg->query->keep_explored)
                            : tw_run_search(searcher, search, &leg->allowance);
    uint64_t expanded = 0;
    for (int end = 0; end < 2; end++) {
        searcher->explored[end] = status >= 0 && (both || end == runs_backward(leg));
        expanded += searcher->explored[end] ? searcher->sides[end].search.expanded : 0;
    }
    leg->effort.expanded += expanded - TW_MIN(leg->counted, expanded);
    leg->counted = expanded;
    if (status == TW_NO_PATH)
        tw_regions_note_waste(leg->walk.rules, expanded);
    return status == TW_FOUND && !both ? follow_labels(leg, search) : status;
}

static tw_status search_plainly(tw_leg *leg, tw_cell start, bool exact_ties) {
    const tw_rules *rules = leg->walk.rules;
    if (!leg->paused)
        TW_TRY(begin_search(leg, start, tw_pricing_for(rules, exact_ties)));
    tw_status status = continue_search(leg);
    if (status == TW_ERROR_TOO_LARGE) {
        TW_TRY(begin_search(leg, start, &rules->real));
        status = continue_search(leg);
    }
    leg->paused = status == TW_LIMIT;
    return status;
}

/* TW_LIMIT if only a search can tell. Goals that are out of reach stay in the list, since dropping
 * them would make the choice of method depend on whether regions have been found yet. */
static tw_status answer_at_once(const tw_leg *leg, tw_cell start) {
    bool hopeless = true;
    for (size_t i = 0; i < leg->goals.count; i++) {
        if (leg->goals.items[i] == start)
            return TW_FOUND;
        hopeless = hopeless && tw_regions_apart(leg->walk.rules, start, leg->goals.items[i]);
    }
    return hopeless || tw_leg_is_stuck(leg) ? TW_NO_PATH : TW_LIMIT;
}

/* A faster method that declines may name the search that it would use. */
static void choose_plain_search(tw_leg *leg) {
    bool automatic = leg->query->algorithm == TW_AUTO;
    if (leg->query->shape == TW_SHAPE_FEWEST_TURNS)
        leg->effort.algorithm = TW_DP;
    else if (automatic && leg->effort.algorithm != TW_BIDIRECTIONAL)
        leg->effort.algorithm = TW_ASTAR;
    leg->method = leg->effort.algorithm;
    if (automatic && leg->method == TW_BIDIRECTIONAL)
        leg->method = TW_PARALLEL;
}

tw_status tw_leg_run(tw_leg *leg) {
    const tw_query *query = leg->query;
    tw_cell start = tw_leg_start(leg);
    bool fewest_turns = query->shape == TW_SHAPE_FEWEST_TURNS;
    if (!leg->paused) {
        tw_status status = answer_at_once(leg, start);
        if (status != TW_LIMIT) {
            leg->used_index |= index_serves(leg);
            return status;
        }
        leg->effort.algorithm = query->algorithm;
        status = accelerate(leg, start);
        if (status != TW_ERROR_UNSUPPORTED)
            return status;
        choose_plain_search(leg);
    }
    return search_plainly(leg, start, fewest_turns);
}

tw_status tw_leg_flood(tw_leg *leg) {
    leg->method = TW_DP;
    leg->goals.count = 0;
    return search_plainly(leg, tw_leg_start(leg), true);
}
