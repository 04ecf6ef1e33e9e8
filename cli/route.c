#include "route.h"

#include "files.h"
#include "tiles.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TILES_AT_EACH_END = 6 };

tw_query common_query(const map_job *job) {
    const arguments *args = job->args;
    tw_shape shape = args->command == PATH ? TW_SHAPE_STRAIGHT : TW_SHAPE_ANY;
    return (tw_query){.within = (int32_t)flag_whole(args, "--within", 0, 0, INT32_MAX),
                      .closest = flag_text(args, "--closest") != NULL,
                      .overlay = job->overlay,
                      .algorithm =
                          (tw_algorithm)flag_enum(args, "--algorithm", TW_ALGORITHM_NAMES, TW_AUTO),
                      .shape = (tw_shape)flag_enum(args, "--shape", TW_SHAPE_NAMES, (int)shape),
                      .prepared = job->prepared,
                      .max_work = flag_whole(args, "--max-work", 0, 1, INT64_MAX)};
}

void require_ends(const arguments *args) {
    if (!flag_text(args, "--from") || !flag_text(args, "--to")) {
        fail("give a start and a goal: --from X,Y --to X,Y");
    }
}

tw_query single_query(const map_job *job) {
    tw_query query = common_query(job);
    tw_tiles starts = flag_tiles(job, "--from");
    query.start = starts.tiles[0];
    release_tiles(starts);
    query.via = flag_tiles(job, "--via");
    tw_tiles goals = flag_tiles(job, "--to");
    query.goal = goals.tiles[0];
    if (goals.count > 1) {
        query.goals = goals;
    } else {
        release_tiles(goals);
    }
    return query;
}

void release_query(const tw_query *query) {
    release_tiles(query->via);
    release_tiles(query->goals);
}

static tw_tiles tiles_of(const tw_path *path) {
    return (tw_tiles){path->tiles, path->count};
}

static bool same_tile(tw_tile a, tw_tile b) {
    return a.x == b.x && a.y == b.y;
}

/* Leg by leg, so that no straight line skips a tile that must be visited. */
static tw_tiles find_waypoints(const map_job *job, const tw_path *path, tw_tiles via) {
    tw_tile *waypoints = allocate(path->count, sizeof *waypoints);
    size_t count = 1;
    waypoints[0] = path->tiles[0];
    for (size_t leg = 0, first = 0; leg <= via.count; leg++) {
        size_t last = first;
        while (last + 1 < path->count &&
               !(leg < via.count && same_tile(path->tiles[last], via.tiles[leg]))) {
            last++;
        }
        size_t added = 0;
        tw_error error;
        tw_tiles part = {path->tiles + first, last - first + 1};
        require(tw_sight_waypoints(job->searcher, job->rules, &job->overlay, part,
                                   waypoints + count - 1, &added, &error),
                job->map_name, &error);
        count += added ? added - 1 : 0;
        first = last;
    }
    return (tw_tiles){waypoints, count};
}

route make_route(const map_job *job, tw_path path, const tw_tiles *via) {
    route r = {.path = path};
    if (path.count == 0) {
        return r;
    }
    bool to_file = job->args->command != BATCH && job->ending[0] && !wants_picture(job);
    if (to_file || flag_text(job->args, "--running")) {
        r.running = allocate(path.count, sizeof *r.running);
        double cost = 0;
        tw_error error;
        /* Other units change no step's cost. */
        require(tw_price_path(job->searcher, job->rules, NULL, tiles_of(&path), &cost, r.running,
                              &error),
                job->map_name, &error);
    }
    if (flag_text(job->args, "--waypoints")) {
        r.waypoints = find_waypoints(job, &path, via ? *via : (tw_tiles){0});
    }
    return r;
}

void release_route(const route *r) {
    free(r->running);
    release_tiles(r->waypoints);
}

static size_t find_facts(const map_job *job, const tw_path *path, fact *facts) {
    return path->count ? files_route_facts(job, path, facts) : 0;
}

void print_json_route(printer *p, const map_job *job, const route *r) {
    print_text(p, "{\"status\":\"");
    print_text(p, tw_name(TW_STATUS_NAMES, r->path.status));
    print_text(p, "\",\"cost\":");
    print_number(p, r->path.cost, "null");
    print_text(p, ",\"path\":");
    print_json_tiles(p, job, tiles_of(&r->path));
}

