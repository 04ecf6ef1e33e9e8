#include "draw/view.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A larger cell is judged by a patch of this side, which bounds the work for any map. */
#define MAX_PATCH 4
/* Stands for the field where a map's layer is expected. */
#define FIELD_LAYER (-1)

static tw_status check_tiles(tw_map_info map, tw_tiles list, const char *name, tw_error *error) {
    if (list.count && !list.tiles)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the scene's %s has a count but no tiles", name);
    for (size_t i = 0; i < list.count; i++) {
        tw_tile tile = list.tiles[i];
        if (tile.x < 0 || tile.y < 0 || tile.x >= map.width || tile.y >= map.height)
            return tw_fail(error, TW_ERROR_OFF_MAP, "the %s leaves the map at " TW_TILE_FORMAT,
                           name, TW_TILE_ARGUMENTS(tile));
    }
    return TW_OK;
}

tw_status tw_draw_begin(const tw_scene *scene, tw_picture *picture, tw_error *error) {
    if (picture)
        *picture = (tw_picture){0};
    if (!picture || !scene || !scene->map)
        return tw_fail(error, TW_ERROR_ARGUMENT, "drawing needs a scene with a map, and a picture");
    if (scene->max_side && (scene->max_side < 16 || scene->max_side > TW_MAX_PICTURE_SIDE))
        return tw_fail(error, TW_ERROR_ARGUMENT, "a picture's side must be 16 to %d pixels, not %d",
                       TW_MAX_PICTURE_SIDE, scene->max_side);
    tw_map_info map = tw_map_describe(scene->map);
    tw_status status = check_tiles(map, scene->path, "path", error);
    if (status == TW_OK)
        status = check_tiles(map, scene->starts, "list of starts", error);
    if (status == TW_OK)
        status = check_tiles(map, scene->goals, "list of goals", error);
    return status;
}

void tw_picture_release(tw_picture *picture) {
    if (!picture)
        return;
    tw_free(&picture->allocator, picture->bytes);
    *picture = (tw_picture){0};
}

typedef struct sampler {
    tw_view *view;
    int32_t patch;
    double *line; /* `patch` values for each column of cells */
    tw_error *error;
} sampler;

/* Reads the patches of one row of tiles. The last patch is padded with its last tile. */
static tw_status read_line(const sampler *from, int layer, int32_t y) {
    const tw_view *view = from->view;
    int32_t run = view->stride == from->patch ? view->columns * from->patch : from->patch;
    int32_t gap = run / from->patch * view->stride;
    double *values = from->line;
    for (int32_t x = 0; x < view->map.width; x += gap, values += run) {
        size_t count = (size_t)(view->map.width - x < run ? view->map.width - x : run);
        tw_tile first = {x, y};
        tw_status status =
            layer == FIELD_LAYER
                ? tw_field_read(view->scene->field, first, count, values, NULL, from->error)
                : tw_map_read(view->scene->map, (tw_layer)layer, first, count, values, from->error);
        if (status < 0)
            return status;
        for (size_t i = count; i < (size_t)run; i++)
            values[i] = values[count - 1];
    }
    return TW_OK;
}

static int32_t patch_row(const tw_view *view, int32_t row, int32_t offset) {
    int32_t y = row * view->stride + offset;
    return y < view->map.height ? y : view->map.height - 1;
}

static tw_status sample_walls(const sampler *from) {
    tw_view *view = from->view;
    int32_t patch = from->patch;
    uint8_t shares[MAX_PATCH * MAX_PATCH + 1];
    for (int32_t count = 0; count <= patch * patch; count++)
        shares[count] = (uint8_t)(count * WHOLE_WALL / (patch * patch));
    memset(view->walls, 0, view_cell_count(view));
    for (int32_t row = 0; row < view->rows; row++) {
        uint8_t *walls = view->walls + (size_t)row * (size_t)view->columns;
        for (int32_t offset = 0; offset < patch; offset++) {
            tw_status status = read_line(from, TW_LAYER_BLOCKED, patch_row(view, row, offset));
            if (status < 0)
                return status;
            for (int32_t i = 0; i < patch; i++)
                for (int32_t column = 0; column < view->columns; column++)
                    walls[column] += from->line[column * patch + i] != 0;
        }
        for (int32_t column = 0; column < view->columns; column++)
            walls[column] = shares[walls[column]];
    }
    return TW_OK;
}

static void find_extremes(const tw_view *view, tw_cell_layer *layer) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t cell = 0; cell < view_cell_count(view); cell++) {
        double value = layer->values[cell];
        if (view->walls[cell] == WHOLE_WALL || value == INFINITY)
            continue;
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    layer->low = low;
    layer->high = high;
}

