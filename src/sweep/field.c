/* Whole fields. The least sums do not depend on the order of work, so threads may change it. */
#include "base/error.h"
#include "sweep/flood.h"
#include "sweep/sweep.h"

/* A movement range of fewer tiles is quicker by the plain search. */
enum { SMALL_RANGE = 2000 };
enum { MOST_PATIENCE = 20000, WORK_PER_REPORT = 200000 };

typedef struct field_round {
    const tw_flood *flood;
    void **workspaces;
    int jobs;
} field_round;

static void relax_share(void *argument, int job) {
    const field_round *round = argument;
    const tw_flood *flood = round->flood;
    size_t count = flood->batches.count, jobs = (size_t)round->jobs;
    for (size_t i = count * job / jobs; i < count * (job + 1) / jobs; i++)
        flood->kernel(&flood->relaxation, &flood->batches.items[i], round->workspaces[job]);
}

/* Taking much of the frontier at once would visit blocks before their best sums have arrived. */
static int batches_per_round(const tw_flood *flood, int threads) {
    int batches = (int)TW_MIN(flood->frontier.heap.count / 3, TW_MOST_TAKEN) / TW_BATCH;
    if (threads == 1 || batches == 0)
        return 1;
    return batches < threads ? batches : batches - batches % threads;
}

static tw_status spread(tw_searcher *searcher, tw_floods *floods, int threads) {
    tw_flood *flood = &floods->sides[0];
    const tw_layout *layout = &searcher->map->layout;
    double tiles = (double)layout->columns * layout->rows;
    double patience = TW_MIN(tiles / 16 + 1000, MOST_PATIENCE);
    uint64_t next_report = WORK_PER_REPORT;
    while (flood->frontier.heap.count) {
        if (tw_flood_is_slow(flood, patience))
            return TW_ERROR_UNSUPPORTED;
        if (tw_frontier_lowest(&flood->frontier) > flood->ceiling)
            return TW_ERROR_TOO_LARGE;
        flood->batches.count = 0;
        TW_TRY(tw_flood_take(flood, TW_BATCH * batches_per_round(flood, threads)));
        field_round round = {flood, floods->workspaces, TW_MIN(threads, (int)flood->batches.count)};
        TW_TRY(tw_team_run(&searcher->team, relax_share, &round, round.jobs));
        for (size_t i = 0; i < flood->batches.count; i++)
            TW_TRY(tw_flood_merge(flood, &flood->batches.items[i]));
        if (flood->work >= next_report) {
            next_report = flood->work + WORK_PER_REPORT;
            TW_TRY(tw_report_progress(searcher, (double)flood->reached / tiles));
        }
    }
    return TW_OK;
}

/* Sums that were too high only for a while depend on the order of work, so they must not count. */
static bool ends_above_ceiling(const tw_flood *flood) {
    tw_reached reached = {.labels = flood->labels};
    while (flood->highest > flood->ceiling && tw_next_reached(&reached)) {
        if (tw_sum_at(flood->labels, reached.cell) > flood->ceiling)
            return true;
    }
    return false;
}

/* TW_LIMIT, with the labels cleared, if the range is not small. */
static tw_status try_small_range(tw_searcher *searcher, const tw_walk *walk, tw_labels *labels,
                                 const tw_cell *sources, size_t count, double limit) {
    tw_search *search = &searcher->sides[0].search;
    tw_search_begin(search, *walk, labels);
    search->limit = limit;
    for (size_t i = 0; i < count; i++)
        TW_TRY(tw_search_seed(search, sources[i], 0));
    uint64_t allowance = SMALL_RANGE;
    tw_status status = tw_run_search(searcher, search, &allowance);
    if (status == TW_LIMIT)
        tw_labels_clear(labels);
    return status == TW_NO_PATH ? TW_OK : status;
}

tw_status tw_sweep_field(tw_searcher *searcher, const tw_walk *walk, tw_labels *labels,
                         const tw_cell *sources, size_t count, double limit) {
    if (!tw_can_flood(walk))
        return TW_ERROR_UNSUPPORTED;
    if (limit < INFINITY && count < SMALL_RANGE) {
        tw_status status = try_small_range(searcher, walk, labels, sources, count, limit);
        if (status != TW_LIMIT)
            return status;
    }
    int threads = tw_team_width(&searcher->team);
    tw_floods *floods = tw_floods_of(searcher, threads);
    if (!floods)
        return TW_ERROR_MEMORY;
    tw_flood *flood = &floods->sides[0];
    TW_TRY(tw_flood_begin(flood, walk, labels, (tw_tilt){0}, limit));
    tw_status status = TW_OK;
    for (size_t i = 0; status == TW_OK && i < count; i++)
        status = tw_flood_seed(flood, sources[i]);
    if (status == TW_OK)
        status = spread(searcher, floods, threads);
    tw_flood_end(flood, status);
    if (status == TW_OK && ends_above_ceiling(flood))
        status = TW_ERROR_TOO_LARGE;
    if (status != TW_OK)
        tw_labels_clear(labels);
    return status == TW_ERROR_TOO_LARGE && !labels->whole ? TW_ERROR_UNSUPPORTED : status;
}
