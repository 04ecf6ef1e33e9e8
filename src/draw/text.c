/* Draws for a terminal. Pointy hexes shift alternate rows; flat ones take two lines each. */
#include "draw/view.h"

#include "base/error.h"
#include "base/memory.h"
#include "draw/writer.h"

#include <math.h>
#include <string.h>

typedef enum figure { FIGURE_NONE, FIGURE_PATH, FIGURE_GOAL, FIGURE_START } figure;

typedef struct page {
    const tw_view *view;
    const uint8_t *figures; /* one for each tile */
    bool colour, numbers;
    int32_t tile_width;
    tw_writer text;
    int ink, paper; /* the terminal colours in force, or -1 */
} page;

static bool is_shifted(tw_grid grid, tw_tile tile) {
    int32_t line = is_flat_topped(grid) ? tile.x : tile.y;
    return is_hex(grid) && (line & 1) == (grid == TW_HEX_ODD_R || grid == TW_HEX_ODD_Q);
}

static bool staggers_rows(tw_grid grid) {
    return is_hex(grid) && !is_flat_topped(grid);
}

static int32_t columns_needed(tw_map_info map, int32_t tile_width) {
    return map.width * tile_width + (staggers_rows(map.grid) ? tile_width / 2 : 0);
}

static int32_t lines_needed(tw_map_info map) {
    return is_flat_topped(map.grid) ? 2 * map.height + 1 : map.height;
}

static bool fits(tw_map_info map, int32_t tile_width, tw_terminal terminal) {
    return (terminal.columns <= 0 || columns_needed(map, tile_width) <= terminal.columns) &&
           (terminal.lines <= 0 || lines_needed(map) <= terminal.lines);
}

/* The first of the tile's optimal directions. */
static const char *arrow_glyph(const page *on, uint8_t moves) {
    static const char *const glyphs[2][8] = {{">", "\\", "v", "/", "<", "\\", "^", "/"},
                                             {"\xe2\x86\x92", "\xe2\x86\x98", "\xe2\x86\x93",
                                              "\xe2\x86\x99", "\xe2\x86\x90", "\xe2\x86\x96",
                                              "\xe2\x86\x91", "\xe2\x86\x97"}};
    tw_grid grid = on->view->map.grid;
    const char *compass = grid == TW_SQUARE4     ? "0246"
                          : grid == TW_SQUARE8   ? "01234567"
                          : is_flat_topped(grid) ? "217653"
                                                 : "013457";
    for (; !(moves & 1); moves >>= 1)
        compass++;
    return glyphs[on->colour][*compass - '0'];
}

/* Heights or costs from 0 to 9 stand for themselves; others are scaled to that range. */
static const char *ground_glyph(const page *on, size_t cell) {
    static const char digits[10][2] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    tw_cell_layer layer = on->view->heights.values ? on->view->heights : on->view->costs;
    if (!layer.values || layer.low == layer.high)
        return on->colour ? " " : ".";
    double value = layer.values[cell];
    if (layer.low < 0 || layer.high > 9 || layer.high - layer.low < 1)
        value = 9 * (value - layer.low) / (layer.high - layer.low);
    return digits[lround(value)];
}

static const char *tile_glyph(const page *on, tw_tile tile, size_t cell) {
    static const char *const figures[] = {NULL, "o", "G", "S"};
    static const char *const explored[] = {NULL, "+", "x", "%"};
    const tw_view *view = on->view;
    if (on->figures[cell])
        return on->colour && on->figures[cell] == FIGURE_PATH ? "\xe2\x80\xa2"
                                                              : figures[on->figures[cell]];
    if (view->walls[cell])
        return on->colour ? " " : "#";
    uint8_t moves = tw_view_arrows(view, tile);
    if (moves)
        return arrow_glyph(on, moves);
    if (!on->colour && view->scene->explored && view->scene->explored[cell] & 3)
        return explored[view->scene->explored[cell] & 3];
    if (!on->colour && view->field.values && view->field.values[cell] != INFINITY)
        return "+";
    return ground_glyph(on, cell);
}

static void set_colours(page *on, int ink, int paper) {
    if (paper < 0 && on->paper >= 0)
        tw_write(&on->text, "\x1b[0m");
    else if (ink != on->ink || paper != on->paper)
        tw_write(&on->text, "\x1b[38;5;%d;48;5;%dm", ink, paper);
    on->ink = ink;
    on->paper = paper;
}

static void write_spaces(page *on, int32_t count) {
    tw_write_bytes(&on->text, "        ", (size_t)count);
}

