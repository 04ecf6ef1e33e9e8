/* Tileway: exact shortest paths on tile maps.
 *
 * A map holds the tiles. Rules say how one kind of unit moves on it. A searcher holds scratch
 * memory and threads. Maps, rules and prepared indexes may be shared by any number of threads; a
 * searcher serves one call at a time. An edit needs the map and everything made from it to itself.
 * Destroy a map after everything made from it. Every destroy function accepts NULL.
 *
 * A function that can fail returns a negative status and fills `error`, which may be NULL. Its
 * objects stay usable. A zeroed options struct means the defaults, except for tw_rules_options. */
#ifndef TILEWAY_TILEWAY_H
#define TILEWAY_TILEWAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TW_VERSION "0.1.0"

#if defined(_WIN32) && defined(TW_BUILD_SHARED)
#define TW_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(TW_BUILD_SHARED)
#define TW_API __attribute__((visibility("default")))
#else
#define TW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

#define TW_MAX_TILES (1 << 30) /* width x height */
#define TW_MAX_SIDE (1 << 26)  /* width or height */

typedef enum tw_status {
    TW_OK = 0,
    TW_FOUND = 0,
    TW_NO_PATH = 1,
    TW_START_BLOCKED = 2,
    TW_GOAL_BLOCKED = 3,
    TW_CLOSEST = 4,            /* the path ends as near to the goal as it can */
    TW_LIMIT = 5,              /* max_work was spent; tw_resume_path goes on */
    TW_ERROR_ARGUMENT = -1,    /* a value that makes no sense */
    TW_ERROR_OFF_MAP = -2,     /* a tile outside the map */
    TW_ERROR_MEMORY = -3,      /* an allocation or a thread start failed */
    TW_ERROR_TOO_LARGE = -4,   /* past a stated limit */
    TW_ERROR_UNSUPPORTED = -5, /* this algorithm or build cannot do what was asked */
    TW_ERROR_STALE = -6,       /* the map has changed since the field, search or index was made */
    TW_ERROR_CANCELLED = -7,   /* the progress callback returned false */
    TW_ERROR_FORMAT = -8,      /* damaged or ambiguous input */
    TW_ERROR_FILE = -9         /* the system could not read or write */
} tw_status;

/* One line that names the cause. Written only on failure. */
typedef struct tw_error {
    char message[1024];
} tw_error;

/* Column and row, from 0 at the top left. */
typedef struct tw_tile {
    int32_t x, y;
} tw_tile;

typedef struct tw_tiles {
    const tw_tile *tiles;
    size_t count;
} tw_tiles;

/* Both NULL for the C library's. Blocks must be aligned as malloc's are. With more than one thread
 * the hooks are called concurrently. */
typedef struct tw_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
} tw_allocator;

/* Directions are numbered round the tile, so the opposite of d is d + half their count. */
typedef enum tw_grid {
    TW_SQUARE4,    /* E S W N */
    TW_SQUARE8,    /* E SE S SW W NW N NE */
    TW_HEX_ODD_R,  /* E SE SW W NW NE; pointy top, odd rows half a tile to the right */
    TW_HEX_EVEN_R, /* the same with even rows shifted */
    TW_HEX_ODD_Q,  /* S SE NE N NW SW; flat top, odd columns half a tile lower */
    TW_HEX_EVEN_Q  /* the same with even columns shifted */
} tw_grid;

typedef enum tw_wrap { TW_WRAP_NONE, TW_WRAP_X, TW_WRAP_Y, TW_WRAP_XY } tw_wrap;

/* A diagonal needs both, one or none of the two places beside it open. */
typedef enum tw_corners { TW_CORNERS_NEVER, TW_CORNERS_ONE, TW_CORNERS_ALWAYS } tw_corners;

/* The ground cost of a step: that of the tile entered, or the mean of both tiles. */
typedef enum tw_step { TW_STEP_ENTERED, TW_STEP_MEAN } tw_step;

typedef enum tw_climb {
    TW_CLIMB_STEEP,   /* length x ground + max(0, |rise| - 1) */
    TW_CLIMB_NONE,    /* length x ground */
    TW_CLIMB_LINEAR,  /* length x ground + climb_up x ascent + climb_down x descent */
    TW_CLIMB_TOBLER,  /* ground x seconds by Tobler's hiking function; no step over 60 degrees */
    TW_CLIMB_LANGMUIR /* ground x seconds by Langmuir's rule */
} tw_climb;

