/* Draws into pixels. Shapes are smoothed by each pixel's distance from their boundary. */
#include "draw/figures.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

typedef struct raster {
    tw_canvas canvas;
    uint8_t *bytes;
    int32_t width, height;
} raster;

/* The pixels from `first` up to, but not including, `end`. */
typedef struct span {
    int32_t first, end;
} span;

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static span span_between(double low, double high, int32_t size) {
    return (span){(int32_t)clamp(low, 0, size), (int32_t)clamp(high + 1, 0, size)};
}

static uint8_t *pixel_at(const raster *image, int32_t x, int32_t y) {
    return image->bytes + ((size_t)y * (size_t)image->width + (size_t)x) * 3;
}

static void store(uint8_t *pixel, tw_colour colour) {
    pixel[0] = (uint8_t)(colour >> 16);
    pixel[1] = (uint8_t)(colour >> 8);
    pixel[2] = (uint8_t)colour;
}

/* `depth` is how far the pixel's centre lies inside the shape. */
static void cover(const raster *image, int32_t x, int32_t y, double depth, tw_colour colour) {
    if (depth <= -0.5)
        return;
    uint8_t *pixel = pixel_at(image, x, y);
    if (depth < 0.5) {
        tw_colour under = (tw_colour)pixel[0] << 16 | (tw_colour)pixel[1] << 8 | pixel[2];
        colour = colour_mix(under, colour, (uint32_t)((depth + 0.5) * 256));
    }
    store(pixel, colour);
}

static void draw_line(tw_canvas *canvas, tw_point from, tw_point to, double width,
                      tw_colour colour) {
    const raster *image = (const raster *)canvas;
    tw_point run = point_along(to, from, -1);
    double square = run.x * run.x + run.y * run.y;
    double inverse = square > 0 ? 1 / square : 0;
    double reach = width / 2 + 0.5;
    span rows = span_between(fmin(from.y, to.y) - reach, fmax(from.y, to.y) + reach, image->height);
    for (int32_t y = rows.first; y < rows.end; y++) {
        double down = y + 0.5 - from.y;
        /* Only the part of the line within reach of this row matters. */
        double a = run.y != 0 ? clamp((down - reach) / run.y, 0, 1) * run.x : 0;
        double b = run.y != 0 ? clamp((down + reach) / run.y, 0, 1) * run.x : run.x;
        span columns =
            span_between(from.x + fmin(a, b) - reach, from.x + fmax(a, b) + reach, image->width);
        for (int32_t x = columns.first; x < columns.end; x++) {
            tw_point offset = {x + 0.5 - from.x, down};
            double along = clamp((offset.x * run.x + offset.y * run.y) * inverse, 0, 1);
            offset = point_along(offset, run, -along);
            cover(image, x, y, width / 2 - sqrt(offset.x * offset.x + offset.y * offset.y), colour);
        }
    }
}

static void draw_marker(tw_canvas *canvas, tw_marker shape, tw_point centre, double radius,
                        tw_colour colour) {
    if (shape == MARKER_DISC) {
        draw_line(canvas, centre, centre, 2 * radius, colour);
        return;
    }
    const raster *image = (const raster *)canvas;
    span rows = span_between(centre.y - radius - 1, centre.y + radius + 1, image->height);
    span columns = span_between(centre.x - radius - 1, centre.x + radius + 1, image->width);
    for (int32_t y = rows.first; y < rows.end; y++)
        for (int32_t x = columns.first; x < columns.end; x++)
            cover(image, x, y,
                  0.7071 * (radius - fabs(x + 0.5 - centre.x) - fabs(y + 0.5 - centre.y)), colour);
}

static void draw_label(tw_canvas *canvas, const char *text, tw_point centre, double size,
                       tw_colour colour) {
    /* Each character is one stroke through points "xy" on a grid 0-6 wide and 0-9 high. */
    static const char characters[] = "0123456789.-e";
    static const char *const strokes[] = {"20110306182949586663514020",
                                          "124049",
                                          "0211204051630969",
                                          "11204051534424446567492908",
                                          "49400666",
                                          "60100423436567492908",
                                          "5030110307182949586654442406",
                                          "006029",
                                          "24121120405152442406072949676644",
                                          "1939586662514020110314254563",
                                          "3839",
                                          "1555",
                                          "066664432305072959"};
    double unit = size * 0.075;
    double advance = size * 0.6;
    tw_point corner = {centre.x - advance * (double)strlen(text) / 2 + unit, centre.y - 4.5 * unit};
    for (; *text; text++, corner.x += advance) {
        const char *stroke = strokes[strchr(characters, *text) - characters];
        for (; stroke[2]; stroke += 2)
            draw_line(
                canvas,
                point_along(corner, (tw_point){stroke[0] - '0', stroke[1] - '0'}, unit * 0.95),
                point_along(corner, (tw_point){stroke[2] - '0', stroke[3] - '0'}, unit * 0.95),
                fmax(1, size * 0.095), colour);
    }
}

