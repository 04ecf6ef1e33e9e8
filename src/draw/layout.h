/* Where things lie in a picture, in pixels. Shared by SVG and pixels. */
#ifndef TW_DRAW_LAYOUT_H
#define TW_DRAW_LAYOUT_H

#include "draw/view.h"

/* How much darker a tile's outline is, out of 256. */
#define OUTLINE_SHADE 26

typedef struct tw_point {
    double x, y;
} tw_point;

typedef struct tw_layout {
    tw_grid grid;
    int32_t width, height, margin;
    int32_t stride;  /* tiles along a cell's side */
    int32_t scale;   /* pixels between the centres of neighbouring cells */
    bool hexagons;   /* false also for hexes too small to be told from squares */
    bool outlines;   /* tiles are large enough to be outlined */
    tw_point origin; /* of the coordinates that tw_tile_centre gives, for hexagons */
} tw_layout;

/* Cells hold at least `least_stride` tiles a side. A map of more than `most_detailed` tiles gets
 * neither hexagons nor outlines. */
tw_layout tw_lay_out(const tw_scene *scene, int32_t least_stride, size_t most_detailed);
tw_point tw_layout_centre(const tw_layout *layout, tw_tile tile);
/* The vector of length 1 in one of the grid's directions. */
tw_point tw_layout_direction(const tw_layout *layout, int direction);
/* Half the width and half the height of a hexagon whose opposite sides are 1 apart. */
tw_point tw_hexagon_reach(tw_grid grid);

static inline tw_point point_along(tw_point from, tw_point direction, double distance) {
    return (tw_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline tw_point point_turned(tw_point direction) {
    return (tw_point){-direction.y, direction.x};
}

#endif