typedef enum tw_algorithm {
    TW_AUTO,          /* the fastest, chosen from the map, rules and query alone */
    TW_DP,            /* fills the memo outward from the goal */
    TW_ASTAR,         /* A* */
    TW_BIDIRECTIONAL, /* A* from both ends */
    TW_PARALLEL,      /* the same search and tiles, one thread from each end */
    TW_JPS            /* jump point search; TW_ERROR_UNSUPPORTED where it would not be exact */
} tw_algorithm;

/* Which of the equally cheap paths to give. */
typedef enum tw_shape { TW_SHAPE_ANY, TW_SHAPE_STRAIGHT, TW_SHAPE_FEWEST_TURNS } tw_shape;

typedef enum tw_names {
    TW_STATUS_NAMES,
    TW_GRID_NAMES,
    TW_WRAP_NAMES,
    TW_CORNERS_NAMES,
    TW_STEP_NAMES,
    TW_CLIMB_NAMES,
    TW_ALGORITHM_NAMES,
    TW_SHAPE_NAMES
} tw_names;

/* The name of an enum's value, such as "hex-odd-r" or "no-path"; NULL if it has none. */
TW_API const char *tw_name(tw_names names, int value);
/* The reverse, in any letter case. The error lists the valid names. */
TW_API tw_status tw_parse_name(tw_names names, const char *name, int *value, tw_error *error);
/* 4, 6 or 8. */
TW_API int tw_direction_count(tw_grid grid);
/* Where a tile is drawn, with centres one straight step apart at distance 1 and y downward. */
TW_API void tw_tile_centre(tw_grid grid, tw_tile tile, double *x, double *y);

/* ---- Maps ---- */

typedef struct tw_map tw_map;

typedef enum tw_type { TW_U8, TW_I16, TW_U16, TW_I32, TW_I64, TW_F32, TW_F64 } tw_type;

/* width x height aligned numbers, row after row. NULL data means that the layer is absent. */
typedef struct tw_array {
    const void *data;
    tw_type type;
} tw_array;

typedef struct tw_map_options {
    int32_t width, height;
    tw_grid grid;
    tw_wrap wrap;
    tw_array blocked; /* not 0: blocked */
    tw_array costs;   /* 1e-100 to 1e100; infinity or NaN: blocked. Absent: 1 */
    tw_array heights; /* within 1e100 of 0; infinity or NaN: blocked. Absent: 0 */
    tw_array terrain; /* whole numbers from 0 to 255, priced by each unit's rules. Absent: 0 */
    /* Both or neither, on square grids: the true width and height of a cell in each row. They give
     * the length of every step, so the rules may set neither `diagonal` nor `cell_size`. */
    const double *cell_widths, *cell_heights;
    tw_allocator allocator; /* serves the map and all that is made from it */
} tw_map_options;

typedef struct tw_map_info {
    int32_t width, height;
    tw_grid grid;
    tw_wrap wrap;
    bool has_costs, has_heights, has_terrain;
    const double *cell_widths, *cell_heights; /* the map's own copies, or NULL */
    uint64_t version;                         /* grows with each edit that changes something */
} tw_map_info;

typedef enum tw_layer {
    TW_LAYER_BLOCKED,
    TW_LAYER_COST,
    TW_LAYER_HEIGHT,
    TW_LAYER_TERRAIN
} tw_layer;

/* An edge or a link, one way. */
typedef struct tw_connection {
    tw_tile from, to;
    double cost;
} tw_connection;

/* Copies the arrays. */
TW_API tw_status tw_map_create(const tw_map_options *options, tw_map **map, tw_error *error);
TW_API void tw_map_destroy(tw_map *map);
TW_API tw_map_info tw_map_describe(const tw_map *map);
/* Reads `count` tiles of a layer in row order, from `first` on and past the ends of rows.
 * TW_LAYER_BLOCKED gives 0 for an open tile, else the sum of 1 if marked blocked, 2 if blocked by
 * its cost and 4 if by its height. The other layers give the last valid value.
 */
TW_API tw_status tw_map_read(const tw_map *map, tw_layer layer, tw_tile first, size_t count,
                             double *values, tw_error *error);
