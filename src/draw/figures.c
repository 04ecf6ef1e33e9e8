#include "draw/figures.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/* These bound the time and the size of an SVG. */
#define MOST_MARKERS 2000
#define MOST_TURNS 40000
#define MOST_EDGES 60000
#define MOST_LINKS 2000
#define MOST_ANNOTATED 12000

#define SMALLEST_WITH_EDGES 4
#define SMALLEST_WITH_ARROWS 12
#define SMALLEST_WITH_NUMBERS 18

typedef struct drawing {
    const tw_view *view;
    const tw_layout *layout;
    tw_canvas *canvas;
    double scale;
} drawing;

static bool is_same_point(tw_point a, tw_point b) {
    return a.x == b.x && a.y == b.y;
}

static bool has_too_many_turns(const tw_view *view) {
    tw_tiles path = view->scene->path;
    size_t turns = 0;
    size_t last_step = 0;
    for (size_t i = 1; i < path.count && turns <= MOST_TURNS; i++) {
        size_t step = view_cell(view, path.tiles[i]) - view_cell(view, path.tiles[i - 1]);
        turns += step && step != last_step;
        last_step = step ? step : last_step;
    }
    return turns > MOST_TURNS;
}

static void paint_tiles(tw_view *view, tw_tiles list, tw_colour colour) {
    for (size_t i = 0; i < list.count; i++)
        view->colours[view_cell(view, list.tiles[i])] = colour;
}

void tw_paint_crowds(tw_view *view) {
    const tw_scene *scene = view->scene;
    if (has_too_many_turns(view))
        paint_tiles(view, scene->path, COLOUR_PATH);
    if (scene->starts.count > MOST_MARKERS)
        paint_tiles(view, scene->starts, COLOUR_START);
    if (scene->goals.count > MOST_MARKERS)
        paint_tiles(view, scene->goals, COLOUR_GOAL);
}

/* The direction of a single step, or -1 if the tiles are not neighbours. */
static int direction_between(const tw_view *view, tw_tile from, tw_tile to) {
    for (int direction = 0; direction < tw_direction_count(view->map.grid); direction++) {
        tw_tile next;
        if (tw_map_neighbour(view->scene->map, from, direction, &next) && next.x == to.x &&
            next.y == to.y)
            return direction;
    }
    return -1;
}

static void draw_arrow_head(const drawing *on, tw_point tip, tw_point way, double size,
                            double width, tw_colour colour) {
    tw_point back = point_along(tip, way, -size);
    on->canvas->line(on->canvas, point_along(back, point_turned(way), 0.7 * size), tip, width,
                     colour);
    on->canvas->line(on->canvas, tip, point_along(back, point_turned(way), -0.7 * size), width,
                     colour);
}

/* Each way lies on its own side of the boundary, so a ledge is half as thick as a wall. */
static void draw_edge(const drawing *on, tw_connection edge) {
    int direction = direction_between(on->view, edge.from, edge.to);
    if (direction < 0)
        return;
    tw_point way = tw_layout_direction(on->layout, direction);
    double width = fmax(1, on->scale * 0.09);
    double half_side = on->scale * (is_hex(on->layout->grid) ? 0.27 : 0.49);
    tw_point middle =
        point_along(tw_layout_centre(on->layout, edge.from), way, 0.5 * on->scale - 0.35 * width);
    on->canvas->line(on->canvas, point_along(middle, point_turned(way), half_side),
                     point_along(middle, point_turned(way), -half_side), width,
                     edge.cost == INFINITY ? COLOUR_WALL : COLOUR_RIVER);
}

static void draw_link(const drawing *on, tw_connection link) {
    tw_point from = tw_layout_centre(on->layout, link.from);
    tw_point to = tw_layout_centre(on->layout, link.to);
    if (is_same_point(from, to))
        return;
    tw_point way = point_along((tw_point){0, 0}, point_along(to, from, -1),
                               1 / hypot(to.x - from.x, to.y - from.y));
    double width = fmax(1.2, on->scale * 0.05);
    on->canvas->line(on->canvas, from, to, width, COLOUR_LINK);
    draw_arrow_head(on, to, way, fmax(5, on->scale * 0.25), width, COLOUR_LINK);
}

