#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */

#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static _Noreturn void stop(const char *subject, const char *cause) {
    (void)fprintf(stderr, "%s: %s\n", subject, cause);
    _Exit(2);
}

void bench_check(const bench *b, tw_status status) {
    if (status < 0)
        stop(b->arguments[0], b->error.message);
}

void *bench_allocate(size_t count, size_t item_size) {
    void *block = calloc(count ? count : 1, item_size);
    if (!block)
        stop("benchmark", "out of memory");
    return block;
}

double bench_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

const char *bench_text(const bench *b, const char *name, const char *fallback) {
    size_t length = strlen(name);
    for (int i = 1; i < b->argument_count; i++)
        if (strncmp(b->arguments[i], name, length) == 0 && b->arguments[i][length] == '=')
            return b->arguments[i] + length + 1;
    return fallback;
}

double bench_number(const bench *b, const char *name, double fallback) {
    const char *text = bench_text(b, name, NULL);
    if (text && !tw_parse_number(text, strlen(text), &fallback))
        stop(name, "not a number");
    return fallback;
}

int bench_choice(const bench *b, const char *name, tw_names names, int fallback) {
    const char *text = bench_text(b, name, NULL);
    tw_error error;
    if (text && tw_parse_name(names, text, &fallback, &error) != TW_OK)
        stop(name, error.message);
    return fallback;
}

void bench_print_numbers(const char *name, const double *numbers, size_t count) {
    printf("\"%s\":[", name);
    for (size_t i = 0; i < count; i++) {
        printf("%s", i ? "," : "");
        if (isfinite(numbers[i]))
            printf("%.17g", numbers[i]);
        else
            printf("null");
    }
    printf("]");
}

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate_counted(void *context, size_t size) {
    bench *b = context;
    block_header *header = malloc(sizeof *header + size);
    if (!header)
        return NULL;
    header->size = size;
    size_t held = atomic_fetch_add(&b->held, size) + size;
    size_t peak = atomic_load(&b->peak);
    while (peak < held && !atomic_compare_exchange_weak(&b->peak, &peak, held)) {
    }
    return header + 1;
}

static void release_counted(void *context, void *block) {
    if (!block)
        return;
    bench *b = context;
    block_header *header = (block_header *)block - 1;
    atomic_fetch_sub(&b->held, header->size);
    free(header);
}

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0 || fseek(file, 0, SEEK_SET) != 0)
        stop(path, "cannot be read");
    char *text = bench_allocate((size_t)length, 1);
    *size = fread(text, 1, (size_t)length, file);
    (void)fclose(file);
    return text;
}

static tw_document read_map(bench *b) {
    tw_read_options options = {.has_grid = bench_text(b, "grid", NULL) != NULL,
                               .grid = (tw_grid)bench_choice(b, "grid", TW_GRID_NAMES, 0)};
    const char *values = bench_text(b, "values", NULL);
    if (values)
        options.values = strcmp(values, "cost") == 0 ? TW_VALUES_COST : TW_VALUES_HEIGHT;
    size_t size;
    char *text = read_file(bench_text(b, "map", "map="), &size);
    tw_document document;
    bench_check(b, tw_parse_map(text, size, &options, &document, &b->error));
    free(text);
    return document;
}

static void read_queries(bench *b) {
    const char *path = bench_text(b, "queries", NULL);
    if (!path)
        return;
    size_t size;
    char *text = read_file(path, &size);
    bench_check(b, tw_parse_queries(text, size, NULL, &b->list, &b->error));
    free(text);
}

static tw_rules_options read_rules(bench *b) {
    tw_rules_options rules = tw_default_rules();
    rules.corners = (tw_corners)bench_choice(b, "corners", TW_CORNERS_NAMES, (int)rules.corners);
    rules.step = (tw_step)bench_choice(b, "step", TW_STEP_NAMES, (int)rules.step);
    rules.diagonal = bench_number(b, "diagonal", rules.diagonal);
    rules.cell_size = bench_number(b, "cell_size", rules.cell_size);
    const char *climb = bench_text(b, "climb", NULL);
    if (climb)
        bench_check(b, tw_parse_climb(climb, &rules, &b->error));
    return rules;
}

void bench_open(bench *b, int argument_count, char **arguments) {
    *b = (bench){.argument_count = argument_count, .arguments = arguments};
    read_queries(b);
    tw_document document = read_map(b);
    tw_map_options map = document.map;
    if (bench_number(b, "count_memory", 0) != 0)
        map.allocator = (tw_allocator){allocate_counted, release_counted, b};
    tw_rules_options rules = read_rules(b);
    tw_searcher_options searcher = {.threads = (int)bench_number(b, "threads", 1)};

    double began = bench_now_us();
    bench_check(b, tw_map_create(&map, &b->map, &b->error));
    bench_check(b, tw_rules_create(b->map, &rules, &b->rules, &b->error));
    bench_check(b, tw_searcher_create(b->map, &searcher, &b->searcher, &b->error));
    b->setup_us = bench_now_us() - began;
    tw_document_release(&document);
}

void bench_close(bench *b) {
    tw_searcher_destroy(b->searcher);
    tw_rules_destroy(b->rules);
    tw_map_destroy(b->map);
    tw_query_list_release(&b->list);
}