/* The tile one step in `direction`, across a wrap too; false if there is none. */
TW_API bool tw_map_neighbour(const tw_map *map, tw_tile tile, int direction, tw_tile *neighbour);
/* The fewest steps between two tiles of the map, were it empty. */
TW_API int32_t tw_map_distance(const tw_map *map, tw_tile a, tw_tile b);

/* Edits one tile and patches all the map's rules. Values are as in tw_map_options. Setting
 * TW_LAYER_BLOCKED to 0 opens the tile whichever layer blocked it. */
TW_API tw_status tw_map_set(tw_map *map, tw_layer layer, tw_tile tile, double value,
                            tw_error *error);
/* Sets the extra cost of crossing the side that two tiles share: 0 for none, infinity for a wall.
 * A wall one way is a ledge. */
TW_API tw_status tw_map_set_edge(tw_map *map, tw_connection edge, bool both_ways, tw_error *error);
/* Sets the whole cost of a step between any two tiles. Infinity removes the link. */
TW_API tw_status tw_map_set_link(tw_map *map, tw_connection link, bool both_ways, tw_error *error);
/* These write up to `capacity` entries and return how many there are. */
TW_API size_t tw_map_edges(const tw_map *map, tw_connection *edges, size_t capacity);
TW_API size_t tw_map_links(const tw_map *map, tw_connection *links, size_t capacity);

/* ---- Rules: one kind of unit on one map ---- */

typedef struct tw_rules tw_rules;

typedef struct tw_rules_options {
    tw_corners corners;
    tw_step step;
    tw_climb climb;
    double climb_up, climb_down; /* for TW_CLIMB_LINEAR; at least 0 */
    double diagonal;             /* 1 to 2; 0 for the square root of 2 */
    double cell_size;            /* scales lengths; 0 for none, which walking times refuse */
    double max_up, max_down;     /* the greatest rise and fall of a step; infinity for no limit */
    double max_slope;            /* the greatest |rise| / length; infinity for no limit */
    int32_t unit_size;           /* n x n tiles from its top left; on hexes n - 1 rings. 1 to 64 */
    /* A factor on the tile's cost for each terrain type; infinity blocks, as does a type past the
     * end of the table. NULL ignores terrain. Copied. */
    const double *terrain_costs;
    size_t terrain_count;
} tw_rules_options;

TW_API tw_rules_options tw_default_rules(void);
/* NULL options mean the defaults. Safe while other threads search the map. */
TW_API tw_status tw_rules_create(tw_map *map, const tw_rules_options *options, tw_rules **rules,
                                 tw_error *error);
TW_API void tw_rules_destroy(tw_rules *rules);
/* Builds now the regions and tables that many queries with `algorithm` would otherwise build once
 * they have earned them. It changes speed and `expanded`, never a path. */
TW_API tw_status tw_rules_warm(const tw_rules *rules, tw_algorithm algorithm, tw_error *error);
/* Whether the unit can stand there. */
TW_API bool tw_rules_open(const tw_rules *rules, tw_tile tile);
/* Counts the groups of open places that are joined by steps in either direction. */
TW_API tw_status tw_rules_count_regions(const tw_rules *rules, size_t *count, tw_error *error);

/* ---- Searchers ---- */

typedef struct tw_searcher tw_searcher;

typedef struct tw_searcher_options {
    int threads; /* the most to use, the caller's included; 0 means 1. Started on first need */
    /* The host's job system, used instead of our threads. It calls job(argument, i) once for each
     * i below `count`, in any order and on any threads, and returns when all have returned. */
    void (*run_jobs)(void *context, void (*job)(void *argument, int index), void *argument,
                     int count);
    /* Called on the caller's thread every few milliseconds of a long call, with a rough fraction
     * done. Return false to cancel. */
    bool (*progress)(void *context, double fraction);
    void *context;
} tw_searcher_options;

/* NULL options mean one thread. A searcher serves all the rules of its map. */
TW_API tw_status tw_searcher_create(const tw_map *map, const tw_searcher_options *options,
                                    tw_searcher **searcher, tw_error *error);
TW_API void tw_searcher_destroy(tw_searcher *searcher);
/* The cores that this process may run on. */
TW_API int tw_core_count(void);

/* ---- Paths ---- */

typedef struct tw_prepared tw_prepared;

/* What holds for one query only. The unit's own tiles at the start are exempt from the first two.
 */
