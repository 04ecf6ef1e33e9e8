/* Finds a tile in its tileset, and works out what properties mean for movement. */
#include "tiled.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INDEX_KEY "#index"

/* ---- Properties ---- */

typedef struct scan {
    tiled_reader *reader;
    const char *owner;
    bool walls_only;
    tiled_traits traits;
    char path[TILED_NAME_SIZE]; /* of the property in hand, such as "Biome.move_cost" */
    char cost_path[TILED_NAME_SIZE];
} scan;

static bool is_named(const scan *s, const char *leaf, const char *name, size_t size) {
    tw_span wanted = {name, name + size};
    return tw_files_same(wanted, leaf) || tw_files_same(wanted, s->path);
}

/* 1, 0, or -1 for a value that is neither. Before it had types, Tiled kept all values as text. */
static int truth(const json_t *value) {
    double number;
    if (json_is_boolean(value))
        return json_is_true(value);
    if (tw_tiled_as_number(value, &number))
        return number != 0;
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    if (tw_files_among("true yes ", text))
        return 1;
    return !*text || tw_files_among("false no ", text) ? 0 : -1;
}

static bool equals(const json_t *value, const char *wanted) {
    double a, b;
    if (tw_files_among("true false ", wanted))
        return truth(value) == tw_files_among("true ", wanted);
    if (tw_parse_number(wanted, strlen(wanted), &b))
        return json_is_boolean(value) ? truth(value) == b : tw_tiled_as_number(value, &a) && a == b;
    return json_is_string(value) && tw_files_same(tw_files_span(wanted), json_string_value(value));
}

static void set_wall(scan *s, int wall, const char *used) {
    if (wall < 0) {
        tw_files_ask(s->reader->document, "%s: the property \"%s\" is neither true nor false",
                     s->owner, s->path);
    } else if (wall) {
        s->traits.wall = TILED_WALL;
        tw_tiled_list(s->reader, TILED_WALL_PROPERTIES, used);
    } else if (s->traits.wall == TILED_WALL_UNSTATED) {
        s->traits.wall = TILED_NO_WALL;
    }
}

static void look_for_wall(scan *s, const char *leaf, const json_t *value) {
    tw_strings wanted = s->reader->options->tiled.wall_properties;
    bool named = false;
    for (size_t i = 0; i < wanted.count; i++) {
        const char *option = wanted.items[i];
        size_t size = strcspn(option, "=");
        if (!is_named(s, leaf, option, size))
            continue;
        named = true;
        tw_tiled_list(s->reader, TILED_MATCHED_PROPERTIES, option);
        set_wall(s, option[size] ? equals(value, option + size + 1) : truth(value), option);
    }
    if (!named && tw_files_among("collides solid blocked ", leaf))
        set_wall(s, truth(value), s->path);
}

/* NaN if the value is left empty, or is no number. */
static double number_of(scan *s, const json_t *value, tiled_list list) {
    double number;
    if (json_is_null(value) || (json_is_string(value) && json_string_length(value) == 0))
        return NAN;
    tw_tiled_list(s->reader, list, s->path);
    if (tw_tiled_as_number(value, &number))
        return isnan(number) ? INFINITY : number;
    tw_files_ask(s->reader->document, "%s: the property \"%s\" is not a number%s%.40s", s->owner,
                 s->path, json_is_string(value) ? ": " : "",
                 json_is_string(value) ? json_string_value(value) : "");
    return NAN;
}

static void take_cost(scan *s, const json_t *value) {
    double cost = number_of(s, value, TILED_COST_PROPERTIES);
    if (isnan(cost))
        return;
    if (!isnan(s->traits.cost) && cost != s->traits.cost)
        tw_files_ask(s->reader->document,
                     "%s has two costs, \"%s\" and \"%s\": choose one with --cost-property",
                     s->owner, s->cost_path, s->path);
    s->traits.cost = cost;
    memcpy(s->cost_path, s->path, sizeof s->path);
}

