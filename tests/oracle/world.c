#include "oracle.h"

#include <math.h>
#include <stdlib.h>

void *zeroed(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        abort();
    return block;
}

world world_create(int width, int height, tw_grid grid, tw_wrap wrap) {
    world w = {
        .width = width, .height = height, .count = width * height, .grid = grid, .wrap = wrap};
    w.blocked = zeroed(w.count, 1);
    w.terrain = zeroed(w.count, 1);
    w.costs = zeroed(w.count, sizeof(double));
    w.heights = zeroed(w.count, sizeof(double));
    for (int t = 0; t < w.count; t++)
        w.costs[t] = 1;
    return w;
}

void world_destroy(world *w) {
    free(w->blocked);
    free(w->terrain);
    free(w->costs);
    free(w->heights);
    free(w->cell_widths);
    free(w->cell_heights);
    free(w->edges);
}

void world_set_edge(world *w, tw_connection edge) {
    if (!w->edges)
        w->edges = zeroed((size_t)w->count * MAX_DIRECTIONS, sizeof(double));
    int from = index_of(w, edge.from);
    for (int d = 0; d < direction_count(w); d++)
        if (!is_diagonal(w, d) && neighbour_of(w, from, d) == index_of(w, edge.to))
            w->edges[from * MAX_DIRECTIONS + d] = edge.cost;
}

double world_edge(const world *w, int tile, int direction) {
    return w->edges ? w->edges[tile * MAX_DIRECTIONS + direction] : 0;
}

void world_set_link(world *w, tw_connection link) {
    for (int i = 0; i < w->link_count; i++)
        if (index_of(w, w->links[i].from) == index_of(w, link.from) &&
            index_of(w, w->links[i].to) == index_of(w, link.to))
            w->links[i] = w->links[--w->link_count];
    if (isinf(link.cost))
        return;
    if (w->link_count == MAX_LINKS)
        abort();
    w->links[w->link_count++] = link;
}

int index_of(const world *w, tw_tile tile) {
    bool inside = tile.x >= 0 && tile.y >= 0 && tile.x < w->width && tile.y < w->height;
    return inside ? tile.y * w->width + tile.x : -1;
}

tw_tile tile_at(const world *w, int index) {
    return (tw_tile){index % w->width, index / w->width};
}

int direction_count(const world *w) {
    return w->grid == TW_SQUARE4 ? 4 : w->grid == TW_SQUARE8 ? 8 : 6;
}

bool is_diagonal(const world *w, int direction) {
    return w->grid == TW_SQUARE8 && direction % 2 == 1;
}

static bool wraps_x(const world *w) {
    return w->wrap == TW_WRAP_X || w->wrap == TW_WRAP_XY;
}

static bool wraps_y(const world *w) {
    return w->wrap == TW_WRAP_Y || w->wrap == TW_WRAP_XY;
}

static bool has_shifted_rows(const world *w) {
    return w->grid == TW_HEX_ODD_R || w->grid == TW_HEX_EVEN_R;
}

static bool has_shifted_columns(const world *w) {
    return w->grid == TW_HEX_ODD_Q || w->grid == TW_HEX_EVEN_Q;
}

/* 1 if this row or column of hexes sits half a tile further on. */
static int shift_of(const world *w, int line) {
    bool odd_shifted = w->grid == TW_HEX_ODD_R || w->grid == TW_HEX_ODD_Q;
    return (line % 2 != 0) == odd_shifted;
}

int neighbour_of(const world *w, int tile, int direction) {
    static const int square[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                     {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    /* Along the line and across it, from a line that is not shifted. */
    static const int hex[6][2] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}};
    if (tile < 0)
        return -1;
    tw_tile to = tile_at(w, tile);
    if (has_shifted_rows(w)) {
        to.x += hex[direction][0] + (hex[direction][1] ? shift_of(w, to.y) : 0);
        to.y += hex[direction][1];
    } else if (has_shifted_columns(w)) {
        to.y += hex[direction][0] + (hex[direction][1] ? shift_of(w, to.x) : 0);
        to.x += hex[direction][1];
    } else {
        const int *move = square[w->grid == TW_SQUARE4 ? 2 * direction : direction];
        to.x += move[0];
        to.y += move[1];
    }
    if (wraps_x(w))
        to.x = (to.x + w->width) % w->width;
    if (wraps_y(w))
        to.y = (to.y + w->height) % w->height;
    return index_of(w, to);
}

typedef struct offset {
    int64_t halves_along, lines_across;
} offset;

static int64_t shorter_way(int64_t difference, bool wraps, int64_t period) {
    difference = llabs(difference);
    return wraps && period - difference < difference ? period - difference : difference;
}

static offset offset_between(const world *w, int first, int second) {
    tw_tile a = tile_at(w, first), b = tile_at(w, second);
    int64_t halves_x = 2 * (a.x - b.x), halves_y = 2 * (a.y - b.y);
    if (has_shifted_rows(w))
        halves_x += shift_of(w, a.y) - shift_of(w, b.y);
    if (has_shifted_columns(w))
        halves_y += shift_of(w, a.x) - shift_of(w, b.x);
    halves_x = shorter_way(halves_x, wraps_x(w), 2 * w->width);
    halves_y = shorter_way(halves_y, wraps_y(w), 2 * w->height);
    return has_shifted_columns(w) ? (offset){halves_y, halves_x / 2}
                                  : (offset){halves_x, halves_y / 2};
}

int steps_between(const world *w, int a, int b) {
    offset o = offset_between(w, a, b);
    int64_t along = o.halves_along / 2, across = o.lines_across;
    if (w->grid == TW_SQUARE4)
        return (int)(along + across);
    if (w->grid == TW_SQUARE8)
        return (int)(along > across ? along : across);
    return (int)(across + (o.halves_along > across ? (o.halves_along - across) / 2 : 0));
}

int64_t centre_gap(const world *w, int a, int b) {
    offset o = offset_between(w, a, b);
    int line_spacing = direction_count(w) == 6 ? 3 : 4;
    return o.halves_along * o.halves_along + line_spacing * o.lines_across * o.lines_across;
}
