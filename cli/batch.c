/* tileway batch */
#include "commands.h"
#include "route.h"
#include "tiles.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Queries are answered in rounds, so that memory does not grow with their number. */
    FEWEST_A_THREAD = 16,
    MOST_A_THREAD = 256,
    SHORTEST_ROUND_US = 100,
    /* Tables for the whole map pay from about this many queries, and one per so many tiles. */
    FEWEST_TO_WARM = 16,
    TILES_PER_WARM_QUERY = 1 << 16,
    TILES_PER_WARM_EXPANSION = 8
};

typedef struct batch {
    map_job job;
    const char *name; /* of the file of queries */
    tw_query_list list;
    tw_query common;
    bool checks_lengths;
    /* Tables built on the way change how many tiles later queries expand. So that no timing shows
     * in the answers, queries run in turn until there is nothing left to build. */
    bool settled;
    uint64_t expanded;      /* until then */
    printer *screen, *file; /* `file` is NULL without --out */
    size_t statuses[TW_LIMIT + 1], mismatches;
    tw_listed_query first_mismatch;
    double first_mismatch_cost;
} batch;

static void read_queries(batch *b) {
    map_job *job = &b->job;
    double start = now_us();
    input file = read_input(job, job->args->files[1]);
    b->name = file.name;
    tw_error error;
    require(tw_parse_queries(file.bytes, file.size, NULL, &b->list, &error), b->name, &error);
    input_close(&file);
    const tw_frame *frame = &job->document.frame;
    if (b->list.scenario && b->list.count > 0 &&
        (b->list.map_width != frame->width || b->list.map_height != frame->height)) {
        fail("%s: line %zu: the scenario is for a map of %d x %d, but %s is %d x %d", b->name,
             b->list.queries[0].line, b->list.map_width, b->list.map_height, job->map_name,
             frame->width, frame->height);
    }
    for (tw_listed_query *q = b->list.queries; b->list.count && q < b->list.queries + b->list.count;
         q++) {
        q->start = locate(job, q->start, b->name, q->line);
        q->goal = locate(job, q->goal, b->name, q->line);
    }
    job->read_us += now_us() - start;
}

/* A scenario's lengths are for eight neighbours, root two and no cut corners on plain ground. */
static bool has_scenario_rules(const batch *b) {
    const tw_rules_options *rules = &b->job.rule_options;
    const tw_query *query = &b->common;
    tw_map_info map = tw_map_describe(b->job.map);
    bool plain_map = map.grid == TW_SQUARE8 && map.wrap == TW_WRAP_NONE && !map.has_costs &&
                     !map.has_heights && !map.has_terrain && !map.cell_widths &&
                     !tw_map_edges(b->job.map, NULL, 0) && !tw_map_links(b->job.map, NULL, 0);
    bool plain_rules = rules->corners == TW_CORNERS_NEVER && rules->unit_size == 1 &&
                       (rules->diagonal == 0 || fabs(rules->diagonal - sqrt(2)) < 1e-7) &&
                       (rules->cell_size == 0 || rules->cell_size == 1) &&
                       rules->climb != TW_CLIMB_TOBLER && rules->climb != TW_CLIMB_LANGMUIR;
    bool plain_query = !query->within && !query->max_work && !query->overlay.blocked.count &&
                       !query->overlay.pass_only.count && !query->overlay.stops.count;
    return plain_map && plain_rules && plain_query;
}

static size_t tile_count(const batch *b) {
    return (size_t)b->job.document.map.width * (size_t)b->job.document.map.height;
}

/* Adds its time to `time_us`. */
static void warm(batch *b, double *time_us) {
    double start = now_us();
    tw_error error;
    require(tw_rules_warm(b->job.rules, b->common.algorithm, &error), b->job.map_name, &error);
    *time_us += now_us() - start;
    b->settled = true;
}

/* After a query that ran alone, decides whether the threads can share the rest. */
static void settle(batch *b, const tw_path *path, size_t left) {
    b->expanded += path->expanded;
    b->settled = path->prepared;
    if (!b->settled && left > 1 && b->expanded >= tile_count(b) / TILES_PER_WARM_EXPANSION) {
        warm(b, &b->job.search_us);
    }
}

