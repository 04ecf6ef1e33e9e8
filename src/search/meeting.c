#include "search/meeting.h"

#include "base/error.h"

enum {
    MOST_ROUND = 1 << 15, /* cells a side; keeps progress reports frequent */
    ROUND_COST = 24,      /* of ending a round on two threads, in cells' worth of time */
    SMALL_MAP = 1 << 13,  /* cells; no search there is worth a second thread */
    LEAST_SHARED_ROUND = 16,
    LONG_SEARCH = 512 /* cells a side before a sleeping thread is worth waking */
};
/* How many times the other side's progress a side needs to turn to plain A*, and to stay with it.
 */
enum { LEAD_TO_UNBALANCE = 8, LEAD_TO_STAY = 3, FIRST_REVIEW = 64 };

/* What a side is asked and what it answers: one cache line, which is all that crosses between cores
 * in most rounds. */
typedef struct report {
    char apart[64];
    uint32_t quota, touched_count;
    uint64_t expanded;
    double lowest; /* priority */
    tw_status status;
    bool plain; /* A*, in place of the balanced order */
} report;

typedef struct meeting {
    tw_searcher *searcher;
    tw_second_thread second_thread;
    bool keep_labels;
    report reports[2];
    char apart[64];
    uint64_t round_start, round_end; /* in cells that each side has expanded */
    uint64_t next_review;
    double first_priority[2];
    uint32_t distance;
    bool rounded;
    tw_cell best;
    double best_sum;
    /* A side's own record of chunks is read only for those that both have, since that pulls it from
     * the other core's cache. */
    uint8_t *sides_in_chunk;
    TW_LIST(uint32_t) seen, shared;
    uint32_t noted[2];   /* how many of each side's chunks are in `sides_in_chunk` */
    tw_labels labels[2]; /* copies, for their arrays */
} meeting;

static void clean_meeting(void *scratch, const tw_allocator *allocator) {
    meeting *state = scratch;
    tw_free(allocator, state->sides_in_chunk);
    tw_free(allocator, state->seen.items);
    tw_free(allocator, state->shared.items);
}

tw_status tw_meeting_begin(tw_searcher *searcher, tw_walk walk, tw_cell start,
                           const tw_cells *goals, tw_second_thread second_thread) {
    meeting *state = tw_scratch(searcher, TW_SCRATCH_MEETING, sizeof *state, clean_meeting);
    if (state && !state->sides_in_chunk)
        state->sides_in_chunk =
            tw_alloc_zeroed(searcher->allocator, searcher->map->layout.cells / TW_CHUNK, 1);
    if (!state || !state->sides_in_chunk)
        return TW_ERROR_MEMORY;
    while (state->seen.count)
        state->sides_in_chunk[state->seen.items[--state->seen.count]] = 0;
    state->shared.count = state->noted[0] = state->noted[1] = 0;
    state->searcher = searcher;
    state->second_thread = second_thread;
    state->round_end = 0;
    state->next_review = FIRST_REVIEW;
    state->reports[0] = state->reports[1] = (report){0};
    state->best_sum = INFINITY;
    state->rounded = !walk.pricing->integral;

    tw_search *forward, *backward;
    TW_TRY(tw_side_begin(searcher, walk, &forward));
    TW_TRY(tw_side_begin(searcher, tw_reversed(walk), &backward));
    forward->balanced = backward->balanced = true;
    forward->toward = backward->away =
        tw_target_of(&forward->walk, goals->count == 1 ? goals->items[0] : TW_NO_CELL);
    backward->toward = forward->away = tw_target_of(&backward->walk, start);
    state->labels[0] = *forward->labels;
    state->labels[1] = *backward->labels;
    state->distance = goals->count > 1
                          ? 0
                          : (uint32_t)tw_distance(&searcher->map->layout, forward->toward.point,
                                                  forward->away.point);
    const tw_layout *layout = &searcher->map->layout;
    bool is_far = 16.0 * state->distance * state->distance > layout->cells;
    for (int end = 0;
         is_far && second_thread != TW_THREAD_NEVER && searcher->team.size > 1 && end < 2; end++)
        tw_labels_page_in(&searcher->sides[end].labels, layout);
    for (size_t i = 0; i < goals->count; i++)
        TW_TRY(tw_search_seed(backward, goals->items[i], 0));
    TW_TRY(tw_search_seed(forward, start, 0));
    state->first_priority[0] = tw_lowest_priority(forward);
    state->first_priority[1] = tw_lowest_priority(backward);
    return TW_OK;
}

