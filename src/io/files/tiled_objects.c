/* Turns the objects that are walls into polygons in Tiled's object coordinates. */
#include "tiled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUARTER_POINTS = 256 }; /* follows a curve to five millionths of its radius */

typedef struct object {
    tiled_reader *reader;
    const tiled_layer *layer;
    json_t *node, *model; /* the model is its template's object, or NULL */
    json_t *tileset;      /* of a tile object */
    uint32_t tile_id;
    bool is_tile;
    char name[2 * TILED_NAME_SIZE];
    tiled_point *outline;
    size_t count, capacity;
} object;

/* The object itself if it states `key`, else its template. */
static const json_t *holder(const object *o, const char *key) {
    return json_object_get(o->node, key) ? o->node : o->model;
}

static double number(const object *o, const char *key) {
    return tw_tiled_number(o->reader, holder(o, key), key, 0);
}

static const json_t *shape(const object *o, const char *key) {
    const json_t *value = json_object_get(holder(o, key), key);
    return json_is_false(value) ? NULL : value;
}

static void add_point(object *o, double x, double y) {
    tiled_point *outline =
        tw_files_reserve(o->outline, &o->capacity, o->count + 1, sizeof *outline);
    if (!tw_tiled_have(o->reader, outline))
        return;
    o->outline = outline;
    outline[o->count++] = (tiled_point){x, y};
}

static void add_rectangle(object *o, double x, double y, double width, double height) {
    add_point(o, x, y);
    add_point(o, x + width, y);
    add_point(o, x + width, y + height);
    add_point(o, x, y + height);
}

/* A rectangle with elliptical corners: an ellipse or a capsule. */
static void add_rounded(object *o, double width, double height, double radius_x, double radius_y) {
    for (int quarter = 0; quarter < 4; quarter++) {
        double x = quarter == 0 || quarter == 3 ? width - radius_x : radius_x;
        double y = quarter < 2 ? height - radius_y : radius_y;
        for (int i = 0; i <= QUARTER_POINTS; i++) {
            double angle = (quarter + (double)i / QUARTER_POINTS) * 90 * TW_RADIANS_PER_DEGREE;
            add_point(o, x + radius_x * cos(angle), y + radius_y * sin(angle));
        }
    }
}

static void add_polygon(object *o, const json_t *polygon) {
    size_t i;
    const json_t *point;
    json_array_foreach(polygon, i, point) {
        add_point(o, tw_tiled_number(o->reader, point, "x", 0),
                  tw_tiled_number(o->reader, point, "y", 0));
    }
    const char *at = tw_tiled_text(polygon, "points");
    while (*(at += strspn(at, " "))) {
        size_t size = strcspn(at, " "), comma = strcspn(at, ", ");
        double x, y;
        if (comma == size || !tw_parse_number(at, comma, &x) ||
            !tw_parse_number(at + comma + 1, size - comma - 1, &y) || !(fabs(x) + fabs(y) < 1e15)) {
            tw_tiled_fail(o->reader, TW_ERROR_FORMAT, "%s has a bad point", o->name);
            return;
        }
        add_point(o, x, y);
        at += size;
    }
}

/* The size of a tile's picture along "width" or "height". */
static double picture_size(object *o, const char *side) {
    json_t *tile = tw_tiled_tile(o->reader, o->tileset, o->tile_id);
    char key[16];
    snprintf(key, sizeof key, "tile%s", side);
    double size = tw_tiled_number(o->reader, o->tileset, key, 0);
    snprintf(key, sizeof key, "image%s", side);
    size = tw_tiled_number(o->reader, tile, key, size);
    size = tw_tiled_number(o->reader, json_object_get(tile, "image"), side, size);
    return tw_tiled_number(o->reader, tile, side, size);
}

static void add_picture(object *o, double width, double height) {
    double own_width = picture_size(o, "width"), own_height = picture_size(o, "height");
    width = width ? width : own_width;
    height = height ? height : own_height;
    const char *anchor = tw_tiled_text(o->tileset, "objectalignment");
    if (!*anchor || strcmp(anchor, "unspecified") == 0)
        anchor = o->reader->orientation == TILED_ISOMETRIC ? "bottom" : "bottomleft";
    double x = strstr(anchor, "left") ? 0 : strstr(anchor, "right") ? -width : -width / 2;
    double y = strstr(anchor, "top") ? 0 : strstr(anchor, "bottom") ? -height : -height / 2;
    const json_t *offset = json_object_get(o->tileset, "tileoffset");
    if (own_width >= 1 && own_height >= 1) {
        x += tw_tiled_number(o->reader, offset, "x", 0) * width / own_width;
        y += tw_tiled_number(o->reader, offset, "y", 0) * height / own_height;
    }
    if (width && height)
        add_rectangle(o, x, y, width, height);
}