static bool matches(const tw_listed_query *listed, const tw_path *path) {
    if (path->status != TW_FOUND) {
        /* Scenarios mark a pair with no path by a length that no path could have. */
        bool apart = listed->start.x != listed->goal.x || listed->start.y != listed->goal.y;
        return apart && (listed->length <= 0 || isinf(listed->length));
    }
    return isfinite(listed->length) && fabs(path->cost - listed->length) <= listed->tolerance;
}

static void print_json_line(printer *p, const batch *b, const route *r,
                            const tw_listed_query *mismatch) {
    print_json_route(p, &b->job, r);
    print_json_search(p, &b->job, &b->common, &r->path);
    print_json_extras(p, &b->job, r);
    if (mismatch) {
        print_text(p, ",\"listed\":");
        print_number(p, mismatch->length, "null");
    }
    print_text(p, "}\n");
}

static void print_pair(printer *p, tw_tile tile, const char *after) {
    print_whole(p, tile.x);
    print_char(p, ',');
    print_whole(p, tile.y);
    print_text(p, after);
}

static void print_csv_line(printer *p, const map_job *job, const tw_listed_query *listed,
                           const tw_path *path) {
    print_pair(p, name_of(job, listed->start), ",");
    print_pair(p, name_of(job, listed->goal), ",");
    print_text(p, tw_name(TW_STATUS_NAMES, path->status));
    print_char(p, ',');
    print_number(p, path->cost, "");
    print_char(p, ',');
    print_number(p, path->count ? (double)path->count - 1 : (double)NAN, "");
    print_char(p, '\n');
}

static void report(batch *b, const tw_listed_query *listed, const tw_path *path) {
    map_job *job = &b->job;
    b->statuses[path->status]++;
    const tw_listed_query *mismatch = b->checks_lengths && !matches(listed, path) ? listed : NULL;
    if (mismatch && b->mismatches++ == 0) {
        b->first_mismatch = *listed;
        b->first_mismatch_cost = path->cost;
    }
    route r = make_route(job, *path, NULL);
    if (b->file && has_ending(job, ".csv")) {
        print_csv_line(b->file, job, listed, path);
    } else if (b->file) {
        print_json_line(b->file, b, &r, mismatch);
    }
    if (flag_text(job->args, "--json")) {
        print_json_line(b->screen, b, &r, mismatch);
    } else if (!b->file) {
        print_pair(b->screen, name_of(job, listed->start), " to ");
        print_pair(b->screen, name_of(job, listed->goal), "  ");
        describe_status(b->screen, job, path);
        if (mismatch) {
            print_format(b->screen, ", but the scenario lists %.8g", listed->length);
        }
        print_char(b->screen, '\n');
        describe_route(b->screen, job, &r);
    }
    release_route(&r);
}

/* The next round's size, from the last one's time for a query. It changes no answer. Short rounds
 * keep their tiles in the cache; long ones spare the threads waking and waiting for each other. */
static size_t round_size(const batch *b, double query_us) {
    if (!b->settled || b->common.algorithm == TW_PARALLEL || b->job.threads == 1) {
        return 1;
    }
    double each = query_us > 0 ? fmax(SHORTEST_ROUND_US / query_us, query_us / 2) : 0;
    return (size_t)b->job.threads * (size_t)fmin(fmax(each, FEWEST_A_THREAD), MOST_A_THREAD);
}

/* Returns the mean time that a thread spent on a query. */
static double search_round(batch *b, const tw_query *queries, size_t count, tw_path *paths) {
    map_job *job = &b->job;
    tw_error error;
    double start = now_us();
    tw_status status =
        count == 1 ? tw_find_path(job->searcher, job->rules, queries, paths, &error)
                   : tw_find_paths(job->searcher, job->rules, queries, count, paths, &error);
    double time_us = now_us() - start;
    job->search_us += time_us;
    require(status, job->map_name, &error);
    return time_us * (count == 1 ? 1 : job->threads) / (double)count;
}

