/* The floods advance in rounds of a set number of batches and look for each other in between, so
 * the path is the same whether they take turns or run on two threads. */
#include "sweep/meet.h"

#include "base/error.h"

/* A round is this fraction of the work so far, which bounds the work done after meeting. */
enum { ROUND_DIVISOR = 16, LONGEST_ROUND = 64, BATCHES_PER_REPORT = 512 };
/* Waking a thread pays only for a search that has lasted this many batches. */
enum { BATCHES_ALONE = 8 };
/* A search over this fraction of the map touches a good part of its pages. */
enum { WORTH_PAGING_IN = 32 };

typedef struct meeting {
    tw_flood **sides;
    int batches;       /* for each side in this round */
    bool side_by_side; /* on two threads, with a workspace each */
    double sum;        /* of the best path so far */
    tw_cell cell;
} meeting;

static double slope_toward(const tw_walk *walk, tw_point way, tw_point step) {
    int directions = walk->rules->map->layout.directions;
    return tw_least_cost(walk->pricing, directions, tw_point_plus(way, step)) -
           tw_least_cost(walk->pricing, directions, tw_point_minus(way, step));
}

/* A plane that falls toward the goal nearly as fast as the cheapest steps do. Unlike the usual
 * estimates it serves both ends at full strength. The slack keeps keys growing on flat ground. */
static tw_tilt tilt_between(const tw_walk *walk, tw_point start, tw_point goal) {
    const tw_layout *layout = &walk->rules->map->layout;
    tw_point way = tw_point_minus(goal, start);
    int32_t reach = TW_MAX(abs(way.q), abs(way.row)) / 2 + 1;
    double per_q = slope_toward(walk, way, (tw_point){reach, 0});
    double per_row = slope_toward(walk, way, (tw_point){0, reach});
    double steepest = 0;
    for (int d = 0; d < layout->directions; d++) {
        tw_point step = layout->delta[d];
        double gain = (per_q * step.q + per_row * step.row) /
                      tw_least_cost(walk->pricing, layout->directions, step);
        steepest = TW_MAX(steepest, gain);
    }
    double scale = steepest > 0 ? -0.95 / steepest : 0;
    return (tw_tilt){start, per_q * scale, per_row * scale};
}

static tw_status advance(tw_flood *flood, void *workspace, int batches) {
    flood->visited.count = 0;
    for (int i = 0; i < batches && flood->frontier.heap.count; i++) {
        tw_batch batch;
        TW_TRY(tw_flood_step(flood, &batch, workspace));
        if (!TW_RESERVE(flood->frontier.allocator, &flood->visited, TW_BATCH))
            return TW_ERROR_MEMORY;
        for (int b = 0; b < batch.count; b++)
            flood->visited.items[flood->visited.count++] = batch.blocks[b];
    }
    return TW_OK;
}

static void advance_side(void *argument, int side) {
    const meeting *best = argument;
    void *workspace = best->sides[best->side_by_side ? side : 0]->workspace;
    best->sides[side]->status = advance(best->sides[side], workspace, best->batches);
}

static void look_in_block(meeting *best, const tw_layout *layout, tw_block block) {
    const tw_labels *forward = best->sides[0]->labels;
    const tw_labels *backward = best->sides[1]->labels;
    for (int y = 1; y <= TW_BLOCK_PITCH; y++) {
        tw_block_row row = tw_row_of_block(layout, block, y);
        for (tw_cell cell = row.first + row.begin; cell < row.first + row.end; cell++) {
            double sum = tw_sum_at(forward, cell) + tw_sum_at(backward, cell);
            if (sum < best->sum) {
                best->sum = sum;
                best->cell = cell;
            }
        }
    }
}

/* A cheapest path has a step with one end settled by each side. Whichever side comes second finds
 * the other's label in the block that it has just visited. */
static void look_for_other(meeting *best, const tw_layout *layout, int side) {
    const tw_flood *flood = best->sides[side];
    for (size_t i = 0; i < flood->visited.count; i++) {
        if (tw_frontier_knows(&best->sides[!side]->frontier, flood->visited.items[i]))
            look_in_block(best, layout, flood->visited.items[i]);
    }
}