static void expand_side(void *argument, int end) {
    meeting *state = argument;
    tw_side *side = &state->searcher->sides[end];
    tw_search *search = &side->search;
    report *news = &state->reports[end];
    tw_status status = search->balanced == news->plain
                           ? tw_search_set_balanced(search, !news->plain, &side->waiting)
                           : TW_OK;
    if (status == TW_OK)
        status = tw_status_of_halt(tw_expand(search, news->quota));
    news->lowest = tw_lowest_priority(search);
    news->status = status;
    news->expanded = search->expanded;
    news->touched_count = search->labels->touched_count;
}

/* Each thread traces and clears what is in its own cache. */
static void finish_side(void *argument, int end) {
    meeting *state = argument;
    tw_searcher *searcher = state->searcher;
    tw_side *side = &searcher->sides[end];
    const tw_walk *walk = &side->search.walk;
    side->traced.count = 0;
    state->reports[end].status =
        end == 0 ? tw_trace_to(&searcher->route, walk, &side->labels, state->best)
                 : tw_trace(&side->traced, walk, &side->labels, state->best);
    if (!state->keep_labels) {
        tw_labels_clear(&side->labels);
        tw_queue_clear(&side->search.queue);
    }
}

static bool is_worth_sharing(const meeting *state) {
    tw_team *team = &state->searcher->team;
    if (state->second_thread != TW_THREAD_IF_LONG)
        return state->second_thread == TW_THREAD_FORCED;
    if (state->round_end - state->round_start < LEAST_SHARED_ROUND ||
        state->searcher->map->layout.cells < SMALL_MAP)
        return false;
    bool proved_long = state->round_end + 4 * (uint64_t)state->distance > LONG_SEARCH;
    return (proved_long || tw_team_is_awake(team)) && tw_team_shares_next(team);
}

static tw_status run_both_sides(meeting *state, tw_job *job) {
    tw_team *team = &state->searcher->team;
    if (is_worth_sharing(state)) {
        team->insist = state->second_thread == TW_THREAD_FORCED;
        tw_status status = tw_team_run(team, job, state, 2);
        team->insist = false;
        TW_TRY(status);
    } else {
        job(state, 0);
        job(state, 1);
    }
    TW_TRY(state->reports[0].status);
    TW_TRY(state->reports[1].status);
    return TW_OK;
}

static bool note_new_chunks(meeting *state, int end) {
    const tw_allocator *allocator = state->searcher->allocator;
    uint32_t count = state->reports[end].touched_count;
    if (!TW_RESERVE(allocator, &state->seen, count - state->noted[end]))
        return false;
    for (uint32_t i = state->noted[end]; i < count; i++) {
        uint32_t chunk = state->labels[end].touched[i];
        state->seen.items[state->seen.count++] = chunk;
        if (state->sides_in_chunk[chunk]++ && !TW_PUSH(allocator, &state->shared, chunk))
            return false;
    }
    state->noted[end] = count;
    return true;
}

static void find_best_meeting(meeting *state) {
    const tw_labels *labels = state->labels;
    for (size_t i = 0; i < state->shared.count; i++) {
        uint32_t chunk = state->shared.items[i];
        for (uint32_t both = labels[0].touches[chunk] & labels[1].touches[chunk]; both;
             both &= both - 1) {
            tw_cell cell = chunk * TW_CHUNK + (tw_cell)tw_lowest_bit(both);
            double before = tw_sum_at(&labels[0], cell), after = tw_sum_at(&labels[1], cell);
            if (before + after < state->best_sum &&
                tw_passes(&state->searcher->sides[0].search.walk, cell, TW_MIN(before, after))) {
                state->best_sum = before + after;
                state->best = cell;
            }
        }
    }
}

/* Long rounds run past the meeting and short ones wait too often; the square root balances the two.
 * No meeting can come before each side has gone half the distance. */
