/* Times one pass over a list of queries, one at a time, every tile listed.
 * Arguments beyond bench_open's: algorithm, force_threads=1, prepare=1, and warm=0 to leave all
 * tables to the queries. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

/* Outside the timing, each path is walked again by the rules. */
static void check_path(bench *b, const tw_query *query, const tw_path *path) {
    if (path->status != TW_FOUND)
        return;
    tw_tile first = path->tiles[0], last = path->tiles[path->count - 1];
    double cost;
    tw_status status = tw_price_path(b->searcher, b->rules, NULL,
                                     (tw_tiles){path->tiles, path->count}, &cost, NULL, &b->error);
    if (status == TW_FOUND && first.x == query->start.x && first.y == query->start.y &&
        last.x == query->goal.x && last.y == query->goal.y && cost <= path->cost * (1 + 1e-9))
        return;
    (void)snprintf(b->error.message, sizeof b->error.message, "a wrong path from %d,%d to %d,%d",
                   query->start.x, query->start.y, query->goal.x, query->goal.y);
    bench_check(b, TW_ERROR_ARGUMENT);
}

int main(int argument_count, char **arguments) {
    bench b;
    bench_open(&b, argument_count, arguments);
    tw_query query = {.algorithm =
                          (tw_algorithm)bench_choice(&b, "algorithm", TW_ALGORITHM_NAMES, TW_AUTO),
                      .force_threads = bench_number(&b, "force_threads", 0) != 0};

    double began = bench_now_us();
    if (bench_number(&b, "warm", 1) != 0)
        bench_check(&b, tw_rules_warm(b.rules, query.algorithm, &b.error));
    double warmed = bench_now_us();
    tw_prepared *prepared = NULL;
    size_t index_bytes = 0;
    if (bench_number(&b, "prepare", 0) != 0) {
        bench_check(&b, tw_prepare(b.searcher, b.rules, &prepared, &b.error));
        tw_prepared_bytes(prepared, &index_bytes);
        query.prepared = prepared;
    }
    double prepare_us = bench_now_us() - warmed;

    size_t count = b.list.count;
    double *costs = bench_allocate(count, sizeof *costs);
    double search_us = 0, expanded = 0;
    for (size_t i = 0; i < count; i++) {
        query.start = b.list.queries[i].start;
        query.goal = b.list.queries[i].goal;
        tw_path path;
        double asked = bench_now_us();
        tw_status status = tw_find_path(b.searcher, b.rules, &query, &path, &b.error);
        search_us += bench_now_us() - asked;
        bench_check(&b, status);
        check_path(&b, &query, &path);
        costs[i] = path.cost;
        expanded += (double)path.expanded;
    }

    tw_map_info map = tw_map_describe(b.map);
    printf("{\"mean_us\":%f,\"setup_us\":%f,\"prepare_us\":%f,\"index_bytes\":%zu,"
           "\"expanded\":%f,\"tiles\":%d,\"peak_bytes\":%zu,",
           search_us / (double)count, b.setup_us + warmed - began, prepare_us, index_bytes,
           expanded / (double)count, map.width * map.height, atomic_load(&b.peak));
    bench_print_numbers("costs", costs, count);
    printf("}\n");
    free(costs);
    tw_prepared_destroy(prepared);
    bench_close(&b);
    return 0;
}
