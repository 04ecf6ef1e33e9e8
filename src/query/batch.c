/* Many queries at once. */
#include "base/error.h"
#include "query/crew.h"
#include "query/query.h"

typedef struct batch {
    const tw_rules *rules;
    const tw_query *queries;
    tw_path *paths;
} batch;

/* A hand's tiles may move as they grow, so until all are in, `tiles` says whose they are. */
static tw_status answer(void *context, tw_hand *hand, size_t index) {
    const batch *job = context;
    tw_path *path = &job->paths[index];
    TW_TRY(tw_find_path(hand->searcher, job->rules, &job->queries[index], path, NULL));
    hand->work += path->expanded + path->count / 8;
    if (!path->count)
        return TW_OK;
    if (!TW_RESERVE(hand->searcher->allocator, &hand->kept, path->count))
        return TW_ERROR_MEMORY;
    memcpy(hand->kept.items + hand->kept.count, path->tiles, path->count * sizeof(tw_tile));
    hand->kept.count += path->count;
    path->tiles = (const tw_tile *)(void *)hand;
    return TW_OK;
}

tw_status tw_find_paths(tw_searcher *searcher, const tw_rules *rules, const tw_query *queries,
                        size_t count, tw_path *paths, tw_error *error) {
    TW_TRY(tw_searcher_enter(searcher, rules, error));
    if (count && (!queries || !paths))
        return tw_fail(error, TW_ERROR_ARGUMENT, "a batch needs queries and a place for each path");
    for (size_t i = 0; i < count; i++)
        TW_TRY(tw_check_query(rules, &queries[i], error));

    batch job = {rules, queries, paths};
    bool one_at_a_time = count && queries[0].algorithm == TW_PARALLEL;
    tw_status status = tw_crew_run(searcher, count, one_at_a_time, answer, &job);
    searcher->resumable = false;
    /* Each hand took its queries in rising order, so its tiles are handed out from the end. */
    for (size_t i = count; i-- > 0;) {
        if (status < 0) {
            paths[i] = (tw_path){.status = status, .cost = INFINITY};
        } else if (paths[i].count) {
            tw_tile_list *kept = &((tw_hand *)(void *)paths[i].tiles)->kept;
            kept->count -= paths[i].count;
            paths[i].tiles = kept->items + kept->count;
        }
    }
    return tw_explain(error, status);
}
