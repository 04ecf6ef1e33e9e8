#include "grid/layout.h"

#include "base/error.h"

int tw_direction_count(tw_grid grid) {
    return grid == TW_SQUARE4 ? 4 : grid == TW_SQUARE8 ? 8 : 6;
}

static bool is_transposed(tw_grid grid) {
    return grid == TW_HEX_ODD_Q || grid == TW_HEX_EVEN_Q;
}

static bool shifts_even(tw_grid grid) {
    return grid == TW_HEX_EVEN_R || grid == TW_HEX_EVEN_Q;
}

void tw_tile_centre(tw_grid grid, tw_tile tile, double *x, double *y) {
    *x = tile.x;
    *y = tile.y;
    if (tw_direction_count(grid) != 6)
        return;
    bool transposed = is_transposed(grid);
    bool odd = (transposed ? tile.x : tile.y) & 1;
    *(transposed ? y : x) += odd != shifts_even(grid) ? 0.5 : 0;
    *(transposed ? x : y) *= 0.8660254037844386;
}

static tw_status check_shape(const tw_map_options *options, tw_error *error) {
    if (!tw_name(TW_GRID_NAMES, (int)options->grid) || !tw_name(TW_WRAP_NAMES, (int)options->wrap))
        return tw_fail(error, TW_ERROR_ARGUMENT, "unknown grid or wrap");
    int width = options->width, height = options->height;
    if (width < 1 || height < 1)
        return tw_fail(error, TW_ERROR_ARGUMENT, "a map of %d x %d has no tiles", width, height);
    if (width > TW_MAX_SIDE || height > TW_MAX_SIDE || (int64_t)width * height > TW_MAX_TILES)
        return tw_fail(error, TW_ERROR_TOO_LARGE,
                       "a map of %d x %d is too large: the limits are %d tiles and %d a side",
                       width, height, TW_MAX_TILES, TW_MAX_SIDE);
    return TW_OK;
}

tw_status tw_layout_init(tw_layout *layout, const tw_map_options *options, tw_error *error) {
    TW_TRY(check_shape(options, error));
    int directions = tw_direction_count(options->grid);
    bool transposed = is_transposed(options->grid);
    *layout = (tw_layout){.grid = options->grid,
                          .width = options->width,
                          .height = options->height,
                          .columns = transposed ? options->height : options->width,
                          .rows = transposed ? options->width : options->height,
                          .directions = directions,
                          .hex = directions == 6,
                          .transposed = transposed,
                          .wraps = options->wrap != TW_WRAP_NONE,
                          .wrap_columns = options->wrap & (transposed ? TW_WRAP_Y : TW_WRAP_X),
                          .wrap_rows = options->wrap & (transposed ? TW_WRAP_X : TW_WRAP_Y),
                          .even = shifts_even(options->grid)};
    if (layout->hex && layout->wrap_rows && (layout->rows & 1))
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "%s can wrap in %s only with an even number of %s, and this map has %d",
                       tw_name(TW_GRID_NAMES, (int)options->grid), transposed ? "x" : "y",
                       transposed ? "columns" : "rows", (int)layout->rows);

    layout->stride = layout->columns + 1 + layout->hex;
    uint32_t margin = (uint32_t)layout->stride + 1 + TW_PLANE_SLACK;
    layout->origin = margin;
    layout->cells = (2 * margin + (uint32_t)(layout->rows * layout->stride) + 255) & ~255U;
    for (int d = 0; d < directions; d++) {
        tw_point delta = layout->delta[d] = tw_delta(directions, d);
        layout->direction_of[delta.row + 1][delta.q + 1] = (uint8_t)d;
        layout->offset[d] = delta.row * layout->stride + delta.q;
    }
    return TW_OK;
}

tw_status tw_check_tile(const tw_layout *layout, tw_tile tile, const char *role, tw_error *error) {
    if (tw_on_map(layout, tile))
        return TW_OK;
    return tw_fail(error, TW_ERROR_OFF_MAP,
                   "%s at " TW_TILE_FORMAT " is off the map, which has %d columns and %d rows",
                   role, TW_TILE_ARGUMENTS(tile), (int)layout->width, (int)layout->height);
}

tw_status tw_check_tiles(const tw_layout *layout, tw_tiles tiles, const char *role,
                         tw_error *error) {
    if (tiles.count && !tiles.tiles)
        return tw_fail(error, TW_ERROR_ARGUMENT, "%s is counted but its list is NULL", role);
    for (size_t i = 0; i < tiles.count; i++)
        TW_TRY(tw_check_tile(layout, tiles.tiles[i], role, error));
    return TW_OK;
}

tw_status tw_check_span(const tw_layout *layout, tw_tile first, size_t count, tw_error *error) {
    TW_TRY(tw_check_tile(layout, first, "the tile", error));
    if (count > (size_t)(layout->height - first.y) * (size_t)layout->width - (size_t)first.x)
        return tw_fail(error, TW_ERROR_OFF_MAP, "%zu tiles from " TW_TILE_FORMAT " run off the map",
                       count, TW_TILE_ARGUMENTS(first));
    return TW_OK;
}

/* -1 if off the map. */
static int32_t fold(int32_t position, int32_t size, bool wraps) {
    if ((uint32_t)position < (uint32_t)size)
        return position;
    return wraps ? (position % size + size) % size : -1;
}

tw_cell tw_cell_at(const tw_layout *layout, tw_point point) {
    int32_t column =
        fold(point.q + tw_row_skew(layout, point.row), layout->columns, layout->wrap_columns);
    int32_t row = fold(point.row, layout->rows, layout->wrap_rows);
    return column < 0 || row < 0 ? TW_NO_CELL : tw_row_start(layout, row) + (tw_cell)column;
}

int tw_displacements(const tw_layout *layout, tw_point from, tw_point to, tw_point ways[9]) {
    tw_point direct = tw_point_minus(to, from);
    int count = 0;
    for (int down = -(int)layout->wrap_rows; down <= (int)layout->wrap_rows; down++) {
        int32_t rows = down * layout->rows;
        int32_t skew = layout->hex ? rows / 2 : 0;
        for (int across = -(int)layout->wrap_columns; across <= (int)layout->wrap_columns; across++)
            ways[count++] =
                tw_point_plus(direct, (tw_point){across * layout->columns - skew, rows});
    }
    return count;
}

int32_t tw_distance(const tw_layout *layout, tw_point from, tw_point to) {
    tw_point ways[9];
    int32_t fewest = INT32_MAX;
    for (int i = tw_displacements(layout, from, to, ways); i-- > 0;)
        fewest = TW_MIN(fewest, tw_steps_across(layout->directions, ways[i]));
    return fewest;
}
