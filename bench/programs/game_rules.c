/* Times what a game does each turn. job=range: movement ranges of about 300 hexes. job=edit: edits
 * of random tiles, with all tables built. job=repair: a field after a door at each query's start
 * opens or shuts, against a fresh field to the query's goal. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANGE_ROOM = 4096, ROUNDS = 20 };

static void time_ranges(bench *b, tw_field *field) {
    static tw_tile tiles[RANGE_ROOM];
    static double costs[RANGE_ROOM];
    double total = 0, began = 0;
    bool zones = bench_number(b, "zones", 0) != 0;
    for (int round = -1; round < ROUNDS; round++) {
        if (round == 0)
            total = 0, began = bench_now_us();
        for (size_t i = 0; i < b->list.count; i++) {
            tw_tile start = b->list.queries[i].start, near[7] = {start};
            for (int step = 0; zones && step < 5; step++)
                tw_map_neighbour(b->map, near[0], 0, &near[0]);
            size_t around = 0, count;
            for (int d = 0; zones && d < 6; d++)
                around += tw_map_neighbour(b->map, near[0], d, &near[1 + around]);
            tw_field_query query = {
                .sources = {&start, 1},
                .from = true,
                .has_budget = true,
                .budget = bench_number(b, "budget", 10),
                .overlay = {.blocked = {near, zones}, .stops = {near + 1, around}}};
            bench_check(b, tw_field_fill(field, b->searcher, &query, &b->error));
            bench_check(b, tw_field_range(field, tiles, costs, RANGE_ROOM, &count, &b->error));
            total += (double)count;
        }
    }
    double calls = (double)b->list.count * ROUNDS;
    printf("{\"mean_us\":%f,\"tiles\":%f,\"costs\":[]}\n", (bench_now_us() - began) / calls,
           total / calls);
}

static void time_edits(bench *b) {
    tw_layer layer = bench_number(b, "costs", 0) != 0 ? TW_LAYER_COST : TW_LAYER_BLOCKED;
    bench_check(b, tw_rules_warm(b->rules, TW_AUTO, &b->error));
    double began = bench_now_us();
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < b->list.count; i++)
            bench_check(b, tw_map_set(b->map, layer, b->list.queries[i].start,
                                      layer == TW_LAYER_COST ? 1 + round % 9 : 1 - round % 2,
                                      &b->error));
    printf("{\"mean_us\":%f,\"costs\":[]}\n",
           (bench_now_us() - began) / ((double)b->list.count * ROUNDS));
}

static double *read_costs(bench *b, const tw_field *field, size_t tiles) {
    double *costs = bench_allocate(tiles, sizeof *costs);
    bench_check(b, tw_field_read(field, (tw_tile){0, 0}, tiles, costs, NULL, &b->error));
    return costs;
}

/* Only doors that change from 0.75% to 1.25% of the tiles count. */
static void time_repairs(bench *b, tw_field *field) {
    tw_map_info map = tw_map_describe(b->map);
    size_t tiles = (size_t)map.width * (size_t)map.height;
    tw_field *fresh;
    bench_check(b, tw_field_create(b->rules, &fresh, &b->error));
    double repair_us[2] = {0}, fresh_us = 0, doors = 0;
    for (size_t i = 0; i < b->list.count && doors < ROUNDS; i++) {
        tw_field_query query = {.sources = {&b->list.queries[i].goal, 1}};
        bench_check(b, tw_field_fill(field, b->searcher, &query, &b->error));
        double repaired[2], filled = 0, *costs[2];
        for (int open = 0; open < 2; open++) {
            bench_check(b, tw_map_set(b->map, TW_LAYER_BLOCKED, b->list.queries[i].start, !open,
                                      &b->error));
            double began = bench_now_us();
            bench_check(b, tw_field_repair(field, b->searcher, &b->error));
            repaired[open] = bench_now_us() - began;
            bench_check(b, tw_field_fill(fresh, b->searcher, &query, &b->error));
            filled += bench_now_us() - began - repaired[open];
            costs[open] = read_costs(b, field, tiles);
            double *expected = read_costs(b, fresh, tiles);
            for (size_t t = 0; t < tiles; t++)
                if (costs[open][t] != expected[t])
                    bench_check(b, (strcpy(b->error.message, "a repair is wrong"), TW_ERROR_STALE));
            free(expected);
        }
        double changed = 0;
        for (size_t t = 0; t < tiles; t++)
            changed += fabs(costs[0][t] - costs[1][t]) > 1e-6;
        if (i > 0 && fabs(changed / (double)tiles - 0.01) <= 0.0025)
            repair_us[0] += repaired[0], repair_us[1] += repaired[1], fresh_us += filled / 2,
                doors++;
        free(costs[0]);
        free(costs[1]);
    }
    tw_field_destroy(fresh);
    double share = doors > 0 ? 1 / doors : 0;
    printf("{\"mean_us\":%f,\"shut_us\":%f,\"open_us\":%f,\"fresh_us\":%f,\"doors\":%.0f,\"costs\":"
           "[]}\n",
           (repair_us[0] + repair_us[1]) / 2 * share, repair_us[0] * share, repair_us[1] * share,
           fresh_us * share, doors);
}

int main(int argument_count, char **arguments) {
    bench b;
    bench_open(&b, argument_count, arguments);
    tw_field *field;
    bench_check(&b, tw_field_create(b.rules, &field, &b.error));
    const char *job = bench_text(&b, "job", "range");
    if (strcmp(job, "range") == 0)
        time_ranges(&b, field);
    else if (strcmp(job, "edit") == 0)
        time_edits(&b);
    else
        time_repairs(&b, field);
    tw_field_destroy(field);
    bench_close(&b);
    return 0;
}