/* A cell takes its first tile's value. In a field it takes its patch's least, since that tile may
 * be out of reach. */
static tw_status sample_layer(const sampler *from, int layer, tw_cell_layer *into) {
    const tw_view *view = from->view;
    into->values = tw_alloc(&view->scene->allocator, view_cell_count(view), sizeof(double));
    if (!into->values)
        return tw_explain(from->error, TW_ERROR_MEMORY);
    int32_t side = layer == FIELD_LAYER ? from->patch : 1;
    for (int32_t row = 0; row < view->rows; row++) {
        double *values = into->values + (size_t)row * (size_t)view->columns;
        for (int32_t column = 0; column < view->columns; column++)
            values[column] = INFINITY;
        for (int32_t offset = 0; offset < side; offset++) {
            tw_status status = read_line(from, layer, patch_row(view, row, offset));
            if (status < 0)
                return status;
            for (int32_t i = 0; i < side; i++)
                for (int32_t column = 0; column < view->columns; column++) {
                    double value = from->line[column * from->patch + i];
                    values[column] = value < values[column] ? value : values[column];
                }
        }
    }
    find_extremes(view, into);
    return TW_OK;
}

static tw_status sample_layers(const sampler *from) {
    tw_view *view = from->view;
    tw_status status = sample_walls(from);
    if (status == TW_OK && view->map.has_heights)
        status = sample_layer(from, TW_LAYER_HEIGHT, &view->heights);
    if (status == TW_OK && view->map.has_costs)
        status = sample_layer(from, TW_LAYER_COST, &view->costs);
    if (status == TW_OK && view->map.has_terrain)
        status = sample_layer(from, TW_LAYER_TERRAIN, &view->terrain);
    if (status == TW_OK && view->scene->field)
        status = sample_layer(from, FIELD_LAYER, &view->field);
    return status;
}

tw_status tw_view_create(const tw_scene *scene, int32_t stride, tw_view *view, tw_error *error) {
    *view = (tw_view){.scene = scene, .map = tw_map_describe(scene->map), .stride = stride};
    view->columns = cells_along(view->map.width, stride);
    view->rows = cells_along(view->map.height, stride);
    view->walls = tw_alloc(&scene->allocator, view_cell_count(view), 1);
    view->colours = tw_alloc(&scene->allocator, view_cell_count(view), sizeof(tw_colour));
    sampler from = {view, stride < MAX_PATCH ? stride : MAX_PATCH, NULL, error};
    from.line =
        tw_alloc(&scene->allocator, (size_t)view->columns * (size_t)from.patch, sizeof(double));
    tw_status status = view->walls && view->colours && from.line
                           ? sample_layers(&from)
                           : tw_explain(error, TW_ERROR_MEMORY);
    tw_free(&scene->allocator, from.line);
    if (status == TW_OK)
        tw_view_shade(view);
    return status;
}

void tw_view_release(tw_view *view) {
    void *blocks[] = {view->walls,        view->colours,        view->heights.values,
                      view->costs.values, view->terrain.values, view->field.values};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tw_free(&view->scene->allocator, blocks[i]);
    *view = (tw_view){.scene = view->scene};
}

void tw_view_label(const tw_view *view, size_t cell, char label[LABEL_SIZE]) {
    const double *values = view->field.values     ? view->field.values
                           : view->heights.values ? view->heights.values
                                                  : view->costs.values;
    label[0] = '\0';
    if (!values || view->walls[cell] || values[cell] == INFINITY)
        return;
    double size = fabs(values[cell]);
    const char *sign = values[cell] < 0 ? "-" : "";
    /* Only whole numbers go through printf, whose decimal point follows the locale. */
    char text[32];
    if (size >= 9999.5 || (size > 0 && size < 0.095)) {
        int exponent = (int)floor(log10(size / 0.95));
        snprintf(text, sizeof text, "%s%de%d", sign, (int)lround(size / pow(10, exponent)),
                 exponent);
    } else if (size >= 99.95 || size == floor(size)) {
        snprintf(text, sizeof text, "%s%d", sign, (int)lround(size));
    } else {
        int tenths = (int)lround(size * 10);
        snprintf(text, sizeof text, "%s%d.%d", sign, tenths / 10, tenths % 10);
    }
    size_t size_with_end = strlen(text) + 1;
    if (size_with_end <= 6)
        memcpy(label, text, size_with_end);
}

uint8_t tw_view_arrows(const tw_view *view, tw_tile tile) {
    uint8_t moves = 0;
    if (view->scene->field && view->scene->arrows)
        (void)tw_field_read(view->scene->field, tile, 1, NULL, &moves, NULL);
    return moves;
}
