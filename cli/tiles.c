#include "tiles.h"

#include "fail.h"
#include "files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void refuse_off_map(const map_job *job, const char *file, const char *place,
                                     tw_tile name) {
    const tw_frame *frame = &job->document.frame;
    fail("%s: %s %d,%d is off the map, whose tiles run from %d,%d to %d,%d (column,row)", file,
         place, name.x, name.y, frame->origin.x, frame->origin.y,
         frame->origin.x + frame->width - 1, frame->origin.y + frame->height - 1);
}

tw_tile locate(const map_job *job, tw_tile name, const char *file, size_t line) {
    tw_tile tile;
    if (!tw_frame_tile(&job->document.frame, name, &tile)) {
        char place[48] = "tile";
        if (line) {
            snprintf(place, sizeof place, "line %zu: tile", line);
        }
        refuse_off_map(job, file, place, name);
    }
    return tile;
}

/* Reads a whole number and what must follow it. NULL, in or out, means that the text is wrong. */
static const char *read_coordinate(const char *text, char follower, int32_t *value) {
    if (!text) {
        return NULL;
    }
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    *value = (int32_t)number;
    return end > text && number == *value && *end == follower ? end + (follower != 0) : NULL;
}

static const char *read_name(const char *text, char follower, tw_tile *name) {
    return read_coordinate(read_coordinate(text, ',', &name->x), follower, &name->y);
}

static tw_tile locate_for_flag(const map_job *job, const char *flag_name, tw_tile name) {
    tw_tile tile;
    if (!tw_frame_tile(&job->document.frame, name, &tile)) {
        refuse_off_map(job, job->map_name, flag_name, name);
    }
    return tile;
}

tw_tiles flag_tiles(const map_job *job, const char *name) {
    size_t count = flag_count(job->args, name);
    tw_tile *tiles = allocate(count, sizeof *tiles);
    for (size_t i = 0, cursor = 0; i < count; i++) {
        const char *text = flag_next(job->args, name, &cursor);
        if (!files_locate(job, name, text, &tiles[i]) && !read_name(text, 0, &tiles[i])) {
            fail("%s needs a tile as X,Y, two whole numbers such as 3,0, not '%s'", name, text);
        }
        tiles[i] = locate_for_flag(job, name, tiles[i]);
    }
    return (tw_tiles){tiles, count};
}

void release_tiles(tw_tiles tiles) {
    free((void *)tiles.tiles);
}

typedef struct connection_kind {
    const char *flag_name;
    tw_status (*set)(tw_map *map, tw_connection connection, bool both_ways, tw_error *error);
    bool priced, both_ways;
} connection_kind;

static tw_connection read_connection(const map_job *job, const connection_kind *kind,
                                     const char *text) {
    tw_connection connection = {.cost = INFINITY};
    const char *rest = read_name(text, ':', &connection.from);
    rest = read_name(rest, kind->priced ? '=' : 0, &connection.to);
    if (!rest || (kind->priced && !(tw_parse_number(rest, strlen(rest), &connection.cost) &&
                                    isfinite(connection.cost)))) {
        fail("%s needs two tiles%s, not '%s'", kind->flag_name,
             kind->priced ? " and a cost, such as 3,0:4,0=2" : ", such as 3,0:4,0", text);
    }
    connection.from = locate_for_flag(job, kind->flag_name, connection.from);
    connection.to = locate_for_flag(job, kind->flag_name, connection.to);
    return connection;
}

void add_connections(const map_job *job) {
    /* Walls come after edges, so that a river never opens one. */
    const connection_kind kinds[] = {{"--edge", tw_map_set_edge, true, true},
                                     {"--ledge", tw_map_set_edge, false, false},
                                     {"--wall", tw_map_set_edge, false, true},
                                     {"--link", tw_map_set_link, true, true},
                                     {"--one-way-link", tw_map_set_link, true, false}};
    for (const connection_kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        size_t cursor = 0;
        for (const char *text; (text = flag_next(job->args, kind->flag_name, &cursor));) {
            tw_connection connection = read_connection(job, kind, text);
            if (!kind->priced && !kind->both_ways) { /* a ledge is a wall on the way back */
                connection = (tw_connection){connection.to, connection.from, connection.cost};
            }
            tw_error error;
            if (kind->set(job->map, connection, kind->both_ways, &error) < 0) {
                fail("%s: %s %s: %s", job->map_name, kind->flag_name, text, error.message);
            }
        }
    }
}
