/* Times a whole field from the start of each query, as a peer gives it: a new field, filled and
 * read into a new array. The costs printed are those of the goals. With dump=FILE, the last array
 * is written there. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static void dump(bench *b, const char *path, const double *costs, size_t count) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(costs, sizeof *costs, count, file) == count;
    if (file && fclose(file) == 0 && written)
        return;
    (void)snprintf(b->error.message, sizeof b->error.message, "cannot write %s", path);
    bench_check(b, TW_ERROR_FILE);
}

int main(int argument_count, char **arguments) {
    bench b;
    bench_open(&b, argument_count, arguments);
    tw_map_info map = tw_map_describe(b.map);
    size_t count = b.list.count, tiles = (size_t)map.width * (size_t)map.height;
    const char *dump_path = bench_text(&b, "dump", NULL);
    double *goal_costs = bench_allocate(count, sizeof *goal_costs);
    double fill_us = 0, total_us = 0;
    for (size_t i = 0; i < count; i++) {
        tw_tile start = b.list.queries[i].start, goal = b.list.queries[i].goal;
        tw_field_query query = {.sources = {&start, 1}, .from = true};
        tw_field *field = NULL;
        double began = bench_now_us();
        bench_check(&b, tw_field_create(b.rules, &field, &b.error));
        bench_check(&b, tw_field_fill(field, b.searcher, &query, &b.error));
        fill_us += bench_now_us() - began;
        double *costs = malloc(tiles * sizeof *costs);
        if (!costs)
            abort();
        bench_check(&b, tw_field_read(field, (tw_tile){0, 0}, tiles, costs, NULL, &b.error));
        tw_field_destroy(field);
        total_us += bench_now_us() - began;
        goal_costs[i] = costs[(size_t)goal.y * (size_t)map.width + (size_t)goal.x];
        if (dump_path && i + 1 == count)
            dump(&b, dump_path, costs, tiles);
        free(costs);
    }
    printf("{\"mean_us\":%f,\"fill_us\":%f,\"tiles\":%zu,\"peak_bytes\":%zu,",
           total_us / (double)count, fill_us / (double)count, tiles, atomic_load(&b.peak));
    bench_print_numbers("costs", goal_costs, count);
    printf("}\n");
    free(goal_costs);
    bench_close(&b);
    return 0;
}