/* `lower` is the second line of a flat hex, which holds only its colour. */
static void write_tile(page *on, tw_tile tile, bool lower) {
    static const tw_colour figure_colours[] = {0, COLOUR_PATH, COLOUR_GOAL, COLOUR_START};
    size_t cell = view_cell(on->view, tile);
    figure shown = (figure)on->figures[cell];
    if (on->colour) {
        tw_colour paper = shown ? figure_colours[shown] : on->view->colours[cell];
        set_colours(on, tw_terminal_colour(tw_ink_on(paper)), tw_terminal_colour(paper));
    }
    char label[LABEL_SIZE] = "";
    if (on->numbers && !lower && (!shown || (on->colour && shown == FIGURE_PATH)))
        tw_view_label(on->view, cell, label);
    int32_t length = label[0] ? (int32_t)strlen(label) : 1;
    int32_t before = on->numbers ? on->tile_width - 1 - length : (on->tile_width - 1) / 2;
    write_spaces(on, before);
    bool out_of_reach = on->numbers && !shown && !on->view->walls[cell];
    tw_write(&on->text, "%s",
             lower          ? " "
             : label[0]     ? label
             : out_of_reach ? "."
                            : tile_glyph(on, tile, cell));
    write_spaces(on, on->tile_width - before - length);
}

static void write_line(page *on, int32_t line) {
    tw_map_info map = on->view->map;
    bool flat = is_flat_topped(map.grid);
    if (!flat && is_shifted(map.grid, (tw_tile){0, line}))
        write_spaces(on, on->tile_width / 2);
    for (int32_t x = 0; x < map.width; x++) {
        int32_t half = flat ? line - is_shifted(map.grid, (tw_tile){x, 0}) : 2 * line;
        if (half >= 0 && half < 2 * map.height) {
            write_tile(on, (tw_tile){x, half / 2}, half % 2);
        } else {
            set_colours(on, -1, -1);
            write_spaces(on, on->tile_width);
        }
    }
    set_colours(on, -1, -1);
    tw_picture *text = &on->text.picture;
    while (text->size && text->bytes[text->size - 1] == ' ')
        text->size--;
    tw_write(&on->text, "\n");
}

/* The width that the longest number needs, or 0 if there are none. */
static int32_t width_for_numbers(const tw_view *view) {
    size_t longest = 0;
    for (size_t cell = 0; view->scene->numbers && cell < view_cell_count(view); cell++) {
        char label[LABEL_SIZE];
        tw_view_label(view, cell, label);
        longest = strlen(label) > longest ? strlen(label) : longest;
    }
    bool needs_half = staggers_rows(view->map.grid);
    return longest ? (int32_t)(longest + 1 + (needs_half && longest % 2 == 0)) : 0;
}

static void write_page(page *on, uint8_t *figures, tw_terminal terminal) {
    const tw_view *view = on->view;
    tw_tiles lists[] = {view->scene->path, view->scene->goals, view->scene->starts};
    memset(figures, FIGURE_NONE, view_cell_count(view));
    for (int list = 0; list < 3; list++)
        for (size_t i = 0; i < lists[list].count; i++)
            figures[view_cell(view, lists[list].tiles[i])] = (uint8_t)(FIGURE_PATH + list);
    on->figures = figures;

    int32_t width = width_for_numbers(view);
    on->numbers = width && fits(view->map, width, terminal);
    if (on->numbers)
        on->tile_width = width;
    else if (fits(view->map, on->tile_width + 1, terminal) && !staggers_rows(view->map.grid))
        on->tile_width++;
    on->text.picture.width = columns_needed(view->map, on->tile_width);
    on->text.picture.height = lines_needed(view->map);
    for (int32_t line = 0; line < on->text.picture.height; line++)
        write_line(on, line);
}

tw_status tw_draw_text(const tw_scene *scene, tw_terminal terminal, tw_picture *picture,
                       tw_error *error) {
    tw_status status = tw_draw_begin(scene, picture, error);
    if (status < 0)
        return status;
    tw_map_info map = tw_map_describe(scene->map);
    int32_t narrowest = is_hex(map.grid) ? 2 : 1;
    if (!fits(map, narrowest, terminal))
        return tw_fail(error, TW_ERROR_TOO_LARGE, "the drawing needs %d columns and %d lines",
                       columns_needed(map, narrowest), lines_needed(map));
    tw_view view;
    page on = {.view = &view,
               .colour = terminal.colour,
               .tile_width = narrowest,
               .text.picture.allocator = scene->allocator,
               .ink = -1,
               .paper = -1};
    status = tw_view_create(scene, 1, &view, error);
    if (status == TW_OK) {
        uint8_t *figures = tw_alloc(&scene->allocator, view_cell_count(&view), 1);
        on.text.failed = !figures;
        if (figures)
            write_page(&on, figures, terminal);
        tw_free(&scene->allocator, figures);
    }
    tw_view_release(&view);
    return tw_writer_finish(&on.text, status, picture, error);
}
