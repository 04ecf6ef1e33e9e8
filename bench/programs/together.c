/* Times the ways of answering many queries, all at once or with pauses. job=batch: tw_find_paths.
 * job=matrix: each start against each goal. job=paused: one at a time, each after 2 ms of sleep,
 * so that every query pays for waking the second thread. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct lists {
    tw_query *queries;
    tw_path *paths;
    tw_tile *starts, *goals;
    double *matrix;
} lists;

static double run_job(bench *b, const char *job, const lists *all) {
    size_t count = b->list.count;
    double spent = -bench_now_us();
    if (strcmp(job, "matrix") == 0) {
        bench_check(b, tw_cost_matrix(b->searcher, b->rules, NULL, (tw_tiles){all->starts, count},
                                      (tw_tiles){all->goals, count}, all->matrix, &b->error));
        for (size_t i = 0; i < count; i++)
            all->paths[i].cost = all->matrix[i * count + i];
    } else if (strcmp(job, "batch") == 0) {
        bench_check(
            b, tw_find_paths(b->searcher, b->rules, all->queries, count, all->paths, &b->error));
    } else {
        for (size_t i = 0; i < count; i++) {
            spent += bench_now_us();
            nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
            spent -= bench_now_us();
            bench_check(b, tw_find_path(b->searcher, b->rules, &all->queries[i], &all->paths[i],
                                        &b->error));
        }
    }
    return spent + bench_now_us();
}

int main(int argument_count, char **arguments) {
    bench b;
    bench_open(&b, argument_count, arguments);
    size_t count = b.list.count;
    const char *job = bench_text(&b, "job", "batch");
    lists all = {bench_allocate(count, sizeof(tw_query)), bench_allocate(count, sizeof(tw_path)),
                 bench_allocate(count, sizeof(tw_tile)), bench_allocate(count, sizeof(tw_tile)),
                 bench_allocate(count * count, sizeof(double))};
    tw_algorithm algorithm =
        (tw_algorithm)bench_choice(&b, "algorithm", TW_ALGORITHM_NAMES, TW_AUTO);
    for (size_t i = 0; i < count; i++) {
        all.starts[i] = b.list.queries[i].start;
        all.goals[i] = b.list.queries[i].goal;
        all.queries[i] =
            (tw_query){.start = all.starts[i], .goal = all.goals[i], .algorithm = algorithm};
    }
    bench_check(&b, tw_rules_warm(b.rules, algorithm, &b.error));
    if (bench_number(&b, "rehearse", 0) != 0)
        run_job(&b, job, &all);
    printf("{\"mean_us\":%f,", run_job(&b, job, &all) / (double)count);
    for (size_t i = 0; i < count; i++)
        all.matrix[i] = all.paths[i].cost;
    bench_print_numbers("costs", all.matrix, count);
    printf("}\n");
    free(all.queries);
    free(all.paths);
    free(all.starts);
    free(all.goals);
    free(all.matrix);
    bench_close(&b);
    return 0;
}
