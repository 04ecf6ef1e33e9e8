#include "job.h"

#include "fail.h"
#include "files.h"
#include "load.h"
#include "tiles.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_THREADS = 1024, LARGEST_UNIT = 64 };

void protect_input(const map_job *job, const char *path) {
    const char *out = flag_text(job->args, "--out");
    if (out && same_file(path, out)) {
        fail("%s: --out would write over an input; choose another name", out);
    }
}

input read_input(const map_job *job, const char *path) {
    protect_input(job, path);
    return input_open(path);
}

static tw_rules_options read_rule_flags(const arguments *args) {
    tw_rules_options rules = tw_default_rules();
    rules.corners = (tw_corners)flag_enum(args, "--corners", TW_CORNERS_NAMES, (int)rules.corners);
    rules.step = (tw_step)flag_enum(args, "--step", TW_STEP_NAMES, (int)rules.step);
    const char *climb = flag_text(args, "--climb");
    if (climb) {
        tw_error error;
        require(tw_parse_climb(climb, &rules, &error), "--climb", &error);
    }
    const char *diagonal = flag_text(args, "--diagonal");
    if (diagonal && strcmp(diagonal, "sqrt2") != 0 && strcmp(diagonal, "√2") != 0) {
        rules.diagonal = flag_number(args, "--diagonal", 0, 1, 2);
    }
    rules.cell_size = flag_number(args, "--cell-size", 0, 1e-30, 1e30);
    rules.max_up = flag_number(args, "--max-up", INFINITY, 0, INFINITY);
    rules.max_down = flag_number(args, "--max-down", INFINITY, 0, INFINITY);
    rules.max_slope = flag_number(args, "--max-slope", INFINITY, 0, INFINITY);
    rules.unit_size = (int32_t)flag_whole(args, "--unit-size", 1, 1, LARGEST_UNIT);
    return rules;
}

static void check_inputs(const map_job *job) {
    const arguments *args = job->args;
    const char *paths[] = {args->command == GENERATE ? NULL : args->files[0],
                           args->files[1],
                           flag_text(args, "--heights"),
                           flag_text(args, "--costs"),
                           flag_text(args, "--prepared"),
                           flag_text(args, "--flags")};
    int from_standard_input = 0;
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        if (paths[i]) {
            protect_input(job, paths[i]);
            from_standard_input += strcmp(paths[i], "-") == 0;
        }
    }
    if (from_standard_input > 1) {
        fail("only one file can come from standard input");
    }
}

void job_start(map_job *job, const arguments *args) {
    memset(job, 0, sizeof *job);
    job->args = args;
    job->map_name = strcmp(args->files[0], "-") == 0 ? "standard input" : args->files[0];
    job->rule_options = read_rule_flags(args);
    job->threads = (int)flag_whole(args, "--threads", (uint64_t)tw_core_count(), 1, MOST_THREADS);
    check_inputs(job);
    const char *out = flag_text(args, "--out");
    if (out) {
        output_check(out);
    }
    const char *dot = out ? strrchr(out, '.') : NULL;
    for (size_t i = 0; dot && dot[i] && i + 1 < sizeof job->ending; i++) {
        job->ending[i] = (char)tolower((unsigned char)dot[i]);
    }
}

void job_make_map(map_job *job) {
    tw_document *document = &job->document;
    document->map.wrap = (tw_wrap)flag_enum(job->args, "--wrap", TW_WRAP_NAMES, TW_WRAP_NONE);
    if (document->map.wrap != TW_WRAP_NONE && document->frame.stagger != TW_STAGGER_NONE) {
        fail("%s: --wrap cannot join the sides of a staggered map", job->map_name);
    }
    tw_error error;
    require(tw_map_create(&document->map, &job->map, &error), job->map_name, &error);
    tw_document_release_layers(document);
    add_connections(job);
}

/* Stops where the files leave open what a step costs. */
static void refuse_to_guess(const map_job *job) {
    const tw_document *document = &job->document;
    bool measured = document->map.cell_widths != NULL;
    tw_climb climb = job->rule_options.climb;
    if (measured && flag_text(job->args, "--diagonal")) {
        fail("%s: --diagonal does not apply: the map gives each step's length in metres",
             job->map_name);
    }
    if (job->args->command == INFO) {
        return;
    }
    if (document->question[0]) {
        fail("%s: %s", job->map_name, document->question);
    }
    if (document->georeference.present && document->map.heights.data &&
        !flag_text(job->args, "--climb")) {
        fail("%s: say what climbing costs on this elevation model: --climb tobler or langmuir for "
             "walking time, linear:UP,DOWN, steep, or none for distance",
             job->map_name);
    }
    if ((climb == TW_CLIMB_TOBLER || climb == TW_CLIMB_LANGMUIR) && !measured &&
        job->rule_options.cell_size == 0) {
        fail("%s: --climb %s needs the size of a tile in metres: add --cell-size", job->map_name,
             tw_name(TW_CLIMB_NAMES, (int)climb));
    }
}

static void load_prepared(map_job *job) {
    const char *path = flag_text(job->args, "--prepared");
    if (path) {
        input file = read_input(job, path);
        tw_error error;
        require(tw_prepared_load(job->rules, file.bytes, file.size, &job->prepared, &error),
                file.name, &error);
        input_close(&file);
    }
}

void job_open(map_job *job, const arguments *args) {
    job_start(job, args);
    double start = now_us();
    load_document(job);
    files_finish_reading(job);
    job->read_us = now_us() - start;
    refuse_to_guess(job);

    start = now_us();
    job_make_map(job);
    tw_error error;
    require(tw_rules_create(job->map, &job->rule_options, &job->rules, &error), job->map_name,
            &error);
    tw_searcher_options options = {.threads = job->threads,
                                   .progress = is_terminal(stderr) ? progress_update : NULL,
                                   .context = &job->progress};
    require(tw_searcher_create(job->map, &options, &job->searcher, &error), job->map_name, &error);
    load_prepared(job);
    job->setup_us = now_us() - start;
    job->overlay = (tw_overlay){flag_tiles(job, "--occupied"), flag_tiles(job, "--pass-only"),
                                flag_tiles(job, "--stop")};
}

void job_close(map_job *job, size_t queries) {
    if (flag_text(job->args, "--stats")) {
        fflush(stdout);
        fprintf(stderr, "{\"read_us\":%.1f,\"setup_us\":%.1f,\"search_us\":%.1f,\"queries\":%zu}\n",
                job->read_us, job->setup_us, job->search_us, queries);
    }
    release_tiles(job->overlay.blocked);
    release_tiles(job->overlay.pass_only);
    release_tiles(job->overlay.stops);
    tw_prepared_destroy(job->prepared);
    tw_searcher_destroy(job->searcher);
    tw_rules_destroy(job->rules);
    tw_map_destroy(job->map);
    files_close(job);
    tw_document_release(&job->document);
}
