/* Whole fields. The least sums do not depend on the order of work, so threads may change it.
 *
 * Each thread floods its own stripes of the map, which keeps them in its cache, and between rounds
 * posts to the others the blocks that it has given work to. */
#include "base/error.h"
#include "sweep/flood.h"
#include "sweep/sweep.h"

enum { SMALL_RANGE = 1000 }; /* tiles */
enum { MOST_PATIENCE = 20000, WORK_PER_REPORT = 100000 };
/* Another thread joins for each time that this many blocks wait, and leaves at half as many. */
enum { WAITING_PER_THREAD = 24 };
enum { SHORTEST_ROUND = 4, LONGEST_ROUND = 64 }; /* in batches */

typedef struct spreading {
    tw_flood **floods;
    int count;   /* of floods */
    int active;  /* those that have a share */
    int batches; /* for each of them in this round */
} spreading;

static tw_status run_share(const spreading *all, tw_flood *flood) {
    tw_frontier *frontier = &flood->frontier;
    for (int i = 0; i < all->count; i++) {
        const tw_waiting_list *posted = &all->floods[i]->posted;
        for (size_t p = 0; p < posted->count; p++) {
            if (tw_share_has(frontier->share, posted->items[p].block))
                TW_TRY(tw_frontier_offer(frontier, posted->items[p].block, posted->items[p].key));
        }
    }
    for (int i = 0; i < all->batches && frontier->heap.count; i++) {
        tw_batch batch;
        TW_TRY(tw_flood_step(flood, &batch, flood->workspace));
    }
    return TW_OK;
}

static void run_job(void *argument, int index) {
    const spreading *all = argument;
    all->floods[index]->status = run_share(all, all->floods[index]);
}

/* Deals out the stripes, and posts all that the last round set aside. */
static tw_status deal(spreading *all, size_t waiting) {
    size_t wanted = TW_MAX(1, TW_MIN(waiting / WAITING_PER_THREAD, (size_t)all->count));
    if (wanted > (size_t)all->active || waiting < (size_t)all->active * WAITING_PER_THREAD / 2)
        all->active = (int)wanted;
    for (int i = 0; i < all->count; i++) {
        tw_flood *flood = all->floods[i];
        tw_share *share = &flood->frontier.share;
        if (share->count != all->active)
            TW_TRY(tw_frontier_give_up(&flood->frontier));
        *share = (tw_share){i, all->active, !share->top_rests};
        tw_waiting_list *aside = &flood->frontier.set_aside;
        flood->posted.count = 0;
        if (!TW_RESERVE(flood->frontier.allocator, &flood->posted, aside->count))
            return TW_ERROR_MEMORY;
        while (aside->count)
            flood->posted.items[flood->posted.count++] = aside->items[--aside->count];
    }
    return TW_OK;
}

/* TW_LIMIT if the floods prove slower than the plain search. */
static tw_status spread(tw_searcher *searcher, spreading *all) {
    const tw_layout *layout = &searcher->map->layout;
    double tiles = (double)layout->columns * layout->rows;
    for (uint64_t next_report = WORK_PER_REPORT;;) {
        uint64_t waiting = 0, work = 0, reached = 0;
        for (int i = 0; i < all->count; i++) {
            const tw_flood *flood = all->floods[i];
            TW_TRY(flood->status);
            waiting += flood->frontier.heap.count + flood->frontier.set_aside.count;
            work += flood->work;
            reached += flood->reached;
        }
        if (waiting == 0)
            return TW_OK;
        if (tw_floods_are_slow(all->floods, all->count, TW_MIN(1000 + tiles / 16, MOST_PATIENCE)))
            return TW_LIMIT;
        if (work >= next_report) {
            next_report = work + WORK_PER_REPORT;
            TW_TRY(tw_report_progress(searcher, (double)reached / tiles));
        }
        TW_TRY(deal(all, (size_t)waiting));
        /* About one layer of blocks, so that no thread runs far ahead of its best sums. */
        uint64_t batches = waiting / ((uint64_t)all->active * TW_BATCH);
        all->batches = (int)TW_MAX(SHORTEST_ROUND, TW_MIN(batches, LONGEST_ROUND));
        TW_TRY(tw_team_run(&searcher->team, run_job, all, all->active));
    }
}

