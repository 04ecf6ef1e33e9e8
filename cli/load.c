#include "load.h"

#include "fail.h"
#include "files.h"

#include <math.h>
#include <string.h>

enum { MOST_BLOCKED_VALUES = 256 };

typedef struct value_list {
    double values[MOST_BLOCKED_VALUES];
    size_t count;
} value_list;

/* Adds the flag's numbers that are below `limit`. */
static void add_values(const arguments *args, const char *name, double limit, value_list *list) {
    size_t cursor = 0;
    for (const char *text; (text = flag_next(args, name, &cursor));) {
        for (const char *at = text;; at++) {
            at += strspn(at, " ");
            size_t size = strcspn(at, ",");
            double value = 0;
            if (!tw_parse_number(at, size, &value)) {
                fail("%s needs numbers between commas, such as 0,255, not '%s'", name, text);
            }
            if (list->count == MOST_BLOCKED_VALUES) {
                fail("%s takes at most %d numbers", name, MOST_BLOCKED_VALUES);
            }
            if (!(value >= limit)) {
                list->values[list->count++] = value;
            }
            at += size;
            if (!*at) {
                break;
            }
        }
    }
}

static tw_read_options common_options(const arguments *args) {
    tw_read_options options = {.header = (tw_header)(flag_choice(args, "--header") + 1),
                               .decimal = (tw_decimal)(flag_choice(args, "--decimal") + 1),
                               .has_grid = flag_text(args, "--grid") != NULL,
                               .grid = (tw_grid)flag_enum(args, "--grid", TW_GRID_NAMES, 0)};
    const char *empty = flag_text(args, "--empty");
    options.has_empty = empty != NULL;
    options.empty = NAN;
    if (empty && strcmp(empty, "blocked") != 0 &&
        !tw_parse_number(empty, strlen(empty), &options.empty)) {
        fail("--empty needs a number or 'blocked', not '%s'", empty);
    }
    return options;
}

static tw_status read_document(map_job *job, const char *path, const tw_read_options *options,
                               tw_document *document, tw_error *error) {
    input file = read_input(job, path);
    tw_status status = files_read(job, &file, options, document, error);
    input_close(&file);
    return status;
}

static void add_layer(map_job *job, const char *name, const char *blocked_name, tw_values values) {
    const char *path = flag_text(job->args, name);
    if (!path) {
        if (flag_text(job->args, blocked_name)) {
            fail("%s needs %s FILE", blocked_name, name);
        }
        return;
    }
    /* The 1 that marks the map's walls is a fine height, but a -9999 is one nowhere. */
    value_list blocked = {.count = 0};
    add_values(job->args, "--blocked", values == TW_VALUES_COST ? 1e-300 : 0, &blocked);
    add_values(job->args, blocked_name, NAN, &blocked);
    tw_read_options options = common_options(job->args);
    options.values = values;
    options.blocked = blocked.values;
    options.blocked_count = blocked.count;
    tw_document layer = {0};
    tw_error error;
    tw_status status = read_document(job, path, &options, &layer, &error);
    const char *advice = status < 0 ? strstr(error.message, "--blocked") : NULL;
    if (advice) {
        fail("%s: %.*s%s%s", path, (int)(advice - error.message), error.message, blocked_name,
             advice + strlen("--blocked"));
    }
    require(status, path, &error);
    require(tw_document_merge(&job->document, &layer, &error), path, &error);
}

void load_document(map_job *job) {
    const arguments *args = job->args;
    value_list blocked = {.count = 0};
    add_values(args, "--blocked", NAN, &blocked);
    tw_read_options options = common_options(args);
    options.blocked = blocked.values;
    options.blocked_count = blocked.count;
    options.values = (tw_values)(flag_choice(args, "--values") + 1);
    bool climbs = flag_text(args, "--climb") && job->rule_options.climb != TW_CLIMB_NONE;
    if (options.values == TW_VALUES_UNSTATED && climbs && !flag_text(args, "--heights")) {
        options.values = TW_VALUES_HEIGHT;
    }
    tw_error error;
    require(read_document(job, args->files[0], &options, &job->document, &error), job->map_name,
            &error);
    add_layer(job, "--heights", "--heights-blocked", TW_VALUES_HEIGHT);
    add_layer(job, "--costs", "--costs-blocked", TW_VALUES_COST);
}