static void answer_all(batch *b) {
    progress *shown = &b->job.progress;
    size_t total = b->list.count;
    size_t most = (size_t)b->job.threads * MOST_A_THREAD;
    tw_query *queries = allocate(most, sizeof *queries);
    tw_path *paths = allocate(most, sizeof *paths);
    double query_us = 0;
    bool shares_terminal = is_terminal(stdout) && (!b->file || flag_text(b->job.args, "--json"));
    progress_start(shown, "Searching");
    for (size_t first = 0, count = 0; first < total; first += count) {
        count = round_size(b, query_us);
        count = total - first < count ? total - first : count;
        const tw_listed_query *listed = b->list.queries + first;
        for (size_t i = 0; i < count; i++) {
            queries[i] = b->common;
            queries[i].start = listed[i].start;
            queries[i].goal = listed[i].goal;
        }
        shown->base = (double)first / (double)total;
        shown->share = (double)count / (double)total;
        progress_update(shown, 0);
        query_us = search_round(b, queries, count, paths);
        if (shares_terminal) {
            progress_end(shown);
        }
        for (size_t i = 0; i < count; i++) {
            report(b, &listed[i], &paths[i]);
        }
        if (shares_terminal) {
            printer_flush(b->screen);
        }
        if (!b->settled) {
            settle(b, paths, total - first - 1);
        }
    }
    progress_end(shown);
    free(paths);
    free(queries);
}

static void summarise(const batch *b) {
    printer *p = b->screen;
    size_t count = b->list.count;
    print_format(p, "%zu quer%s", count, count == 1 ? "y" : "ies");
    const char *before = ": ";
    for (int status = TW_FOUND; status <= TW_LIMIT; status++) {
        if (b->statuses[status]) {
            print_format(p, "%s%zu %s", before, b->statuses[status],
                         tw_name(TW_STATUS_NAMES, status));
            before = ", ";
        }
    }
    print_char(p, '\n');
    if (b->checks_lengths) {
        print_format(p, "%zu of the %zu listed lengths match.\n", count - b->mismatches, count);
    } else if (b->list.scenario) {
        print_text(p, "The listed lengths were not checked: they are for other rules.\n");
    }
}

int run_batch(const arguments *args) {
    batch b = {0};
    job_open(&b.job, args);
    require_ending(&b.job, TABLE_ENDINGS);
    b.common = common_query(&b.job);
    read_queries(&b);
    b.checks_lengths = b.list.scenario && has_scenario_rules(&b);
    if (!b.job.prepared && b.list.count >= FEWEST_TO_WARM &&
        b.list.count >= tile_count(&b) / TILES_PER_WARM_QUERY) {
        warm(&b, &b.job.setup_us);
    }

    bool for_person = !flag_text(args, "--json");
    b.screen = open_standard_output();
    if (for_person) {
        describe_map(b.screen, &b.job);
    }
    output out = {0};
    if (flag_text(args, "--out")) {
        out = output_open(flag_text(args, "--out"));
        b.file = printer_open(out.stream, out.name);
        print_text(b.file, has_ending(&b.job, ".csv") ? "x0,y0,x1,y1,status,cost,steps\n" : "");
    }
    answer_all(&b);
    if (for_person) {
        summarise(&b);
    }
    if (b.file) {
        printer_close(b.file);
        output_commit(&out);
        if (for_person) {
            describe_out(b.screen, &b.job, "Wrote ");
        }
    }
    printer_close(b.screen);

    if (b.mismatches) {
        fprintf(stderr,
                "tileway: %s: line %zu lists the length %.10g, but the cheapest path costs %.10g; "
                "%zu of %zu lengths do not match\n",
                b.name, b.first_mismatch.line, b.first_mismatch.length, b.first_mismatch_cost,
                b.mismatches, b.list.count);
    }
    job_close(&b.job, b.list.count);
    tw_query_list_release(&b.list);
    return b.mismatches ? EXIT_NO_ANSWER : EXIT_ANSWERED;
}