static bool draw_connections(const drawing *on,
                             size_t (*list)(const tw_map *, tw_connection *, size_t), size_t most,
                             void (*draw)(const drawing *, tw_connection)) {
    const tw_scene *scene = on->view->scene;
    size_t count = list(scene->map, NULL, 0);
    if (count == 0 || count > most)
        return true;
    tw_connection *connections = tw_alloc(&scene->allocator, count, sizeof *connections);
    if (!connections)
        return false;
    list(scene->map, connections, count);
    for (size_t i = 0; i < count; i++)
        draw(on, connections[i]);
    tw_free(&scene->allocator, connections);
    return true;
}

/* Beside a number there is room only for the heads. */
static void draw_arrows(const drawing *on, tw_tile tile, bool heads_only) {
    uint8_t moves = tw_view_arrows(on->view, tile);
    tw_colour ground = on->view->colours[view_cell(on->view, tile)];
    tw_colour ink = tw_ink_on(ground);
    tw_point centre = tw_layout_centre(on->layout, tile);
    double width = fmax(1, on->scale * 0.035);
    bool lone = !heads_only && !(moves & (moves - 1)); /* centred, where several would fan out */
    for (int direction = 0; moves >> direction; direction++) {
        if (!(moves >> direction & 1))
            continue;
        tw_point way = tw_layout_direction(on->layout, direction);
        double reach = lone ? 0.25 : 0.43;
        if (!lone && on->layout->grid == TW_SQUARE8 && direction % 2)
            reach *= 1.25;
        tw_point tip = point_along(centre, way, on->scale * reach);
        if (!heads_only)
            on->canvas->line(on->canvas, point_along(centre, way, lone ? -reach * on->scale : 0),
                             tip, width, ink);
        draw_arrow_head(on, tip, way, on->scale * (lone ? 0.15 : 0.1), width, ink);
    }
}

static void draw_number(const drawing *on, tw_tile tile, bool on_figure) {
    size_t cell = view_cell(on->view, tile);
    char label[LABEL_SIZE];
    tw_view_label(on->view, cell, label);
    if (!label[0])
        return;
    double room = on->view->scene->arrows || on_figure ? 0.56 : 0.78;
    double size = on->scale * fmin(0.38, room / (0.6 * (double)strlen(label)));
    on->canvas->label(on->canvas, label, tw_layout_centre(on->layout, tile), size,
                      on_figure ? COLOUR_PAPER : tw_ink_on(on->view->colours[cell]));
}

/* Steps in one direction are drawn as one line, and a step across a wrap as a stub at each side. */
static void draw_path(const drawing *on, double width, tw_colour colour) {
    tw_tiles path = on->view->scene->path;
    tw_canvas *canvas = on->canvas;
    tw_point from = tw_layout_centre(on->layout, path.tiles[0]);
    tw_point to = from;
    for (size_t i = 1; i < path.count; i++) {
        tw_point next = tw_layout_centre(on->layout, path.tiles[i]);
        tw_point run = point_along(to, from, -1);
        tw_point step = point_along(next, to, -1);
        bool leaps = fmax(fabs(step.x), fabs(step.y)) > 1.1 * on->scale;
        int seam = leaps ? direction_between(on->view, path.tiles[i - 1], path.tiles[i]) : -1;
        if (seam >= 0) {
            tw_point way = tw_layout_direction(on->layout, seam);
            canvas->line(canvas, from, to, width, colour);
            canvas->line(canvas, to, point_along(to, way, 0.5 * on->scale), width, colour);
            canvas->line(canvas, point_along(next, way, -0.5 * on->scale), next, width, colour);
            from = next;
        } else if (fabs(run.x * step.y - run.y * step.x) > 0.01 ||
                   run.x * step.x + run.y * step.y < 0) {
            canvas->line(canvas, from, to, width, colour);
            from = to;
        }
        to = next;
    }
    canvas->line(canvas, from, to, width, colour);
}

