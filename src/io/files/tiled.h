/* The parts of the Tiled reader. Both of Tiled's syntaxes become one tree, shaped like its JSON. */
#ifndef TILEWAY_FILES_TILED_H
#define TILEWAY_FILES_TILED_H

#include "readers.h"

#include <jansson.h>

enum { TILED_MAX_NESTING = 100, TILED_NAME_SIZE = 256 };

/* What the properties of a tile, an object or a layer say. Unstated numbers are NaN. */
typedef struct tiled_traits {
    enum { TILED_WALL_UNSTATED, TILED_WALL, TILED_NO_WALL } wall;
    double cost, height;
} tiled_traits;

typedef struct tiled_layer {
    json_t *node;
    char name[TILED_NAME_SIZE]; /* with its groups */
    bool has_tiles;             /* or else objects */
    bool walls;                 /* everything on it is a wall */
    tiled_traits traits;        /* for its tiles that state none */
    double offset[2];           /* in screen pixels, with its groups' */
} tiled_layer;

typedef struct tiled_tileset {
    uint32_t first;
    json_t *reference; /* the map's entry: the tileset itself, or its source */
} tiled_tileset;

typedef struct tiled_cached_tile {
    uint32_t gid;
    tiled_traits traits;
} tiled_cached_tile;

typedef enum tiled_orientation {
    TILED_ORTHOGONAL,
    TILED_ISOMETRIC,
    TILED_OBLIQUE,
    TILED_STAGGERED,
    TILED_HEXAGONAL
} tiled_orientation;

/* The sets of names that the notes and questions list. */
typedef enum tiled_list {
    TILED_LAYERS,
    TILED_PROPERTIES,
    TILED_WALL_LAYERS,
    TILED_WALL_PROPERTIES,
    TILED_COST_PROPERTIES,
    TILED_HEIGHT_PROPERTIES,
    TILED_SKIPPED_LAYERS,
    TILED_SHAPED_TILESETS,
    TILED_MATCHED_LAYERS, /* the options that have found their layer */
    TILED_MATCHED_PROPERTIES,
    TILED_LIST_COUNT
} tiled_list;

/* Bits of a cell while the layers are read. */
enum { TILED_CELL_WALL = 1, TILED_CELL_FILLED = 2, TILED_CELL_PRICED = 4 };

typedef struct tiled_reader {
    const tw_file_options *options;
    const char *path;
    tw_document *document;
    tw_status status; /* the first failure; every later step does nothing */
    tw_error *error;

    json_t *map;
    json_t *files; /* tilesets and templates, by path */
    json_t *lists[TILED_LIST_COUNT];
    tiled_orientation orientation;
    bool infinite, stagger_x, stagger_even;
    tiled_layer *layers; /* from the bottom up */
    size_t layer_count, layer_capacity;
    tiled_tileset *tilesets; /* by first gid */
    size_t tileset_count;
    tiled_cached_tile *cache;

    uint8_t *cells;
    double *costs, *heights; /* NULL until a tile has one */
    double grid_offset[2];   /* the offset that all tile layers share */
    size_t thin_objects;     /* walls that cover no tile's centre */
} tiled_reader;

#define TILED_GID_MASK 0x0FFFFFFFU /* the four top bits flip and turn a tile */

/* ---- tiled_tree.c ---- */

/* Records the first failure. Returns false. */
bool tw_tiled_fail(tiled_reader *reader, tw_status status, const char *format, ...) TW_PRINTF(3);
/* Fails for lack of memory unless `allocated`, which it returns. */
static inline bool tw_tiled_have(tiled_reader *reader, bool allocated) {
    if (!allocated)
        tw_tiled_fail(reader, TW_ERROR_MEMORY, "out of memory");
    return allocated;
}
/* NULL after a failure. `name` prefixes the message, and is NULL for the map. */
json_t *tw_tiled_parse(tiled_reader *reader, const char *name, const char *bytes, size_t size);
/* A tileset or a template named by the file at `from`. The reader owns it. */
json_t *tw_tiled_load(tiled_reader *reader, const char *from, const char *source);
/* The path of such a file. */
const char *tw_tiled_path(const json_t *loaded);
/* "" if absent. */
const char *tw_tiled_text(const json_t *node, const char *key);
/* A JSON number, or text that holds one. */
bool tw_tiled_as_number(const json_t *value, double *number);
double tw_tiled_number(tiled_reader *reader, const json_t *node, const char *key, double absent);
int64_t tw_tiled_whole(tiled_reader *reader, const json_t *node, const char *key, int64_t absent,
                       int64_t least, int64_t most);
void tw_tiled_list(tiled_reader *reader, tiled_list list, const char *name);

/* ---- tiled_xml.c ---- */

json_t *tw_tiled_parse_xml(const char *bytes, size_t size, tw_status *status, tw_error *error);

/* ---- tiled_data.c ---- */

/* Passes the `count` ids of a layer or one of its chunks to `take`, in order and in pieces. */
void tw_tiled_decode(tiled_reader *reader, const tiled_layer *layer, const json_t *chunk,
                     size_t count, void (*take)(void *context, const uint32_t *gids, size_t count),
                     void *context);

/* ---- tiled_tiles.c ---- */

void tw_tiled_index_tilesets(tiled_reader *reader);
/* The tileset, among those that `owner` (the map or a template) uses, of a gid, and its id there.
 */
json_t *tw_tiled_tileset(tiled_reader *reader, json_t *owner, uint32_t gid, uint32_t *id);
/* NULL if the tileset says nothing of the tile. */
json_t *tw_tiled_tile(tiled_reader *reader, json_t *tileset, uint32_t id);
/* Of a tile that is placed as an object, only walls count. */
tiled_traits tw_tiled_tile_traits(tiled_reader *reader, json_t *tileset, uint32_t id,
                                  bool as_object);
/* What the class and properties of `node` say. `owner` names it in messages. */
tiled_traits tw_tiled_traits(tiled_reader *reader, json_t *node, const char *owner);
/* The same for an object, of which only walls count. */
tiled_traits tw_tiled_wall_traits(tiled_reader *reader, json_t *node, const char *owner);
/* Fills what `own` leaves unstated. */
tiled_traits tw_tiled_inherit(tiled_traits own, tiled_traits parent);

/* ---- tiled_layers.c ---- */

/* Flattens the groups into reader->layers. */
void tw_tiled_collect_layers(tiled_reader *reader);
tw_frame tw_tiled_frame(tiled_reader *reader);
/* Marks a tile layer's cells, and returns whether it holds nothing but walls. */
bool tw_tiled_paint_tiles(tiled_reader *reader, const tiled_layer *layer);
/* The index in the document's arrays of a cell inside the frame. */
size_t tw_tiled_cell(const tiled_reader *reader, int32_t x, int32_t y);

/* ---- tiled_objects.c ---- */

void tw_tiled_paint_objects(tiled_reader *reader, const tiled_layer *layer);

/* ---- tiled_fill.c ---- */

typedef struct tiled_point {
    double x, y;
} tiled_point;

/* Walls the cells whose centres are inside a polygon in Tiled's object coordinates, its top and
 * left sides included. Returns whether there were any. */
bool tw_tiled_fill(tiled_reader *reader, const tiled_point *corners, size_t count);

#endif
