/* Decides what a map's numbers mean: costs, heights or walls. */
#include "formats.h"

#include <float.h>
#include <math.h>

enum { CHUNK = 512 };

typedef struct survey {
    size_t open; /* tiles */
    double least, most;
    size_t least_at;
} survey;

#define FOR_EACH_TYPE(X)                                                                           \
    X(TW_U8, uint8_t)                                                                              \
    X(TW_I16, int16_t)                                                                             \
    X(TW_U16, uint16_t)                                                                            \
    X(TW_I32, int32_t)                                                                             \
    X(TW_I64, int64_t)                                                                             \
    X(TW_F32, float)                                                                               \
    X(TW_F64, double)

static void widen(tw_array numbers, size_t first, size_t count, double *values) {
    switch (numbers.type) {
#define WIDEN(name, type)                                                                          \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            values[i] = (double)((const type *)numbers.data)[first + i];                           \
        }                                                                                          \
        break;
        FOR_EACH_TYPE(WIDEN)
#undef WIDEN
    }
}

/* A map checks the numbers under its walls too, and a no-data value would fail. */
static void clear_walls(tw_array numbers, const uint8_t *blocked, size_t count) {
    switch (numbers.type) {
#define CLEAR(name, type)                                                                          \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            ((type *)numbers.data)[i] = blocked[i] ? (type)1 : ((const type *)numbers.data)[i];    \
        }                                                                                          \
        break;
        FOR_EACH_TYPE(CLEAR)
#undef CLEAR
    }
}

static void hide_blocked_values(const tw_read_options *options, tw_type type, size_t count,
                                double *values) {
    for (size_t b = 0; b < options->blocked_count; b++) {
        double wall = options->blocked[b];
        /* In a raster of floats, 0.1 is the float nearest to it. */
        double stored = type == TW_F32 && fabs(wall) <= FLT_MAX ? (double)(float)wall : wall;
        for (size_t i = 0; i < count; i++) {
            values[i] = values[i] == stored ? (double)NAN : values[i];
        }
    }
}

/* Marks the blocked tiles, and finds the range of the others. */
static tw_status mark_blocked(tw_document *document, tw_array numbers,
                              const tw_read_options *options, survey *result, tw_error *error) {
    size_t tiles = tw_document_tiles(document);
    uint8_t *blocked = (uint8_t *)document->map.blocked.data;
    survey found = {0, INFINITY, -INFINITY, 0};
    for (size_t first = 0; first < tiles; first += CHUNK) {
        size_t count = tiles - first < CHUNK ? tiles - first : CHUNK;
        double values[CHUNK];
        widen(numbers, first, count, values);
        hide_blocked_values(options, numbers.type, count, values);
        for (size_t i = 0; i < count; i++) {
            if (!isfinite(values[i])) {
                blocked = blocked ? blocked : tw_document_allocate(document, tiles, 1, error);
                if (!blocked) {
                    return TW_ERROR_MEMORY;
                }
                blocked[first + i] = 1;
            } else if (!blocked || !blocked[first + i]) {
                found.open++;
                found.most = values[i] > found.most ? values[i] : found.most;
                if (values[i] < found.least) {
                    found.least = values[i];
                    found.least_at = first + i;
                }
            }
        }
        document->map.blocked = (tw_array){blocked, TW_U8};
    }
    *result = found;
    return TW_OK;
}

static tw_status check_meaning(const tw_document *document, const tw_read_options *options,
                               survey found, tw_error *error) {
    if (options->values == TW_VALUES_COST && found.least <= 0) {
        size_t width = (size_t)document->map.width;
        tw_tile tile = {(int32_t)(found.least_at % width), (int32_t)(found.least_at / width)};
        tile = tw_frame_name(&document->frame, tile);
        return tw_fail(error, TW_ERROR_FORMAT,
                       "tile %d,%d costs %.15g, but a cost must be above 0; if that value marks "
                       "blocked tiles, add --blocked %.15g",
                       tile.x, tile.y, found.least, found.least);
    }
    bool only_walls = options->blocked_count > 0 && found.least >= found.most;
    if (options->values == TW_VALUES_UNSTATED && found.open > 0 && !only_walls) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the numbers (%g to %g) could be heights or costs: add --values height or "
                       "--values cost, or --blocked V if they only mark walls",
                       found.least, found.most);
    }
    return TW_OK;
}

tw_status tw_document_interpret(tw_document *document, tw_array numbers,
                                const tw_read_options *options, tw_error *error) {
    const tw_read_options defaults = {0};
    options = options ? options : &defaults;
    survey found;
    tw_status status = mark_blocked(document, numbers, options, &found, error);
    if (status == TW_OK) {
        status = check_meaning(document, options, found, error);
    }
    if (status != TW_OK) {
        tw_document_discard(document, numbers.data);
    } else if (options->values == TW_VALUES_UNSTATED || found.open == 0) {
        tw_document_discard(document, numbers.data);
        tw_document_note(document, "The numbers only mark walls; every open tile costs 1.");
    } else {
        bool costs = options->values == TW_VALUES_COST;
        if (document->map.blocked.data) {
            clear_walls(numbers, document->map.blocked.data, tw_document_tiles(document));
        }
        *(costs ? &document->map.costs : &document->map.heights) = numbers;
        tw_document_note(document, "The numbers are %s, from %g to %g.",
                         costs ? "costs" : "heights", found.least, found.most);
    }
    return status;
}