typedef struct tw_overlay {
    tw_tiles blocked;   /* other units; they count for `corners` too */
    tw_tiles pass_only; /* may be crossed, but no path ends there */
    tw_tiles stops;     /* entering one ends the move; starting on one does not */
} tw_overlay;

typedef struct tw_query {
    tw_tile start, goal;
    tw_tiles goals; /* if not empty, replaces `goal`: the path goes to the cheapest of them */
    tw_tiles via;   /* visited in order on the way */
    int32_t within; /* any tile this many steps from a goal will do, walls aside */
    bool closest;   /* if no goal can be reached, go to the tile nearest to one */
    tw_overlay overlay;
    tw_algorithm algorithm;
    tw_shape shape;
    const tw_prepared *prepared; /* used by TW_AUTO when it is valid for the query */
    uint64_t max_work;           /* tiles to expand before returning TW_LIMIT; 0 for no cap */
    bool cost_only;              /* list no tiles */
    bool keep_explored;          /* for tw_searcher_explored */
    bool force_threads;          /* TW_PARALLEL uses its second thread however short the search */
} tw_query;

typedef struct tw_path {
    tw_status status;
    double cost;            /* infinity when there is no path */
    const tw_tile *tiles;   /* start to goal; the searcher's, valid until its next call */
    size_t count;           /* 0 when there is no path */
    uint64_t expanded;      /* tiles, jump points or index nodes */
    tw_algorithm algorithm; /* the one that ran; TW_AUTO for a method that has no other name */
    int threads;            /* how many took part */
    bool prepared;          /* whether the index gave the answer */
} tw_path;

/* Finds a cheapest path and returns its status. Checked in this order: a tile off the map, a
 * blocked start, a blocked goal. Once tw_rules_warm has run, a searcher that has answered a query
 * as large allocates nothing.
 */
TW_API tw_status tw_find_path(tw_searcher *searcher, const tw_rules *rules, const tw_query *query,
                              tw_path *path, tw_error *error);
/* Goes on after TW_LIMIT, for up to `max_work` more tiles (0 for no cap). TW_ERROR_STALE after an
 * edit; TW_ERROR_ARGUMENT if the searcher has done other work since. */
TW_API tw_status tw_resume_path(tw_searcher *searcher, uint64_t max_work, tw_path *path,
                                tw_error *error);
/* TW_FOUND, TW_NO_PATH, TW_START_BLOCKED or TW_GOAL_BLOCKED. Searches only if regions cannot tell.
 */
TW_API tw_status tw_can_reach(tw_searcher *searcher, const tw_rules *rules, tw_tile start,
                              tw_tile goal, tw_error *error);
/* After a query with keep_explored, or at TW_LIMIT, writes width x height bytes: bit 0 for tiles
 * reached from the start, bit 1 for those reached from the goal. */
TW_API void tw_searcher_explored(const tw_searcher *searcher, uint8_t *explored);

/* Answers `count` queries on the searcher's threads, each as tw_find_path would, and returns TW_OK
 * or the error of the first query that has one. All the tiles stay valid until the next call. */
TW_API tw_status tw_find_paths(tw_searcher *searcher, const tw_rules *rules,
                               const tw_query *queries, size_t count, tw_path *paths,
                               tw_error *error);
/* Writes the cost from each start (a row) to each goal (a column); infinity where there is no
 * path. `prepared` may be NULL. */
TW_API tw_status tw_cost_matrix(tw_searcher *searcher, const tw_rules *rules,
                                const tw_prepared *prepared, tw_tiles starts, tw_tiles goals,
                                double *costs, tw_error *error);

/* Checks and prices any path. Returns TW_FOUND, or TW_START_BLOCKED, TW_GOAL_BLOCKED or TW_NO_PATH
 * with the first fault in `error`. `running`, unless NULL, gets the cost so far at each tile.
 * `overlay` may be NULL. The searcher's last path stays valid and may be passed in. */
TW_API tw_status tw_price_path(tw_searcher *searcher, const tw_rules *rules,
                               const tw_overlay *overlay, tw_tiles path, double *cost,
                               double *running, tw_error *error);
/* Keeps the tiles of a valid path between which a unit can walk in straight lines, respecting
 * `corners` and crossing no dearer ground. `waypoints` needs room for path.count tiles. The
 * searcher's last path stays valid and may be passed in. */
