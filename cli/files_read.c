/* Turns the flags into the options of tileway::files, and reads through it. */
#include "fail.h"
#include "files.h"
#include "tileway/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct file_state {
    unsigned kinds; /* a bit for each tw_file_kind that was read */
};

static bool read_pair(const char *text, double *first, double *second) {
    text += strspn(text, " ");
    size_t size = strcspn(text, ", ");
    const char *rest = text + size + strspn(text + size, ", ");
    return tw_parse_number(text, size, first) && tw_parse_number(rest, strlen(rest), second) &&
           isfinite(*first) && isfinite(*second);
}

static tw_strings read_strings(const arguments *args, const char *name) {
    size_t count = flag_count(args, name);
    const char **items = allocate(count, sizeof *items);
    for (size_t i = 0, cursor = 0; i < count; i++)
        items[i] = flag_next(args, name, &cursor);
    return (tw_strings){items, count};
}

static tw_tiled_options read_tiled_flags(const arguments *args) {
    return (tw_tiled_options){.wall_layers = read_strings(args, "--wall-layer"),
                              .wall_properties = read_strings(args, "--wall-property"),
                              .skipped_layers = read_strings(args, "--skip-layer"),
                              .cost_property = flag_text(args, "--cost-property"),
                              .height_property = flag_text(args, "--height-property"),
                              .wall_shapes = flag_text(args, "--wall-shapes") != NULL,
                              .open = flag_text(args, "--open") != NULL};
}

static tw_scale read_scale(const arguments *args, const char *factor_name, const char *range_name) {
    const char *range = flag_text(args, range_name);
    tw_scale scale = {.factor = flag_number(args, factor_name, 0, 1e-30, 1e30),
                      .has_range = range != NULL};
    if (range && scale.factor)
        fail("give %s or %s, not both", factor_name, range_name);
    if (range && !read_pair(range, &scale.low, &scale.high))
        fail("%s needs two numbers, LOW,HIGH, not '%s'", range_name, range);
    return scale;
}

static tw_terrain_costs *read_terrain_costs(const map_job *job) {
    const char *path = flag_text(job->args, "--terrain-costs");
    tw_terrain_costs *costs = NULL;
    if (path) {
        input file = read_input(job, path);
        tw_error error;
        require(tw_parse_terrain_costs(file.bytes, file.size, &costs, &error), file.name, &error);
        input_close(&file);
    }
    return costs;
}

static void protect(void *context, const char *path) {
    protect_input(context, path);
}

static bool show_progress(void *context, double fraction) {
    return progress_update(&((map_job *)context)->progress, fraction);
}

static tw_file_options read_flags(map_job *job, const tw_read_options *read, bool is_layer) {
    const arguments *args = job->args;
    const tw_rules_options *rules = &job->rule_options;
    bool limited =
        isfinite(rules->max_up) || isfinite(rules->max_down) || isfinite(rules->max_slope);
    tw_file_options options = {
        .read = *read,
        .tiled = read_tiled_flags(args),
        .height_scale = read_scale(args, "--height-scale", "--height-range"),
        .cost_scale = read_scale(args, "--cost-scale", "--cost-range"),
        .has_cell_size = rules->cell_size != 0 || (is_layer && job->document.map.cell_widths),
        .needs_metres = rules->climb == TW_CLIMB_TOBLER || rules->climb == TW_CLIMB_LANGMUIR ||
                        isfinite(rules->max_slope),
        .ignores_height = rules->climb == TW_CLIMB_NONE && !limited,
        .threads = job->threads,
        .on_file = protect,
        .progress = is_terminal(stderr) ? show_progress : NULL,
        .context = job};
    if (!is_layer) {
        options.threshold = flag_number(args, "--threshold", 0, 1e-6, 1);
        options.band = (int)flag_whole(args, "--band", 0, 1, UINT16_MAX);
    }
    if (!is_layer || !job->document.georeference.present) {
        options.crs = flag_text(args, "--crs");
        options.units = (tw_units)(flag_choice(args, "--units") + 1);
    }
    return options;
}

tw_status files_read(map_job *job, const input *file, const tw_read_options *options,
                     tw_document *document, tw_error *error) {
    if (!job->files)
        job->files = allocate(1, sizeof *job->files);
    bool is_layer = document != &job->document;
    tw_file source = {file->path, file->bytes, file->size};
    tw_file_kind kind = tw_identify_file(&source);
    /* A cost file prices whichever input gives the costs, whatever its names look like. */
    bool gives_costs =
        flag_text(job->args, "--costs") ? is_layer && options->values == TW_VALUES_COST : !is_layer;
    if (kind == TW_FILE_TEXT && gives_costs && flag_text(job->args, "--terrain-costs"))
        kind = TW_FILE_NAMES;
    if (kind == TW_FILE_TEXT)
        return tw_parse_map(file->bytes, file->size, options, document, error);
    job->files->kinds |= 1U << kind;

    tw_file_options all = read_flags(job, options, is_layer);
    tw_terrain_costs *costs = kind == TW_FILE_NAMES ? read_terrain_costs(job) : NULL;
    all.terrain_costs = costs;
    progress_start(&job->progress, "Reading");
    tw_status status = tw_read_file(&source, &all, document, error);
    progress_end(&job->progress);
    if (status == TW_OK && is_layer)
        status = tw_check_alignment(&job->document, document, error);
    tw_terrain_costs_destroy(costs);
    free((void *)all.tiled.wall_layers.items);
    free((void *)all.tiled.wall_properties.items);
    free((void *)all.tiled.skipped_layers.items);
    return status;
}

void files_finish_reading(map_job *job) {
    files_check_flags(job, job->files->kinds);
    if (job->document.map.cell_widths && job->rule_options.cell_size != 0)
        fail("%s: --cell-size does not apply: the raster gives each step's length in metres",
             job->map_name);
}

bool files_locate(const map_job *job, const char *flag_name, const char *text, tw_tile *name) {
    enum { TILE, MAP, LATLON };
    int coordinates = flag_choice(job->args, "--coords");
    double first, second;
    bool pair = read_pair(text, &first, &second);
    if (coordinates <= TILE) {
        if (pair && job->document.georeference.present &&
            (first != floor(first) || second != floor(second)))
            fail(
                "%s %s is no tile: add --coords latlon for latitude,longitude, or --coords map for "
                "the raster's own x,y",
                flag_name, text);
        return false;
    }
    if (!pair)
        fail("%s needs two numbers with a comma between them, not '%s'", flag_name, text);
    tw_error error;
    if (tw_locate(&job->document, coordinates == MAP ? TW_MAP_COORDINATES : TW_LATITUDE_LONGITUDE,
                  first, second, name, &error) != TW_OK)
        fail("%s: %s %s: %s", job->map_name, flag_name, text, error.message);
    return true;
}

void files_close(map_job *job) {
    free(job->files);
    job->files = NULL;
}