static void take_value(scan *s, const char *leaf, const json_t *value) {
    const char *cost = s->reader->options->tiled.cost_property;
    const char *height = s->reader->options->tiled.height_property;
    look_for_wall(s, leaf, value);
    if (s->walls_only)
        return;
    tw_tiled_list(s->reader, TILED_PROPERTIES, s->path);
    if (height && is_named(s, leaf, height, strlen(height)))
        s->traits.height = number_of(s, value, TILED_HEIGHT_PROPERTIES);
    else if (cost ? is_named(s, leaf, cost, strlen(cost))
                  : tw_files_among("cost movecost move_cost ", leaf))
        take_cost(s, value);
}

static void scan_properties(scan *s, json_t *properties, int depth);

static void scan_property(scan *s, const char *name, json_t *value, int depth) {
    size_t parent = strlen(s->path);
    snprintf(s->path + parent, sizeof s->path - parent, "%s%s", parent ? "." : "", name);
    if (json_is_object(value) || json_is_array(value))
        scan_properties(s, value, depth + 1);
    else if (value)
        take_value(s, name, value);
    s->path[parent] = '\0';
}

/* Takes a list of names and values, or the plain object of class values and of old files. */
static void scan_properties(scan *s, json_t *properties, int depth) {
    if (depth > TILED_MAX_NESTING) {
        tw_tiled_fail(s->reader, TW_ERROR_TOO_LARGE,
                      "%s: properties are nested past the limit of %d", s->owner,
                      TILED_MAX_NESTING);
        return;
    }
    const char *name;
    size_t i;
    json_t *item;
    json_object_foreach(properties, name, item) {
        scan_property(s, name, item, depth);
    }
    json_array_foreach(properties, i, item) {
        json_t *members = json_object_get(item, "properties");
        if (*tw_tiled_text(item, "name"))
            scan_property(s, tw_tiled_text(item, "name"),
                          members ? members : json_object_get(item, "value"), depth);
    }
}

static scan start_scan(tiled_reader *reader, const char *owner, bool walls_only) {
    return (scan){.reader = reader,
                  .owner = owner,
                  .walls_only = walls_only,
                  .traits = {.cost = NAN, .height = NAN}};
}

/* Tiled calls the class of a tile or an object "type", except in version 1.9. */
static void scan_node(scan *s, json_t *node, bool type_is_class) {
    const char *key = type_is_class && *tw_tiled_text(node, "type") ? "type" : "class";
    if (*tw_tiled_text(node, key))
        scan_property(s, "class", json_object_get(node, key), 0);
    scan_properties(s, json_object_get(node, "properties"), 0);
}

tiled_traits tw_tiled_traits(tiled_reader *reader, json_t *node, const char *owner) {
    scan s = start_scan(reader, owner, false);
    scan_node(&s, node, false);
    return s.traits;
}

tiled_traits tw_tiled_wall_traits(tiled_reader *reader, json_t *node, const char *owner) {
    scan s = start_scan(reader, owner, true);
    scan_node(&s, node, true);
    return s.traits;
}

tiled_traits tw_tiled_inherit(tiled_traits own, tiled_traits parent) {
    return (tiled_traits){own.wall == TILED_WALL_UNSTATED ? parent.wall : own.wall,
                          isnan(own.cost) ? parent.cost : own.cost,
                          isnan(own.height) ? parent.height : own.height};
}

/* ---- Tilesets ---- */

static uint32_t first_gid(tiled_reader *reader, const json_t *reference) {
    return (uint32_t)tw_tiled_whole(reader, reference, "firstgid", 1, 0, TILED_GID_MASK);
}

static int by_first_gid(const void *a, const void *b) {
    uint32_t x = ((const tiled_tileset *)a)->first, y = ((const tiled_tileset *)b)->first;
    return (x > y) - (x < y);
}