static void draw_markers(const drawing *on, tw_tiles list, tw_marker shape, tw_colour colour) {
    if (list.count > MOST_MARKERS)
        return;
    double least = fmax(2, on->layout->margin * (list.count > 20 ? 0.3 : 0.66));
    double radius = fmax(least, on->scale * 0.33) * (shape == MARKER_DIAMOND ? 1.25 : 1);
    for (size_t i = 0; i < list.count; i++) {
        tw_point centre = tw_layout_centre(on->layout, list.tiles[i]);
        on->canvas->marker(on->canvas, shape, centre, radius * 1.2, COLOUR_PAPER);
        on->canvas->marker(on->canvas, shape, centre, radius, colour);
    }
}

/* The path runs through a disc on each tile, which holds the number that it would hide. */
static void draw_path_numbers(const drawing *on) {
    const tw_scene *scene = on->view->scene;
    for (size_t i = 0; i < scene->path.count; i++)
        on->canvas->marker(on->canvas, MARKER_DISC,
                           tw_layout_centre(on->layout, scene->path.tiles[i]), on->scale * 0.31,
                           COLOUR_PATH);
}

tw_status tw_draw_figures(const tw_view *view, const tw_layout *layout, tw_canvas *canvas,
                          tw_error *error) {
    const tw_scene *scene = view->scene;
    drawing on = {view, layout, canvas, layout->scale};
    bool whole_tiles = view->stride == 1 && (layout->hexagons || !is_hex(layout->grid));
    if ((whole_tiles && layout->scale >= SMALLEST_WITH_EDGES &&
         !draw_connections(&on, tw_map_edges, MOST_EDGES, draw_edge)) ||
        !draw_connections(&on, tw_map_links, MOST_LINKS, draw_link))
        return tw_explain(error, TW_ERROR_MEMORY);

    bool annotated = whole_tiles && view_cell_count(view) <= MOST_ANNOTATED;
    bool numbers = annotated && scene->numbers && layout->scale >= SMALLEST_WITH_NUMBERS &&
                   (view->field.values || view->heights.values || view->costs.values);
    if (annotated && layout->scale >= SMALLEST_WITH_ARROWS)
        for (tw_tile tile = {0, 0}; tile.y < view->rows; tile.y++)
            for (tile.x = 0; tile.x < view->columns; tile.x++)
                draw_arrows(&on, tile, numbers);
    for (tw_tile tile = {0, 0}; numbers && tile.y < view->rows; tile.y++)
        for (tile.x = 0; tile.x < view->columns; tile.x++)
            draw_number(&on, tile, false);

    if (scene->path.count > 1 && !has_too_many_turns(view)) {
        double width = fmax(fmax(1.5, layout->margin * 0.27), on.scale * (numbers ? 0.14 : 0.27));
        draw_path(&on, width * 1.1 + 1.6, COLOUR_PAPER);
        draw_path(&on, width, COLOUR_PATH);
    }
    numbers =
        numbers && scene->path.count + scene->starts.count + scene->goals.count <= MOST_MARKERS;
    if (numbers)
        draw_path_numbers(&on);
    draw_markers(&on, scene->goals, MARKER_DIAMOND, COLOUR_GOAL);
    draw_markers(&on, scene->starts, MARKER_DISC, COLOUR_START);
    tw_tiles covered[] = {scene->path, scene->goals, scene->starts};
    for (int list = 0; numbers && list < 3; list++)
        for (size_t i = 0; i < covered[list].count; i++)
            draw_number(&on, covered[list].tiles[i], true);
    return TW_OK;
}
