#include "answer.h"

#include "files.h"
#include "tiles.h"

#include <math.h>

enum { ROW_CHUNK = 1024 };

bool has_ending(const map_job *job, const char *ending) {
    return strcmp(job->ending, ending) == 0;
}

bool wants_picture(const map_job *job) {
    return has_ending(job, ".png") || has_ending(job, ".svg") || has_ending(job, ".txt");
}

static bool files_write_it(const map_job *job) {
    return (job->args->command & (PATH | CHECK | FIELD)) && !wants_picture(job) &&
           files_can_write(job, job->ending);
}

void require_ending(const map_job *job, const char *endings) {
    const char *out = flag_text(job->args, "--out");
    size_t size = strlen(job->ending);
    if (!out || files_write_it(job)) {
        return;
    }
    for (const char *at = endings; size > 1 && (at = strstr(at, job->ending)); at++) {
        if (at[size] == ' ' || at[size] == 0) {
            return;
        }
    }
    fail("%s: --out chooses the format by the file's ending; use one of %s", out, endings);
}

static bool is_walking_time(const map_job *job) {
    tw_climb climb = job->rule_options.climb;
    return climb == TW_CLIMB_TOBLER || climb == TW_CLIMB_LANGMUIR;
}

tw_scene plain_scene(const map_job *job) {
    bool measured = job->document.georeference.present || job->rule_options.cell_size > 0;
    return (tw_scene){
        .map = job->map,
        .rules = job->rules,
        .title = job->map_name,
        .numbers = flag_text(job->args, "--numbers") != NULL,
        .hill_shading = measured && tw_map_describe(job->map).has_heights,
        .max_side = (int32_t)flag_whole(job->args, "--picture-size", 0, 16, TW_MAX_PICTURE_SIDE)};
}

printer *open_standard_output(void) {
    return printer_open(stdout, "standard output");
}

static void write_picture(const map_job *job, const tw_scene *scene, printer *p,
                          const output *out) {
    tw_picture picture;
    tw_error error;
    if (has_ending(job, ".png")) {
        require(tw_draw_pixels(scene, &picture, &error), out->name, &error);
        files_write_png(&picture, out);
    } else {
        tw_status status = has_ending(job, ".svg")
                               ? tw_draw_svg(scene, &picture, &error)
                               : tw_draw_text(scene, (tw_terminal){0}, &picture, &error);
        require(status, out->name, &error);
        print_bytes(p, picture.bytes, picture.size);
    }
    tw_picture_release(&picture);
}

void write_answer(map_job *job, const answer *given) {
    output out = output_open(flag_text(job->args, "--out"));
    printer *p = printer_open(out.stream, out.name);
    if (wants_picture(job)) {
        write_picture(job, given->scene, p, &out);
    } else if (files_write_it(job)) {
        given->write_other(job, given->result, &out);
    } else {
        (has_ending(job, ".csv") ? given->csv : given->json)(p, job, given->result);
    }
    printer_close(p);
    output_commit(&out);
    progress_end(&job->progress);
}

static void draw_in_terminal(printer *p, const map_job *job, const tw_scene *scene) {
    tw_picture picture;
    tw_error error;
    tw_status status = tw_draw_text(scene, describe_terminal(), &picture, &error);
    if (status == TW_ERROR_TOO_LARGE) {
        print_format(p, "Not drawn: %s. Try --out picture.png\n", error.message);
        return;
    }
    require(status, job->map_name, &error);
    print_char(p, '\n');
    print_bytes(p, picture.bytes, picture.size);
    tw_picture_release(&picture);
}

void describe_out(printer *p, const map_job *job, const char *before) {
    const char *out = flag_text(job->args, "--out");
    print_text(p, before);
    print_safely(p, out, strlen(out));
    print_char(p, '\n');
}

void deliver(map_job *job, const answer *given) {
    const char *out = flag_text(job->args, "--out");
    /* An answer with no route leaves a route's file as it was. */
    bool writes = out && (given->csv || wants_picture(job) || has_ending(job, ".json"));
    if (writes) {
        write_answer(job, given);
    }
    printer *p = open_standard_output();
    if (flag_text(job->args, "--json")) {
        given->json(p, job, given->result);
    } else {
        describe_map(p, job);
        given->describe(p, job, given->result);
        if (out) {
            describe_out(p, job, writes ? "Wrote " : "There is nothing to write to ");
        } else if (given->scene && !given->no_drawing) {
            draw_in_terminal(p, job, given->scene);
        }
    }
    printer_close(p);
}

void describe_map(printer *p, const map_job *job) {
    const tw_document *document = &job->document;
    print_safely(p, job->map_name, strlen(job->map_name));
    print_format(p, ": %s, %d x %d, %s", document->format, document->frame.width,
                 document->frame.height, tw_name(TW_GRID_NAMES, (int)document->grid));
    if (document->frame.origin.x || document->frame.origin.y) {
        print_format(p, ", from %d,%d", document->frame.origin.x, document->frame.origin.y);
    }
    print_char(p, '\n');
    for (const char *note = document->notes; *note;) {
        size_t size = strcspn(note, "\n");
        print_text(p, "  ");
        print_safely(p, note, size);
        print_char(p, '\n');
        note += size + (note[size] != 0);
    }
}

void describe_seconds(printer *p, double seconds) {
    long long whole = llround(seconds);
    print_format(p, "%.1f s (%lld:%02lld:%02lld)", seconds, whole / 3600, whole / 60 % 60,
                 whole % 60);
}

void describe_cost(printer *p, const map_job *job, double cost) {
    if (is_walking_time(job) && cost < 1e12) {
        describe_seconds(p, cost);
    } else {
        print_format(p, cost == floor(cost) && cost < 1e18 ? "%.0f" : "%.8g", cost);
    }
}

int exit_status(tw_status status) {
    return status == TW_FOUND || status == TW_CLOSEST ? EXIT_ANSWERED : EXIT_NO_ANSWER;
}

void print_json_tiles(printer *p, const map_job *job, tw_tiles tiles) {
    print_char(p, '[');
    for (size_t i = 0; i < tiles.count; i++) {
        if (i > 0) {
            print_char(p, ',');
        }
        print_json_tile(p, name_of(job, tiles.tiles[i]));
    }
    print_char(p, ']');
}

void print_rows(printer *p, const map_job *job, row_reader *read, const void *source, bool json) {
    const tw_frame *frame = &job->document.frame;
    /* The row of a staggered frame is a diagonal of the map. */
    int32_t chunk = frame->stagger == TW_STAGGER_NONE ? ROW_CHUNK : 1;
    double values[ROW_CHUNK];
    for (int32_t y = 0; y < frame->height; y++) {
        if (json) {
            print_text(p, y ? ",[" : "[[");
        }
        for (int32_t x = 0; x < frame->width; x += chunk) {
            int32_t count = frame->width - x < chunk ? frame->width - x : chunk;
            tw_tile first = {0, 0};
            tw_frame_tile(frame, (tw_tile){frame->origin.x + x, frame->origin.y + y}, &first);
            read(job, source, first, (size_t)count, values);
            for (int32_t i = 0; i < count; i++) {
                if (x + i > 0) {
                    print_char(p, ',');
                }
                print_number(p, values[i], json ? "null" : "inf");
            }
        }
        print_char(p, json ? ']' : '\n');
    }
    if (json) {
        print_char(p, ']');
    }
}