/* Sums that were too high only for a while depend on the order of work, so they must not count. */
static bool ends_above_ceiling(const spreading *all) {
    const tw_labels *labels = all->floods[0]->labels;
    double ceiling = all->floods[0]->ceiling;
    bool possible = false;
    for (int i = 0; i < all->count; i++)
        possible |= all->floods[i]->highest > ceiling;
    for (tw_reached reached = {.labels = labels}; possible && tw_next_reached(&reached);) {
        if (tw_sum_at(labels, reached.cell) > ceiling)
            return true;
    }
    return false;
}

static tw_status begin(tw_searcher *searcher, spreading *all, const tw_walk *walk,
                       tw_labels *labels, double limit) {
    int threads = TW_MIN(tw_team_width(&searcher->team), TW_MOST_FLOODS);
    *all = (spreading){.floods = tw_floods_of(searcher, threads), .count = threads, .active = 1};
    if (!all->floods)
        return TW_ERROR_MEMORY;
    for (int i = 0; i < threads; i++)
        TW_TRY(tw_flood_begin(all->floods[i], walk, labels, (tw_tilt){0}, limit));
    return TW_OK;
}

static tw_status finish(tw_searcher *searcher, spreading *all) {
    tw_status status = spread(searcher, all);
    tw_floods_end(all->floods, all->count, status);
    if (status != TW_OK || !ends_above_ceiling(all))
        return status;
    return all->floods[0]->labels->whole ? TW_ERROR_TOO_LARGE : TW_LIMIT;
}

tw_status tw_sweep_onward(tw_searcher *searcher, tw_search *search, const tw_lost_sums *lost) {
    if (!tw_can_flood(&search->walk))
        return TW_ERROR_UNSUPPORTED;
    spreading all;
    TW_TRY(begin(searcher, &all, &search->walk, search->labels, search->limit));
    for (tw_entry entry; tw_search_pop(search, search->labels->whole, &entry);)
        TW_TRY(tw_flood_queue(all.floods[0], entry.cell, tw_sum_at(search->labels, entry.cell)));
    for (size_t i = 0; lost && i < lost->count; i++)
        TW_TRY(tw_flood_queue(all.floods[0], lost->items[i].cell, lost->items[i].sum));
    return finish(searcher, &all);
}

/* A budget may leave so few tiles that the plain search is quicker. */
static tw_status fill_range(tw_searcher *searcher, const tw_walk *walk, tw_labels *labels,
                            const tw_cell *sources, size_t count, double limit) {
    tw_search *search = &searcher->sides[0].search;
    tw_search_begin(search, *walk, labels);
    search->limit = limit;
    for (size_t i = 0; i < count; i++)
        TW_TRY(tw_search_seed(search, sources[i], 0));
    uint64_t allowance = SMALL_RANGE;
    tw_status status = tw_run_search(searcher, search, &allowance);
    if (status == TW_LIMIT)
        return tw_sweep_onward(searcher, search, NULL);
    return status == TW_NO_PATH ? TW_OK : status;
}

static tw_status fill_all(tw_searcher *searcher, const tw_walk *walk, tw_labels *labels,
                          const tw_cell *sources, size_t count) {
    spreading all;
    tw_labels_page_in(labels, &searcher->map->layout);
    TW_TRY(begin(searcher, &all, walk, labels, INFINITY));
    for (size_t i = 0; i < count; i++)
        TW_TRY(tw_flood_seed(all.floods[0], sources[i]));
    return finish(searcher, &all);
}

tw_status tw_sweep_field(tw_searcher *searcher, const tw_walk *walk, tw_labels *labels,
                         const tw_cell *sources, size_t count, double limit) {
    if (!tw_can_flood(walk))
        return TW_ERROR_UNSUPPORTED;
    tw_status status = limit < INFINITY ? fill_range(searcher, walk, labels, sources, count, limit)
                                        : fill_all(searcher, walk, labels, sources, count);
    if (status != TW_OK)
        tw_labels_clear(labels);
    return status == TW_LIMIT ? TW_ERROR_UNSUPPORTED : status;
}
