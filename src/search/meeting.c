#include "search/meeting.h"

#include "base/error.h"

enum {
    LEAST_ROUND = 32,         /* cells a side */
    MOST_ROUND = 1 << 16,     /* keeps progress reports frequent */
    ROUND_FRACTION = 8,       /* of the work so far: few rounds, and little done past the meeting */
    LEAST_SHARED_ROUND = 256, /* fewer cells do not repay handing a side to another core */
    LONG_SEARCH = 256         /* cells a side before the second thread is worth waking */
};

typedef struct meeting {
    tw_searcher *searcher;
    tw_second_thread second_thread;
    uint64_t round_end; /* what each side will have expanded */
    uint64_t quota[2];
    bool keep_labels;
    tw_cell best;
    double best_sum;
    /* Chunks that both sides have touched. The sides' own flags are not read, since that would pull
     * them from the other core's cache. */
    uint8_t *sides_in_chunk;
    TW_LIST(uint32_t) seen, shared;
    uint32_t noted[2]; /* how many of each side's chunks are in `sides_in_chunk` */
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
    state->best_sum = INFINITY;

    tw_search *forward, *backward;
    TW_TRY(tw_side_begin(searcher, walk, &forward));
    TW_TRY(tw_side_begin(searcher, tw_reversed(walk), &backward));
    forward->balanced = backward->balanced = true;
    forward->toward = backward->away =
        tw_target_of(&forward->walk, goals->count == 1 ? goals->items[0] : TW_NO_CELL);
    backward->toward = forward->away = tw_target_of(&backward->walk, start);
    for (size_t i = 0; i < goals->count; i++)
        TW_TRY(tw_search_seed(backward, goals->items[i], 0));
    return tw_search_seed(forward, start, 0);
}

static void expand_side(void *argument, int end) {
    meeting *state = argument;
    tw_side *side = &state->searcher->sides[end];
    side->halt = tw_expand(&side->search, (uint32_t)state->quota[end]);
    side->lowest = tw_lowest_priority(&side->search);
}

/* Each thread traces and clears what is in its own cache. */
static void finish_side(void *argument, int end) {
    meeting *state = argument;
    tw_side *side = &state->searcher->sides[end];
    side->traced.count = 0;
    tw_status status =
        end == 0
            ? tw_trace_to(&state->searcher->route, &side->search.walk, &side->labels, state->best)
            : tw_trace(&side->traced, &side->search.walk, &side->labels, state->best);
    side->halt = status < 0 ? TW_HALT_NO_MEMORY : TW_HALT_ARRIVED;
    if (!state->keep_labels) {
        tw_labels_clear(&side->labels);
        tw_queue_clear(&side->search.queue);
    }
}

static tw_status run_both_sides(meeting *state, tw_job *job) {
    tw_team *team = &state->searcher->team;
    bool forced = state->second_thread == TW_THREAD_FORCED;
    if (forced || (state->second_thread == TW_THREAD_IF_LONG && state->round_end > LONG_SEARCH &&
                   tw_team_width(team) > 1)) {
        team->insist = forced;
        tw_status status = tw_team_run(team, job, state, 2);
        team->insist = false;
        TW_TRY(status);
    } else {
        job(state, 0);
        job(state, 1);
    }
    for (int end = 0; end < 2; end++)
        TW_TRY(tw_status_of_halt(state->searcher->sides[end].halt));
    return TW_OK;
}

static bool note_new_chunks(meeting *state, int end) {
    const tw_allocator *allocator = state->searcher->allocator;
    const tw_labels *labels = &state->searcher->sides[end].labels;
    uint32_t count = labels->touched_count;
    if (!TW_RESERVE(allocator, &state->seen, count - state->noted[end]))
        return false;
    for (uint32_t i = state->noted[end]; i < count; i++) {
        uint32_t chunk = labels->touched[i];
        state->seen.items[state->seen.count++] = chunk;
        if (state->sides_in_chunk[chunk]++ && !TW_PUSH(allocator, &state->shared, chunk))
            return false;
    }
    state->noted[end] = count;
    return true;
}

static void find_best_meeting(meeting *state) {
    const tw_side *sides = state->searcher->sides;
    const tw_labels *forward = &sides[0].labels, *backward = &sides[1].labels;
    for (size_t i = 0; i < state->shared.count; i++) {
        uint32_t chunk = state->shared.items[i];
        uint32_t both = tw_reached_in_chunk(forward, chunk) & tw_reached_in_chunk(backward, chunk);
        for (; both; both &= both - 1) {
            tw_cell cell = chunk * TW_CHUNK + (tw_cell)tw_lowest_bit(both);
            double before = tw_sum_at(forward, cell), after = tw_sum_at(backward, cell);
            if (before + after < state->best_sum &&
                tw_passes(&sides[0].search.walk, cell, TW_MIN(before, after))) {
                state->best_sum = before + after;
                state->best = cell;
            }
        }
    }
}

static uint64_t round_size(uint64_t done) {
    uint64_t least = done < LONG_SEARCH ? LEAST_ROUND : LEAST_SHARED_ROUND;
    return TW_MIN(TW_MAX(done / ROUND_FRACTION, least), MOST_ROUND);
}

/* Does as much of the current round as the allowance covers; TW_LIMIT if that is not all. */
static tw_status run_round(meeting *state, uint64_t *allowance) {
    tw_side *sides = state->searcher->sides;
    uint64_t before = sides[0].search.expanded + sides[1].search.expanded, left = *allowance;
    if (before == 2 * state->round_end)
        state->round_end += round_size(state->round_end);
    for (int end = 0; end < 2; end++) {
        state->quota[end] = TW_MIN(state->round_end - sides[end].search.expanded, left);
        left -= state->quota[end];
    }
    TW_TRY(run_both_sides(state, expand_side));
    *allowance -= sides[0].search.expanded + sides[1].search.expanded - before;
    for (int end = 0; end < 2; end++)
        if (sides[end].search.expanded < state->round_end && sides[end].lowest < INFINITY)
            return TW_LIMIT;
    return TW_OK;
}

tw_status tw_meeting_run(tw_searcher *searcher, uint64_t *allowance, bool keep_labels) {
    meeting *state = searcher->scratch[TW_SCRATCH_MEETING].block;
    tw_side *sides = searcher->sides;
    do {
        if (*allowance == 0)
            return TW_LIMIT;
        if (state->round_end >= MOST_ROUND)
            TW_TRY(tw_report_progress(searcher, 2.0 * (double)state->round_end /
                                                    searcher->map->layout.cells));
        tw_status status = run_round(state, allowance);
        if (status == TW_LIMIT)
            continue;
        TW_TRY(status);
        if (!note_new_chunks(state, 0) || !note_new_chunks(state, 1))
            return TW_ERROR_MEMORY;
        find_best_meeting(state);
        if (sides[0].lowest + sides[1].lowest >= 2 * state->best_sum)
            break;
    } while (true);
    if (state->best_sum == INFINITY)
        return TW_NO_PATH;

    state->keep_labels = keep_labels;
    TW_TRY(run_both_sides(state, finish_side));
    const tw_route *rest = &sides[1].traced;
    if (!TW_RESERVE(searcher->allocator, &searcher->route, rest->count))
        return TW_ERROR_MEMORY;
    for (size_t i = 0; i < rest->count; i++)
        searcher->route.items[searcher->route.count++] = rest->items[i];
    return TW_FOUND;
}
