/* Times what else a prepared index does: loading, cost-only queries, and the matrix of all the
 * queries' starts and goals. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argument_count, char **arguments) {
    bench b;
    bench_open(&b, argument_count, arguments);
    tw_prepared *built, *loaded;
    size_t size, count = b.list.count;
    bench_check(&b, tw_prepare(b.searcher, b.rules, &built, &b.error));
    const void *bytes = tw_prepared_bytes(built, &size);
    size_t peak = atomic_load(&b.peak), held = atomic_load(&b.held);
    double began = bench_now_us();
    bench_check(&b, tw_prepared_load(b.rules, bytes, size, &loaded, &b.error));
    double load_us = bench_now_us() - began;
    held = atomic_load(&b.held) - held;

    tw_tile *starts = bench_allocate(2 * count, sizeof *starts), *goals = starts + count;
    double *costs = bench_allocate(count * (count + 1), sizeof *costs), *matrix = costs + count;
    began = bench_now_us();
    for (size_t i = 0; i < count; i++) {
        tw_query query = {.prepared = loaded, .cost_only = true};
        query.start = starts[i] = b.list.queries[i].start;
        query.goal = goals[i] = b.list.queries[i].goal;
        tw_path path;
        bench_check(&b, tw_find_path(b.searcher, b.rules, &query, &path, &b.error));
        costs[i] = path.cost;
    }
    double answered = bench_now_us();
    bench_check(&b, tw_cost_matrix(b.searcher, b.rules, loaded, (tw_tiles){starts, count},
                                   (tw_tiles){goals, count}, matrix, &b.error));
    double entry_ns = (bench_now_us() - answered) * 1000 / (double)(count * count);

    printf("{\"mean_us\":%f,\"load_us\":%f,\"entry_ns\":%f,\"held_bytes\":%zu,\"peak_bytes\":%zu,",
           (answered - began) / (double)count, load_us, entry_ns, held, peak);
    bench_print_numbers("costs", costs, count);
    for (size_t i = 0; i < count; i++)
        costs[i] = matrix[i * count + i];
    printf(",");
    bench_print_numbers("diagonal", costs, count);
    printf("}\n");
    free(starts);
    free(costs);
    tw_prepared_destroy(built);
    tw_prepared_destroy(loaded);
    bench_close(&b);
    return 0;
}