TW_API tw_status tw_sight_waypoints(tw_searcher *searcher, const tw_rules *rules,
                                    const tw_overlay *overlay, tw_tiles path, tw_tile *waypoints,
                                    size_t *count, tw_error *error);

/* ---- Fields: every tile's cheapest cost and all its optimal directions ---- */

typedef struct tw_field tw_field;

typedef struct tw_field_query {
    tw_tiles sources; /* the goals, or the starts; blocked ones are skipped unless all are */
    bool from;        /* costs from the nearest source instead of to it */
    bool has_budget;  /* leave out tiles that cost more than `budget`: a movement range */
    double budget;
    tw_overlay overlay; /* copied */
} tw_field_query;

/* An empty field, to fill any number of times. Destroy it before its rules. Any number of threads
 * may read one. Reading it after an edit, before tw_field_repair, gives TW_ERROR_STALE. */
TW_API tw_status tw_field_create(const tw_rules *rules, tw_field **field, tw_error *error);
TW_API void tw_field_destroy(tw_field *field);
/* Takes time in proportion to the tiles reached. If all sources are blocked the field is empty and
 * the status is TW_GOAL_BLOCKED, or TW_START_BLOCKED with `from`. */
TW_API tw_status tw_field_fill(tw_field *field, tw_searcher *searcher, const tw_field_query *query,
                               tw_error *error);
/* Makes the field equal to a fresh one after edits, in time that follows the area affected. */
TW_API tw_status tw_field_repair(tw_field *field, tw_searcher *searcher, tw_error *error);
/* Reads `count` tiles in row order from `first` on: costs (infinity out of reach) and a bit for
 * each optimal direction toward the sources. Either output may be NULL. Links have no bit. */
TW_API tw_status tw_field_read(const tw_field *field, tw_tile first, size_t count, double *costs,
                               uint8_t *moves, tw_error *error);
/* Every tile through which `tile` gets its cost, links included. Writes up to `capacity` of them
 * and sets `count` to how many there are. */
TW_API tw_status tw_field_next(const tw_field *field, tw_tile tile, tw_tile *next, size_t capacity,
                               size_t *count, tw_error *error);
/* The tiles in the field where a move may end, in no set order, and their costs unless `costs` is
 * NULL. Writes up to `capacity` and sets `count` to how many there are. */
TW_API tw_status tw_field_range(const tw_field *field, tw_tile *tiles, double *costs,
                                size_t capacity, size_t *count, tw_error *error);
/* Reads, without searching, a cheapest path from `tile` to a goal or from a start to `tile`. */
TW_API tw_status tw_field_path(const tw_field *field, tw_searcher *searcher, tw_tile tile,
                               tw_shape shape, tw_path *path, tw_error *error);
/* Counts the cheapest paths of `tile`, up to UINT64_MAX. `on_path`, unless NULL, gets width x
 * height bytes: 1 for the tiles on any of them, else 0. */
TW_API tw_status tw_field_count_paths(const tw_field *field, tw_searcher *searcher, tw_tile tile,
                                      uint64_t *count, uint8_t *on_path, tw_error *error);
/* Calls `visit` with each cheapest path of `tile`, in a fixed order, until it returns false. */
TW_API tw_status tw_field_list_paths(const tw_field *field, tw_searcher *searcher, tw_tile tile,
                                     bool (*visit)(void *context, tw_tiles path), void *context,
                                     tw_error *error);

/* ---- Prepared maps ---- */

/* Builds an index on the searcher's threads; its bytes do not depend on their number. After an
 * edit, queries ignore it. Destroy it before its rules. */
TW_API tw_status tw_prepare(tw_searcher *searcher, const tw_rules *rules, tw_prepared **prepared,
                            tw_error *error);
/* The index as a file's contents, valid until it is destroyed. */
TW_API const void *tw_prepared_bytes(const tw_prepared *prepared, size_t *size);
/* Copies and checks such bytes: TW_ERROR_FORMAT if they are damaged, TW_ERROR_STALE if they were
 * made for another map or other rules. */
TW_API tw_status tw_prepared_load(const tw_rules *rules, const void *bytes, size_t size,
                                  tw_prepared **prepared, tw_error *error);
TW_API void tw_prepared_destroy(tw_prepared *prepared);

#ifdef __cplusplus
}
#endif

#endif
