/* Adapts the option structs to flat argument lists, so that JavaScript need not know their layout.
 * The other functions of the public headers are exported as they are: in WebAssembly a struct
 * passed by value is a pointer to it. */
#include <stddef.h>

#include "linkage.h"
#include "tileway/io.h"
#include "tileway/tileway.h"

/* The layouts that src/ reads and writes directly. */
_Static_assert(sizeof(tw_tile) == 8 && sizeof(tw_tiles) == 8 && sizeof(tw_array) == 8, "pairs");
_Static_assert(sizeof(tw_overlay) == 24 && offsetof(tw_overlay, stops) == 16, "tw_overlay");
_Static_assert(sizeof(tw_connection) == 24 && offsetof(tw_connection, cost) == 16, "connection");
_Static_assert(sizeof(tw_error) == 1024, "tw_error");
_Static_assert(sizeof(tw_path) == 48 && offsetof(tw_path, cost) == 8 &&
                   offsetof(tw_path, tiles) == 16 && offsetof(tw_path, expanded) == 24 &&
                   offsetof(tw_path, algorithm) == 32,
               "tw_path");
_Static_assert(sizeof(tw_map_info) <= 64 && offsetof(tw_map_info, wrap) == 12 &&
                   offsetof(tw_map_info, has_costs) == 16 && offsetof(tw_map_info, version) == 32,
               "tw_map_info");

IMPORT(bool, visit_path)(void *context, tw_tiles path);

EXPORT(const char *, web_version)(void) {
    return TW_VERSION;
}

EXPORT(size_t, web_document_size)(void) {
    return sizeof(tw_document);
}

EXPORT(tw_status, web_map_create)
(int32_t width, int32_t height, tw_grid grid, tw_wrap wrap, tw_array blocked, tw_array costs,
 tw_array heights, tw_array terrain, const double *cell_widths, const double *cell_heights,
 tw_map **map, tw_error *error) {
    const tw_map_options options = {.width = width,
                                    .height = height,
                                    .grid = grid,
                                    .wrap = wrap,
                                    .blocked = blocked,
                                    .costs = costs,
                                    .heights = heights,
                                    .terrain = terrain,
                                    .cell_widths = cell_widths,
                                    .cell_heights = cell_heights};
    return tw_map_create(&options, map, error);
}

/* A negative `grid` leaves the choice to the text. */
EXPORT(tw_status, web_parse_map)
(const char *text, size_t size, tw_values values, const double *blocked, size_t blocked_count,
 tw_header header, int grid, tw_document *document, tw_error *error) {
    const tw_read_options options = {.values = values,
                                     .blocked = blocked,
                                     .blocked_count = blocked_count,
                                     .header = header,
                                     .has_grid = grid >= 0,
                                     .grid = grid >= 0 ? (tw_grid)grid : TW_SQUARE4};
    return tw_parse_map(text, size, &options, document, error);
}

EXPORT(tw_status, web_generate)
(tw_landscape landscape, int32_t width, int32_t height, tw_grid grid, uint64_t seed,
 tw_values values, tw_document *document, tw_error *error) {
    const tw_generate_options options = {.landscape = landscape,
                                         .width = width,
                                         .height = height,
                                         .grid = grid,
                                         .seed = seed,
                                         .values = values};
    return tw_generate(&options, document, error);
}

EXPORT(tw_status, web_document_map)
(tw_document *document, tw_wrap wrap, tw_map **map, tw_error *error) {
    document->map.wrap = wrap;
    return tw_map_create(&document->map, map, error);
}

EXPORT(tw_status, web_rules_create)
(tw_map *map, tw_corners corners, tw_step step, const char *climb, double diagonal,
 double cell_size, double max_up, double max_down, double max_slope, int32_t unit_size,
 const double *terrain_costs, size_t terrain_count, tw_rules **rules, tw_error *error) {
    tw_rules_options options = tw_default_rules();
    options.corners = corners;
    options.step = step;
    options.diagonal = diagonal;
    options.cell_size = cell_size;
    options.max_up = max_up;
    options.max_down = max_down;
    options.max_slope = max_slope;
    options.unit_size = unit_size;
    options.terrain_costs = terrain_costs;
    options.terrain_count = terrain_count;
    const tw_status status = climb ? tw_parse_climb(climb, &options, error) : TW_OK;
    return status == TW_OK ? tw_rules_create(map, &options, rules, error) : status;
}

/* The lists and the overlay may be NULL. */
EXPORT(tw_status, web_find_path)
(tw_searcher *searcher, const tw_rules *rules, tw_tile start, tw_tile goal, const tw_tiles *goals,
 const tw_tiles *via, int32_t within, bool closest, const tw_overlay *overlay,
 tw_algorithm algorithm, tw_shape shape, double max_work, bool cost_only, bool keep_explored,
 tw_path *path, tw_error *error) {
    const tw_query query = {.start = start,
                            .goal = goal,
                            .goals = goals ? *goals : (tw_tiles){0},
                            .via = via ? *via : (tw_tiles){0},
                            .within = within,
                            .closest = closest,
                            .overlay = overlay ? *overlay : (tw_overlay){0},
                            .algorithm = algorithm,
                            .shape = shape,
                            .max_work = (uint64_t)max_work,
                            .cost_only = cost_only,
                            .keep_explored = keep_explored};
    return tw_find_path(searcher, rules, &query, path, error);
}

EXPORT(tw_status, web_field_fill)
(tw_field *field, tw_searcher *searcher, tw_tiles sources, bool from, bool has_budget,
 double budget, const tw_overlay *overlay, tw_error *error) {
    const tw_field_query query = {.sources = sources,
                                  .from = from,
                                  .has_budget = has_budget,
                                  .budget = budget,
                                  .overlay = overlay ? *overlay : (tw_overlay){0}};
    return tw_field_fill(field, searcher, &query, error);
}

EXPORT(tw_status, web_field_list_paths)
(const tw_field *field, tw_searcher *searcher, tw_tile tile, tw_error *error) {
    return tw_field_list_paths(field, searcher, tile, visit_path, NULL, error);
}
