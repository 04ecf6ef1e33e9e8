/* tileway field */
#include "answer.h"
#include "commands.h"
#include "files.h"
#include "tiles.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK = 512, MOST_NEIGHBOURS = 8 };

typedef struct field_result {
    tw_field *field;
    tw_field_query query;
    tw_status status;
} field_result;

static void read_costs(const map_job *job, const void *field, tw_tile first, size_t count,
                       double *costs) {
    tw_error error;
    require(tw_field_read(field, first, count, costs, NULL, &error), job->map_name, &error);
}

static void print_next(printer *p, const map_job *job, const tw_field *field) {
    const tw_frame *frame = &job->document.frame;
    size_t capacity = MOST_NEIGHBOURS + tw_map_links(job->map, NULL, 0);
    tw_tile *next = allocate(capacity, sizeof *next);
    for (int32_t y = 0; y < frame->height; y++) {
        print_text(p, y ? ",[" : "[[");
        for (int32_t x = 0; x < frame->width; x++) {
            tw_tile tile = {0, 0};
            tw_frame_tile(frame, (tw_tile){frame->origin.x + x, frame->origin.y + y}, &tile);
            size_t count = 0;
            tw_error error;
            require(tw_field_next(field, tile, next, capacity, &count, &error), job->map_name,
                    &error);
            if (x > 0) {
                print_char(p, ',');
            }
            print_json_tiles(p, job, (tw_tiles){next, count});
        }
        print_char(p, ']');
    }
    print_char(p, ']');
    free(next);
}

static void print_json(printer *p, map_job *job, const void *data) {
    const field_result *result = data;
    const tw_frame *frame = &job->document.frame;
    print_format(p, "{\"width\":%d,\"height\":%d,\"cost\":", frame->width, frame->height);
    print_rows(p, job, read_costs, result->field, true);
    print_text(p, ",\"next\":");
    print_next(p, job, result->field);
    print_format(p, ",\"origin\":[%d,%d],\"status\":\"%s\"}\n", frame->origin.x, frame->origin.y,
                 tw_name(TW_STATUS_NAMES, result->status));
}

static void print_csv(printer *p, map_job *job, const void *data) {
    print_rows(p, job, read_costs, ((const field_result *)data)->field, false);
}

static void write_other(map_job *job, const void *data, const output *out) {
    files_write_field(job, ((const field_result *)data)->field, out);
}

static void describe(printer *p, map_job *job, const void *data) {
    const field_result *result = data;
    const char *end = result->query.from ? "start" : "goal";
    if (result->status != TW_FOUND) {
        print_format(p, "%s: the unit cannot stand on any %s\n",
                     tw_name(TW_STATUS_NAMES, result->status), end);
        return;
    }
    tw_map_info info = tw_map_describe(job->map);
    size_t width = (size_t)info.width;
    size_t tiles = width * (size_t)info.height;
    /* One total for each place in a chunk, so that the loop vectorises. */
    double counts[CHUNK] = {0};
    double highs[CHUNK] = {0};
    for (size_t first = 0; first < tiles; first += CHUNK) {
        double costs[CHUNK];
        size_t count = tiles - first < CHUNK ? tiles - first : CHUNK;
        read_costs(job, result->field,
                   (tw_tile){(int32_t)(first % width), (int32_t)(first / width)}, count, costs);
        for (size_t i = 0; i < count; i++) {
            double cost = costs[i] < INFINITY ? costs[i] : 0;
            counts[i] += costs[i] < INFINITY ? 1.0 : 0.0;
            highs[i] = cost > highs[i] ? cost : highs[i];
        }
    }
    size_t reached = 0;
    double dearest = 0;
    for (size_t i = 0; i < CHUNK; i++) {
        reached += (size_t)counts[i];
        dearest = highs[i] > dearest ? highs[i] : dearest;
    }
    print_format(p, "found: %zu tile%s in reach %s the %s%s; the dearest costs ", reached,
                 reached == 1 ? "" : "s", result->query.from ? "from" : "of",
                 result->query.sources.count > 1 ? "nearest " : "", end);
    describe_cost(p, job, dearest);
    print_char(p, '\n');
}

static void fill(map_job *job, field_result *result) {
    tw_error error;
    double start = now_us();
    require(tw_field_create(job->rules, &result->field, &error), job->map_name, &error);
    job->setup_us += now_us() - start;
    progress_start(&job->progress, "Filling the field");
    start = now_us();
    result->status = require(tw_field_fill(result->field, job->searcher, &result->query, &error),
                             job->map_name, &error);
    job->search_us = now_us() - start;
    progress_end(&job->progress);
}

int run_field(const arguments *args) {
    bool from = flag_text(args, "--from") != NULL;
    if (from == (flag_text(args, "--to") != NULL)) {
        fail("give either --to X,Y for the costs to a goal, or --from X,Y for those from a start");
    }
    field_result result = {.query = {.from = from,
                                     .has_budget = flag_text(args, "--budget") != NULL,
                                     .budget = flag_number(args, "--budget", 0, 0, INFINITY)}};
    map_job job;
    job_open(&job, args);
    require_ending(&job, ".png .svg .txt .json .csv .tif");
    tw_scene scene = plain_scene(&job);
    result.query.sources = flag_tiles(&job, from ? "--from" : "--to");
    result.query.overlay = job.overlay;
    fill(&job, &result);

    *(from ? &scene.starts : &scene.goals) = result.query.sources;
    scene.field = result.field;
    scene.range = result.query.has_budget;
    scene.arrows = flag_text(args, "--arrows") != NULL;
    deliver(&job, &(answer){.result = &result,
                            .describe = describe,
                            .json = print_json,
                            .csv = print_csv,
                            .write_other = write_other,
                            .scene = &scene,
                            .no_drawing = flag_text(args, "--stats") != NULL});

    tw_field_destroy(result.field);
    release_tiles(result.query.sources);
    job_close(&job, 1);
    return exit_status(result.status);
}