/* Traces the object about its own position, or returns what it is if it has no area. */
static const char *trace(object *o) {
    double width = number(o, "width"), height = number(o, "height");
    double radius = fmin(width, height) / 2;
    if (shape(o, "polyline"))
        return "a polyline";
    if (shape(o, "point"))
        return "a point";
    if (shape(o, "text"))
        return "text";
    if (o->is_tile)
        add_picture(o, width, height);
    else if (shape(o, "polygon"))
        add_polygon(o, shape(o, "polygon"));
    else if (shape(o, "ellipse") && width && height)
        add_rounded(o, width, height, width / 2, height / 2);
    else if (shape(o, "capsule") && width && height)
        add_rounded(o, width, height, radius, radius);
    else if (width && height)
        add_rectangle(o, 0, 0, width, height);
    return o->count < 3 ? "a shape with no area" : NULL;
}

typedef struct matrix {
    double xx, xy, yx, yy;
} matrix;

static tiled_point apply(matrix m, tiled_point p) {
    return (tiled_point){m.xx * p.x + m.xy * p.y, m.yx * p.x + m.yy * p.y};
}

/* From object coordinates to the screen, where offsets and rotations are measured. */
static matrix projection(tiled_reader *reader) {
    double width = (double)tw_tiled_whole(reader, reader->map, "tilewidth", 0, 1, INT32_MAX);
    double height = (double)tw_tiled_whole(reader, reader->map, "tileheight", 0, 1, INT32_MAX);
    if (reader->orientation == TILED_ISOMETRIC)
        return (matrix){width / height / 2, -width / height / 2, 0.5, 0.5};
    if (reader->orientation == TILED_OBLIQUE)
        return (matrix){1, tw_tiled_number(reader, reader->map, "skewx", 0) / height,
                        tw_tiled_number(reader, reader->map, "skewy", 0) / width, 1};
    return (matrix){1, 0, 0, 1};
}

static matrix rotation(double degrees) {
    double c = cos(degrees * TW_RADIANS_PER_DEGREE), s = sin(degrees * TW_RADIANS_PER_DEGREE);
    if (fmod(degrees, 90) == 0) {
        c = round(c);
        s = round(s);
    }
    return (matrix){c, -s, s, c};
}

static void place(object *o) {
    tiled_reader *reader = o->reader;
    matrix to = projection(reader);
    double determinant = to.xx * to.yy - to.xy * to.yx;
    if (fabs(determinant) < 1e-12) {
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "the map's skew flattens its tiles");
        return;
    }
    matrix from = {to.yy / determinant, -to.xy / determinant, -to.yx / determinant,
                   to.xx / determinant};
    tiled_point at = apply(from, (tiled_point){o->layer->offset[0] - reader->grid_offset[0],
                                               o->layer->offset[1] - reader->grid_offset[1]});
    at.x += number(o, "x");
    at.y += number(o, "y");
    double degrees = number(o, "rotation");
    matrix turn = rotation(degrees);
    bool upright = o->is_tile && reader->orientation == TILED_ISOMETRIC;
    for (tiled_point *p = o->outline; p < o->outline + o->count; p++) {
        if (upright || degrees != 0)
            *p = apply(from, apply(turn, upright ? *p : apply(to, *p)));
        *p = (tiled_point){at.x + p->x, at.y + p->y};
    }
}

static bool is_wall(object *o) {
    tiled_reader *reader = o->reader;
    const char *source = tw_tiled_text(o->node, "template");
    json_t *template = *source ? tw_tiled_load(reader, reader->path, source) : NULL;
    o->model = json_object_get(template, "object");
    if (template && !o->model)
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "%s is not a template", tw_tiled_path(template));

    const char *name = tw_tiled_text(holder(o, "name"), "name");
    snprintf(o->name, sizeof o->name, "object %.0f%s%.100s%s in layer \"%s\"", number(o, "id"),
             *name ? " \"" : "", name, *name ? "\"" : "", o->layer->name);
    tiled_traits traits = tw_tiled_inherit(tw_tiled_wall_traits(reader, o->node, o->name),
                                           tw_tiled_wall_traits(reader, o->model, o->name));
    const json_t *gid_holder = holder(o, "gid");
    uint32_t gid = (uint32_t)tw_tiled_whole(reader, gid_holder, "gid", 0, INT32_MIN, UINT32_MAX);
    o->is_tile = (gid & TILED_GID_MASK) != 0;
    if (o->is_tile) {
        o->tileset = tw_tiled_tileset(reader, gid_holder == o->node ? reader->map : template,
                                      gid & TILED_GID_MASK, &o->tile_id);
        traits =
            tw_tiled_inherit(traits, tw_tiled_tile_traits(reader, o->tileset, o->tile_id, true));
    }
    return o->layer->walls || traits.wall == TILED_WALL;
}

void tw_tiled_paint_objects(tiled_reader *reader, const tiled_layer *layer) {
    size_t i;
    json_t *node;
    json_array_foreach(json_object_get(layer->node, "objects"), i, node) {
        object o = {.reader = reader, .layer = layer, .node = node};
        if (reader->status != TW_OK || !is_wall(&o))
            continue;
        const char *unusable = trace(&o);
        if (unusable) {
            tw_files_ask(reader->document,
                         "%s is %s, which cannot block tiles; redraw it as a rectangle or a "
                         "polygon, or leave the layer out with --skip-layer",
                         o.name, unusable);
        } else {
            place(&o);
            reader->thin_objects += !tw_tiled_fill(reader, o.outline, o.count);
        }
        free(o.outline);
    }
}
