/* A scene reduced to coloured cells. A cell is one tile, or a square of them on a huge map. */
#ifndef TW_DRAW_VIEW_H
#define TW_DRAW_VIEW_H

#include "draw/colour.h"
#include "tileway/draw.h"

#define WHOLE_WALL 255
#define LABEL_SIZE 8

/* One number a cell, with the least and greatest on open ground. No values: the layer is absent. */
typedef struct tw_cell_layer {
    double *values;
    double low, high;
} tw_cell_layer;

typedef struct tw_view {
    const tw_scene *scene;
    tw_map_info map;
    int32_t stride; /* tiles along a cell's side */
    int32_t columns, rows;
    uint8_t *walls; /* how much of each cell is blocked, up to WHOLE_WALL */
    tw_cell_layer heights, costs, terrain, field;
    tw_colour *colours;
} tw_view;

/* Empties the picture and checks the scene. */
tw_status tw_draw_begin(const tw_scene *scene, tw_picture *picture, tw_error *error);

/* Release the view whether or not this succeeds. */
tw_status tw_view_create(const tw_scene *scene, int32_t stride, tw_view *view, tw_error *error);
void tw_view_release(tw_view *view);
/* Gives each cell its colour from the layers. */
void tw_view_shade(tw_view *view);
/* The number to write on a cell, in at most five characters; empty if it has none. */
void tw_view_label(const tw_view *view, size_t cell, char label[LABEL_SIZE]);
/* The directions to draw on a tile, a bit for each. */
uint8_t tw_view_arrows(const tw_view *view, tw_tile tile);

static inline size_t view_cell_count(const tw_view *view) {
    return (size_t)view->columns * (size_t)view->rows;
}

static inline size_t view_cell(const tw_view *view, tw_tile tile) {
    return (size_t)(tile.y / view->stride) * (size_t)view->columns +
           (size_t)(tile.x / view->stride);
}

static inline int32_t cells_along(int32_t tiles, int32_t stride) {
    return (tiles + stride - 1) / stride;
}

static inline bool is_hex(tw_grid grid) {
    return tw_direction_count(grid) == 6;
}

static inline bool is_flat_topped(tw_grid grid) {
    return grid == TW_HEX_ODD_Q || grid == TW_HEX_EVEN_Q;
}

#endif