void print_json_extras(printer *p, const map_job *job, const route *r) {
    if (flag_text(job->args, "--running")) {
        print_text(p, ",\"running\":[");
        for (size_t i = 0; i < r->path.count; i++) {
            print_text(p, i ? "," : "");
            print_number(p, r->running[i], "null");
        }
        print_char(p, ']');
    }
    if (flag_text(job->args, "--waypoints")) {
        print_text(p, ",\"waypoints\":");
        print_json_tiles(p, job, r->waypoints);
    }
    fact facts[MAX_FACTS];
    for (size_t i = 0, count = find_facts(job, &r->path, facts); i < count; i++) {
        print_format(p, ",\"%s\":", facts[i].key);
        print_number(p, facts[i].value, "null");
    }
}

void print_json_search(printer *p, const map_job *job, const tw_query *query, const tw_path *path) {
    print_text(p, ",\"algorithm\":\"");
    print_text(p, tw_name(TW_ALGORITHM_NAMES, (int)path->algorithm));
    print_text(p, "\",\"expanded\":");
    print_whole(p, (int64_t)path->expanded);
    /* Only there, so that other answers are the same bytes on any number of threads. */
    if (query->algorithm == TW_PARALLEL) {
        print_text(p, ",\"threads\":");
        print_whole(p, path->threads);
    }
    if (job->prepared) {
        print_text(p, path->prepared ? ",\"prepared\":true" : ",\"prepared\":false");
    }
}

void describe_status(printer *p, const map_job *job, const tw_path *path) {
    static const char *const reasons[] = {[TW_NO_PATH] = "the goal cannot be reached",
                                          [TW_START_BLOCKED] = "the unit cannot stand on the start",
                                          [TW_GOAL_BLOCKED] = "the unit cannot stand on the goal",
                                          [TW_LIMIT] = "the search reached --max-work"};
    print_text(p, tw_name(TW_STATUS_NAMES, path->status));
    print_text(p, ": ");
    if (exit_status(path->status) != EXIT_ANSWERED) {
        print_text(p, reasons[path->status]);
        return;
    }
    print_text(p, "cost ");
    describe_cost(p, job, path->cost);
    print_format(p, " in %zu step%s", path->count - 1, path->count == 2 ? "" : "s");
}

void describe_tiles(printer *p, const map_job *job, const char *label, tw_tiles tiles, bool all) {
    print_text(p, label);
    for (size_t i = 0; i < tiles.count; i++) {
        if (!all && i == TILES_AT_EACH_END && tiles.count > 2 * TILES_AT_EACH_END + 1) {
            print_text(p, " ...");
            i = tiles.count - TILES_AT_EACH_END;
        }
        tw_tile name = name_of(job, tiles.tiles[i]);
        print_format(p, " %d,%d", name.x, name.y);
    }
    print_char(p, '\n');
}

void describe_route(printer *p, const map_job *job, const route *r) {
    if (r->path.count == 0) {
        return;
    }
    bool running = flag_text(job->args, "--running") != NULL;
    if (running || job->args->command != BATCH) {
        describe_tiles(p, job, "  Path:", tiles_of(&r->path), running);
    }
    if (running) {
        print_text(p, "  Cost so far:");
        for (size_t i = 0; i < r->path.count; i++) {
            print_format(p, " %.8g", r->running[i]);
        }
        print_char(p, '\n');
    }
    if (r->waypoints.count > 0) {
        describe_tiles(p, job, "  Waypoints:", r->waypoints, true);
    }
    fact facts[MAX_FACTS];
    for (size_t i = 0, count = find_facts(job, &r->path, facts); i < count; i++) {
        print_format(p, "  %s: ", facts[i].label);
        if (strcmp(facts[i].unit, "s") == 0) {
            describe_seconds(p, facts[i].value);
        } else {
            print_format(p, "%.1f %s", facts[i].value, facts[i].unit);
        }
        print_char(p, '\n');
    }
}

static void print_csv_route(printer *p, map_job *job, const void *result) {
    const route *r = result;
    print_text(p, "x,y,cost\n");
    for (size_t i = 0; i < r->path.count; i++) {
        tw_tile name = name_of(job, r->path.tiles[i]);
        print_whole(p, name.x);
        print_char(p, ',');
        print_whole(p, name.y);
        print_char(p, ',');
        print_number(p, r->running[i], "");
        print_char(p, '\n');
    }
}

static void write_other_route(map_job *job, const void *result, const output *out) {
    const route *r = result;
    files_write_route(job, job->ending, &r->path, r->running, out);
}

answer route_answer(const void *result, tw_scene *scene) {
    const route *r = result;
    scene->path = r->waypoints.count ? r->waypoints : tiles_of(&r->path);
    return (answer){.result = result,
                    .csv = r->path.count ? print_csv_route : NULL,
                    .write_other = write_other_route,
                    .scene = scene};
}