static uint64_t round_size(const meeting *state) {
    if (state->round_end == 0)
        return TW_MIN(state->distance / 2 + 1, MOST_ROUND);
    double done = (double)state->round_end;
    bool small_map = state->searcher->map->layout.cells < SMALL_MAP;
    double size = TW_MIN(sqrt(4 * ROUND_COST * done), small_map ? done / 4 + 4 : done + 8);
    return (uint64_t)TW_MIN(TW_MAX(size, done / 64), MOST_ROUND);
}

/* A side whose priority rises far faster than the other's is working out of a pocket. It will prove
 * the path almost alone, and plain A* does that with fewer cells. */
static void review_orders(meeting *state) {
    report *reports = state->reports;
    double slack = 2 * state->searcher->sides[0].search.walk.pricing->least_across;
    for (int end = 0; end < 2; end++) {
        double own = reports[end].lowest - state->first_priority[end];
        double other = reports[!end].lowest - state->first_priority[!end];
        reports[end].plain = reports[end].plain ? own >= LEAD_TO_STAY * other
                                                : own > LEAD_TO_UNBALANCE * other + slack;
    }
    state->next_review = state->round_end + state->round_end / 3;
}

/* Does as much of the current round as the allowance covers; TW_LIMIT if that is not all. */
static tw_status run_round(meeting *state, uint64_t *allowance) {
    report *reports = state->reports;
    uint64_t before = reports[0].expanded + reports[1].expanded, left = *allowance;
    if (before == 2 * state->round_end) {
        if (state->round_end >= state->next_review)
            review_orders(state);
        state->round_start = state->round_end;
        state->round_end += round_size(state);
    }
    for (int end = 0; end < 2; end++) {
        uint64_t due =
            reports[end].lowest < INFINITY ? state->round_end - reports[end].expanded : 0;
        reports[end].quota = (uint32_t)TW_MIN(due, left);
        left -= reports[end].quota;
    }
    TW_TRY(run_both_sides(state, expand_side));
    *allowance -= reports[0].expanded + reports[1].expanded - before;
    for (int end = 0; end < 2; end++)
        if (reports[end].expanded < state->round_end && reports[end].lowest < INFINITY)
            return TW_LIMIT;
    return TW_OK;
}

/* Any other path costs at least half the two lowest priorities, since a plain one is never above
 * the balanced one, and at least a plain one alone. A cheaper whole sum is 1 less, and real sums
 * that differ only by rounding are not cheaper. */
static bool is_proved(const meeting *state) {
    double lowest = state->reports[0].lowest + state->reports[1].lowest;
    for (int end = 0; end < 2; end++)
        if (state->reports[end].plain)
            lowest = TW_MAX(lowest, 2 * state->reports[end].lowest);
    if (state->labels->whole)
        return lowest + 1 >= 2 * state->best_sum;
    return lowest * (state->rounded ? 1 + 1e-11 : 1) >= 2 * state->best_sum;
}

tw_status tw_meeting_run(tw_searcher *searcher, uint64_t *allowance, bool keep_labels) {
    meeting *state = searcher->scratch[TW_SCRATCH_MEETING].block;
    do {
        if (state->round_end >= MOST_ROUND)
            TW_TRY(tw_report_progress(searcher, 2.0 * (double)state->round_end /
                                                    searcher->map->layout.cells));
        tw_status status = *allowance ? run_round(state, allowance) : TW_LIMIT;
        if (status != TW_OK)
            return status;
        if (!note_new_chunks(state, 0) || !note_new_chunks(state, 1))
            return TW_ERROR_MEMORY;
        find_best_meeting(state);
    } while (!is_proved(state));
    if (state->best_sum == INFINITY)
        return TW_NO_PATH;

    state->keep_labels = keep_labels;
    TW_TRY(run_both_sides(state, finish_side));
    const tw_tile_list *rest = &searcher->sides[1].traced;
    if (!TW_RESERVE(searcher->allocator, &searcher->route, rest->count))
        return TW_ERROR_MEMORY;
    for (size_t i = 0; i < rest->count; i++)
        searcher->route.items[searcher->route.count++] = rest->items[i];
    return TW_FOUND;
}
