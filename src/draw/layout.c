#include "draw/layout.h"

#include <math.h>

#define DEFAULT_SIDE 1600
#define LARGEST_TILE 48
#define SMALLEST_HEXAGON 5
#define SMALLEST_OUTLINED 9
#define SIN_60 0.8660254037844386
#define SIN_45 0.7071067811865476

tw_point tw_hexagon_reach(tw_grid grid) {
    double corner = 0.5 / SIN_60;
    return is_flat_topped(grid) ? (tw_point){corner, 0.5} : (tw_point){0.5, corner};
}

/* The box round a map of hexagons, at one unit a tile. */
static void bound_hexagons(tw_map_info map, tw_point *low, tw_point *high) {
    *low = (tw_point){INFINITY, INFINITY};
    *high = (tw_point){-INFINITY, -INFINITY};
    tw_point reach = tw_hexagon_reach(map.grid);
    int32_t xs[] = {0, map.width > 1, map.width - 1};
    int32_t ys[] = {0, map.height > 1, map.height - 1};
    for (int i = 0; i < 9; i++) {
        tw_point at;
        tw_tile_centre(map.grid, (tw_tile){xs[i % 3], ys[i / 3]}, &at.x, &at.y);
        *low = (tw_point){fmin(low->x, at.x - reach.x), fmin(low->y, at.y - reach.y)};
        *high = (tw_point){fmax(high->x, at.x + reach.x), fmax(high->y, at.y + reach.y)};
    }
}

static int32_t scale_to_fit(int32_t room, tw_point size) {
    return (int32_t)fmin(LARGEST_TILE, room / fmax(size.x, size.y));
}

tw_layout tw_lay_out(const tw_scene *scene, int32_t least_stride, size_t most_detailed) {
    tw_map_info map = tw_map_describe(scene->map);
    int32_t side = scene->max_side ? scene->max_side : DEFAULT_SIDE;
    tw_layout layout = {.grid = map.grid, .margin = side < 400 ? side / 33 : 12};
    int32_t room = side - 2 * layout.margin;
    int32_t stride = cells_along(map.width > map.height ? map.width : map.height, room);
    layout.stride = stride > least_stride ? stride : least_stride;
    bool detailed = layout.stride == 1 && (size_t)map.width * (size_t)map.height <= most_detailed;

    tw_point size = {cells_along(map.width, layout.stride), cells_along(map.height, layout.stride)};
    tw_point low = {0, 0};
    if (detailed && is_hex(map.grid)) {
        tw_point high;
        bound_hexagons(map, &low, &high);
        tw_point hex_size = point_along(high, low, -1);
        layout.hexagons = detailed = scale_to_fit(room, hex_size) >= SMALLEST_HEXAGON;
        size = layout.hexagons ? hex_size : size;
    }
    layout.scale = scale_to_fit(room, size);
    layout.outlines = detailed && layout.scale >= SMALLEST_OUTLINED && !scene->hill_shading;
    layout.origin = point_along((tw_point){layout.margin, layout.margin}, low, -layout.scale);
    layout.width = (int32_t)ceil(size.x * layout.scale - 1e-6) + 2 * layout.margin;
    layout.height = (int32_t)ceil(size.y * layout.scale - 1e-6) + 2 * layout.margin;
    return layout;
}

tw_point tw_layout_centre(const tw_layout *layout, tw_tile tile) {
    tw_point at;
    if (layout->hexagons) {
        tw_tile_centre(layout->grid, tile, &at.x, &at.y);
        return point_along(layout->origin, at, layout->scale);
    }
    tw_tile cell = {tile.x / layout->stride, tile.y / layout->stride};
    at = (tw_point){cell.x + 0.5, cell.y + 0.5};
    return point_along((tw_point){layout->margin, layout->margin}, at, layout->scale);
}

tw_point tw_layout_direction(const tw_layout *layout, int direction) {
    static const tw_point square[] = {{1, 0}, {SIN_45, SIN_45}, {0, 1}, {-SIN_45, SIN_45}};
    static const tw_point pointy[] = {{1, 0}, {0.5, SIN_60}, {-0.5, SIN_60}};
    int half = tw_direction_count(layout->grid) / 2;
    tw_point way = half == 3 ? pointy[direction % 3] : square[(direction % half) * 4 / half];
    if (is_flat_topped(layout->grid))
        way = (tw_point){way.y, way.x};
    return direction < half ? way : (tw_point){-way.x, -way.y};
}