static tw_status run_round(tw_searcher *searcher, meeting *best, uint64_t batches_done) {
    best->batches = (int)TW_MIN(1 + batches_done / ROUND_DIVISOR, LONGEST_ROUND);
    best->side_by_side = batches_done >= BATCHES_ALONE && tw_team_shares_next(&searcher->team);
    if (best->side_by_side) {
        TW_TRY(tw_team_run(&searcher->team, advance_side, best, 2));
    } else {
        advance_side(best, 0);
        advance_side(best, 1);
    }
    for (int side = 0; side < 2; side++) {
        TW_TRY(best->sides[side]->status);
        look_for_other(best, &searcher->map->layout, side);
    }
    return TW_OK;
}

static tw_status converge(tw_searcher *searcher, meeting *best, double patience) {
    tw_flood **sides = best->sides;
    double ceiling = sides[0]->ceiling;
    for (uint64_t done = 0;
         tw_frontier_lowest(&sides[0]->frontier) + tw_frontier_lowest(&sides[1]->frontier) <
         TW_MIN(best->sum, ceiling);
         done += (uint64_t)best->batches) {
        if (tw_floods_are_slow(sides, 2, patience))
            return TW_ERROR_UNSUPPORTED;
        TW_TRY(run_round(searcher, best, done));
        if (done % BATCHES_PER_REPORT + (uint64_t)best->batches >= BATCHES_PER_REPORT) {
            double reached = (double)(sides[0]->reached + sides[1]->reached);
            TW_TRY(tw_report_progress(searcher, reached / searcher->map->layout.cells));
        }
    }
    if (best->sum <= ceiling)
        return TW_FOUND;
    for (int side = 0; side < 2; side++) {
        if (!sides[side]->frontier.heap.count && sides[side]->highest <= ceiling)
            return TW_NO_PATH;
    }
    return TW_ERROR_TOO_LARGE;
}

tw_status tw_meet_floods(tw_searcher *searcher, const tw_walk *walk, tw_cell start, tw_cell goal,
                         double patience, tw_effort *effort) {
    const tw_layout *layout = &searcher->map->layout;
    meeting best = {.sides = tw_floods_of(searcher, 2), .sum = INFINITY};
    if (!best.sides)
        return TW_ERROR_MEMORY;
    tw_flood **sides = best.sides;
    tw_walk walks[2] = {*walk, tw_reversed(*walk)};
    tw_point from = tw_point_of(layout, start), to = tw_point_of(layout, goal);
    double steps = tw_distance(layout, from, to);
    bool is_far = steps * steps * WORTH_PAGING_IN >= layout->cells;
    tw_tilt tilt = tilt_between(walk, from, to);
    for (int side = 0; side < 2; side++) {
        tw_labels *labels = &searcher->sides[side].labels;
        TW_TRY(tw_labels_reset(labels, layout, searcher->allocator, walk->pricing->whole));
        /* For a lone query on one thread, double faults cost less than the pages it never needs. */
        if (is_far &&
            (sides[side]->has_gone_far || searcher->team.size > 1 || searcher->in_busy_crew))
            tw_labels_page_in(labels, layout);
        sides[side]->has_gone_far |= is_far;
        TW_TRY(tw_flood_begin(sides[side], &walks[side], labels, tilt, INFINITY));
        TW_TRY(tw_flood_seed(sides[side], side ? goal : start));
        tilt = (tw_tilt){tilt.origin, -tilt.per_q, -tilt.per_row};
    }
    tw_status status = converge(searcher, &best, patience);
    for (int side = 0; side < 2; side++) {
        tw_floods_end(&sides[side], 1, status);
        effort->expanded += sides[side]->reached;
        searcher->explored[side] = status >= 0;
    }
    if (status >= 0)
        effort->algorithm = TW_AUTO;
    if (status != TW_FOUND)
        return status;
    TW_TRY(tw_trace_to(&searcher->route, &walks[0], sides[0]->labels, best.cell));
    return tw_trace(&searcher->route, &walks[1], sides[1]->labels, best.cell);
}
