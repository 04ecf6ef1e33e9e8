/* What the benchmark programs share. Each takes name=value arguments, prints one JSON object, and
 * stops with a message at the first failure. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include "tileway/io.h"
#include "tileway/tileway.h"

#include <stdatomic.h>

typedef struct bench {
    int argument_count;
    char **arguments;
    tw_error error;
    tw_map *map;
    tw_rules *rules;
    tw_searcher *searcher;
    tw_query_list list;       /* empty without queries= */
    double setup_us;          /* creating the map, rules and searcher */
    atomic_size_t held, peak; /* the library's bytes, counted with count_memory=1 */
} bench;

/* Reads map= and queries=, and makes the objects as these say: grid, values, corners, diagonal,
 * step, climb, threads, count_memory. */
void bench_open(bench *b, int argument_count, char **arguments);
void bench_close(bench *b);

const char *bench_text(const bench *b, const char *name, const char *fallback);
double bench_number(const bench *b, const char *name, double fallback);
/* An argument that names an enum's value. */
int bench_choice(const bench *b, const char *name, tw_names names, int fallback);

/* Stops with b->error if `status` is an error. */
void bench_check(const bench *b, tw_status status);
/* Zeroed, and never NULL. */
void *bench_allocate(size_t count, size_t item_size);
double bench_now_us(void);

/* Prints "name":[...] with null for infinity. */
void bench_print_numbers(const char *name, const double *numbers, size_t count);

#endif