void tw_tiled_index_tilesets(tiled_reader *reader) {
    const json_t *references = json_object_get(reader->map, "tilesets");
    size_t count = json_array_size(references);
    reader->tilesets = calloc(count + 1, sizeof *reader->tilesets);
    if (!tw_tiled_have(reader, reader->tilesets))
        return;
    for (size_t i = 0; i < count; i++) {
        json_t *reference = json_array_get(references, i);
        reader->tilesets[i] = (tiled_tileset){first_gid(reader, reference), reference};
    }
    reader->tileset_count = count;
    qsort(reader->tilesets, count, sizeof *reader->tilesets, by_first_gid);
}

static json_t *reference_of(const tiled_reader *reader, uint32_t gid) {
    size_t low = 0, high = reader->tileset_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (reader->tilesets[middle].first <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? reader->tilesets[low - 1].reference : NULL;
}

/* A tileset is loaded when one of its tiles is met: maps often list some that they no longer use.
 */
json_t *tw_tiled_tileset(tiled_reader *reader, json_t *owner, uint32_t gid, uint32_t *id) {
    bool in_map = owner == reader->map;
    json_t *reference = in_map ? reference_of(reader, gid) : json_object_get(owner, "tileset");
    const char *source = tw_tiled_text(reference, "source");
    *id = gid - first_gid(reader, reference);
    if (!*source)
        return reference;
    json_t *tileset = tw_tiled_load(reader, in_map ? reader->path : tw_tiled_path(owner), source);
    const char *type = tw_tiled_text(tileset, "type");
    if (*type && strcmp(type, "tileset") != 0)
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "%s is not a tileset", tw_tiled_path(tileset));
    return tileset;
}

typedef struct id_key {
    char text[16];
} id_key;

static id_key key_of(uint32_t id) {
    id_key key;
    snprintf(key.text, sizeof key.text, "%lu", (unsigned long)id);
    return key;
}

json_t *tw_tiled_tile(tiled_reader *reader, json_t *tileset, uint32_t id) {
    json_t *tiles = json_object_get(tileset, "tiles");
    /* Before version 1.2 the tiles were already an object keyed by id. */
    if (!json_is_array(tiles))
        return json_object_get(tiles, key_of(id).text);
    json_t *index = json_object_get(tileset, INDEX_KEY);
    if (!index) {
        index = json_object();
        if (!tw_tiled_have(reader, json_object_set_new(tileset, INDEX_KEY, index) == 0))
            return NULL;
        size_t i;
        json_t *tile;
        json_array_foreach(tiles, i, tile) {
            uint32_t own = (uint32_t)tw_tiled_whole(reader, tile, "id", -1, 0, TILED_GID_MASK);
            tw_tiled_have(reader, json_object_set(index, key_of(own).text, tile) == 0);
        }
    }
    return json_object_get(index, key_of(id).text);
}

tiled_traits tw_tiled_tile_traits(tiled_reader *reader, json_t *tileset, uint32_t id,
                                  bool as_object) {
    const char *name = tw_tiled_text(tileset, "name");
    char owner[TILED_NAME_SIZE];
    snprintf(owner, sizeof owner, "tile %lu of tileset \"%s\"", (unsigned long)id, name);
    json_t *tile = tw_tiled_tile(reader, tileset, id);
    scan s = start_scan(reader, owner, as_object);
    scan_node(&s, tile, true);
    json_t *old_properties = json_object_get(tileset, "tileproperties");
    scan_properties(&s, json_object_get(old_properties, key_of(id).text), 0);
    if (json_array_size(json_object_get(json_object_get(tile, "objectgroup"), "objects"))) {
        tw_tiled_list(reader, TILED_SHAPED_TILESETS, name);
        if (reader->options->tiled.wall_shapes)
            s.traits.wall = TILED_WALL;
    }
    scan shared = start_scan(reader, owner, as_object);
    scan_node(&shared, tileset, false);
    return tw_tiled_inherit(s.traits, shared.traits);
}