static tw_colour outline_of(tw_colour colour) {
    return colour_mix(colour, COLOUR_WALL, OUTLINE_SHADE);
}

static void draw_squares(const raster *image, const tw_view *view, const tw_layout *layout) {
    int32_t scale = layout->scale;
    size_t line_size = (size_t)view->columns * (size_t)scale * 3;
    for (int32_t y = 0; y < view->rows * scale; y++) {
        uint8_t *pixel = pixel_at(image, layout->margin, layout->margin + y);
        bool bottom = layout->outlines && y % scale == scale - 1;
        if (y % scale && !bottom) {
            memcpy(pixel, pixel - (size_t)image->width * 3, line_size);
            continue;
        }
        const tw_colour *colours = view->colours + (size_t)(y / scale) * (size_t)view->columns;
        for (int32_t column = 0; column < view->columns; column++) {
            tw_colour colour = bottom ? outline_of(colours[column]) : colours[column];
            for (int32_t x = 0; x < scale; x++, pixel += 3)
                store(pixel, colour);
            if (layout->outlines)
                store(pixel - 3, outline_of(colours[column]));
        }
    }
}

static void draw_hexagon(const raster *image, const tw_layout *layout, tw_point centre,
                         tw_colour colour) {
    tw_point reach = point_along((tw_point){1, 1}, tw_hexagon_reach(layout->grid), layout->scale);
    bool flat = is_flat_topped(layout->grid);
    tw_colour outline = layout->outlines ? outline_of(colour) : colour;
    span rows = span_between(centre.y - reach.y, centre.y + reach.y, image->height);
    span columns = span_between(centre.x - reach.x, centre.x + reach.x, image->width);
    for (int32_t y = rows.first; y < rows.end; y++)
        for (int32_t x = columns.first; x < columns.end; x++) {
            double across = fabs(flat ? y + 0.5 - centre.y : x + 0.5 - centre.x);
            double along = fabs(flat ? x + 0.5 - centre.x : y + 0.5 - centre.y);
            double slanted = 0.5 * across + 0.866025 * along;
            double depth = 0.5 * layout->scale - (across > slanted ? across : slanted);
            if (depth >= 1.2)
                store(pixel_at(image, x, y), colour);
            else /* A little too large, so that no paper shows between neighbours. */
                cover(image, x, y, depth + 0.4,
                      colour_mix(outline, colour, (uint32_t)(clamp(depth - 0.2, 0, 1) * 256)));
        }
}

/* Walls go last, so that the overlap thickens them evenly. */
static void draw_hexagons(const raster *image, const tw_view *view, const tw_layout *layout) {
    for (int walls = 0; walls < 2; walls++) {
        size_t cell = 0;
        for (tw_tile tile = {0, 0}; tile.y < view->rows; tile.y++)
            for (tile.x = 0; tile.x < view->columns; tile.x++, cell++)
                if ((view->walls[cell] != 0) == walls)
                    draw_hexagon(image, layout, tw_layout_centre(layout, tile),
                                 view->colours[cell]);
    }
}

static tw_status draw_view(tw_view *view, const tw_layout *layout, tw_picture *picture,
                           tw_error *error) {
    size_t size = (size_t)layout->width * (size_t)layout->height * 3;
    uint8_t *bytes = tw_alloc(&view->scene->allocator, size, 1);
    if (!bytes)
        return tw_explain(error, TW_ERROR_MEMORY);
    *picture = (tw_picture){bytes, size, layout->width, layout->height, view->scene->allocator};
    memset(bytes, COLOUR_PAPER & 255, size);
    raster image = {{draw_line, draw_marker, draw_label}, bytes, layout->width, layout->height};
    tw_paint_crowds(view);
    (layout->hexagons ? draw_hexagons : draw_squares)(&image, view, layout);
    return tw_draw_figures(view, layout, &image.canvas, error);
}

tw_status tw_draw_pixels(const tw_scene *scene, tw_picture *picture, tw_error *error) {
    tw_status status = tw_draw_begin(scene, picture, error);
    if (status < 0)
        return status;
    tw_layout layout = tw_lay_out(scene, 1, SIZE_MAX);
    tw_view view;
    status = tw_view_create(scene, layout.stride, &view, error);
    if (status == TW_OK)
        status = draw_view(&view, &layout, picture, error);
    tw_view_release(&view);
    if (status < 0)
        tw_picture_release(picture);
    return status;
}
