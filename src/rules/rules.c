/* Applies rules to a map, and keeps them up to date as it is edited. */
#include "base/error.h"
#include "rules/places.h"
#include "rules/regions.h"

#define TANGENT_OF_60_DEGREES 1.7320508075688772

/* One block, so that rules for a small map cost few allocations. */
typedef struct rules_block {
    tw_rules rules;
    tw_rules_cache cache;
    double terrain_costs[];
} rules_block;

typedef struct own_tile {
    uint8_t state;
    double ground;
} own_tile;

static own_tile price_terrain(const tw_rules *rules, uint8_t state, uint8_t terrain, double cost) {
    double factor = rules->options.terrain_costs[terrain];
    return factor < INFINITY ? (own_tile){state, cost * factor} : (own_tile){0, 1};
}

static bool apply_terrain_costs(tw_rules *rules) {
    const tw_map *map = rules->map;
    tw_plane *ground = &rules->own_ground;
    rules->tiles = rules->own_tiles = tw_alloc(&map->allocator, map->layout.cells, 1);
    rules->ground = ground;
    if (!rules->own_tiles || !tw_plane_add_array(ground, &map->layout, &map->allocator, false))
        return false;
    for (tw_cell cell = 0; cell < map->layout.cells; cell++) {
        own_tile tile =
            price_terrain(rules, map->states[cell], map->terrain ? map->terrain[cell] : 0,
                          tw_value(&map->costs.values, cell));
        rules->own_tiles[cell] = tile.state;
        if (ground->values.real || !tw_is_small(tile.ground)) {
            if (!tw_plane_add_array(ground, &map->layout, &map->allocator, true))
                return false;
            ground->values.real[cell] = tile.ground;
        } else {
            ground->values.whole[cell] = (int16_t)tile.ground;
        }
    }
    ground->values.fill = 1;
    return tw_plane_finish(ground, &map->layout, &map->allocator, rules->tiles);
}

static bool split_moves(tw_rules *rules) {
    if (rules->moves[1] != rules->moves[0])
        return true;
    uint8_t *backward = tw_alloc(&rules->map->allocator, rules->map->layout.cells, 1);
    if (backward)
        rules->moves[1] = memcpy(backward, rules->moves[0], rules->map->layout.cells);
    return backward != NULL;
}

static bool reserve_for_edit(tw_watcher *watcher, const tw_edit *edit) {
    tw_rules *rules = (tw_rules *)watcher;
    if (edit->one_way && !split_moves(rules))
        return false;
    return !rules->own_tiles ||
           tw_plane_reserve(&rules->own_ground, &rules->map->layout, &rules->map->allocator,
                            rules->tiles,
                            price_terrain(rules, edit->state, edit->terrain, edit->cost).ground);
}

static void visit_derived(void *rules, tw_cell place) {
    tw_derived *derived = tw_derived_of(rules);
    if (derived)
        derived->patch(derived, rules, place);
}

void tw_visit_affected(const tw_rules *rules, tw_cell cell, bool neighbours,
                       void (*visit)(void *context, tw_cell place), void *context) {
    const tw_map *map = rules->map;
    if (cell == TW_NO_CELL)
        return;
    for (tw_footprint places = tw_covering(rules, cell); tw_footprint_next(&places);) {
        if (places.cell == TW_NO_CELL)
            continue;
        visit(context, places.cell);
        for (int d = 0; neighbours && d < map->layout.directions; d++) {
            tw_cell next = tw_neighbour(map, places.cell, d);
            if (map->states[next])
                visit(context, next);
        }
    }
}

static void visit_moves(void *rules, tw_cell place) {
    tw_patch_moves(rules, place);
}

static void visit_regions(void *rules, tw_cell place) {
    tw_regions_patch(rules, place);
}

static void apply_edit(tw_watcher *watcher, const tw_edit *edit) {
    tw_rules *rules = (tw_rules *)watcher;
    if (rules->own_tiles) {
        own_tile tile = price_terrain(rules, edit->state, edit->terrain, edit->cost);
        rules->own_tiles[edit->cell] = tile.state;
        tw_plane_set(&rules->own_ground, rules->tiles, edit->cell, tile.ground);
    }
    if (rules->own_open)
        tw_patch_places(rules, edit->cell);
    tw_choose_pricing(rules);
    const tw_cell ends[] = {edit->cell, edit->other};
    for (int i = 0; i < 2; i++)
        tw_visit_affected(rules, ends[i], true, visit_moves, rules);
    for (int i = 0; i < 2; i++) {
        tw_visit_affected(rules, ends[i], true, visit_regions, rules);
        tw_visit_affected(rules, ends[i], false, visit_derived, rules);
    }
}

static bool derive_planes(tw_rules *rules) {
    const tw_map *map = rules->map;
    const tw_rules_options *options = &rules->options;
    if (!tw_lengths_init(rules) || (options->terrain_costs && !apply_terrain_costs(rules)))
        return false;
    rules->open = rules->tiles;
    if (options->unit_size > 1) {
        rules->open = rules->own_open = tw_alloc(&map->allocator, map->layout.cells, 1);
        if (!rules->own_open)
            return false;
        tw_find_places(rules);
    }
    rules->moves[1] = rules->moves[0] = tw_alloc_zeroed(&map->allocator, map->layout.cells, 1);
    bool lopsided = options->max_up != options->max_down || map->connections.ledge_count;
    if (!rules->moves[0] || (lopsided && !split_moves(rules)))
        return false;
    tw_choose_pricing(rules);
    tw_find_moves(rules);
    return true;
}

tw_status tw_rules_create(tw_map *map, const tw_rules_options *given, tw_rules **result,
                          tw_error *error) {
    if (!map || !result)
        return tw_fail(error, TW_ERROR_ARGUMENT, "rules need a map and a place for the result");
    *result = NULL;
    tw_rules_options options = given ? *given : tw_default_rules();
    TW_TRY(tw_check_rules(map, &options, error));
    size_t types = options.terrain_costs ? 256 : 0;
    rules_block *block =
        tw_alloc_zeroed(&map->allocator, 1, sizeof *block + types * sizeof(double));
    if (!block)
        return tw_explain(error, TW_ERROR_MEMORY);
    for (size_t type = 0; type < types; type++)
        block->terrain_costs[type] =
            type < options.terrain_count ? options.terrain_costs[type] : INFINITY;
    options.terrain_costs = types ? block->terrain_costs : NULL;
    options.terrain_count = types;
    options.diagonal = options.diagonal != 0 ? options.diagonal : sqrt(2);

    double steepest = options.climb == TW_CLIMB_TOBLER ? TANGENT_OF_60_DEGREES : INFINITY;
    block->rules = (tw_rules){.watcher = {.reserve = reserve_for_edit, .apply = apply_edit},
                              .map = map,
                              .options = options,
                              .tiles = map->states,
                              .ground = &map->costs,
                              .max_slope = TW_MIN(options.max_slope, steepest),
                              .cache = &block->cache};
    if (!derive_planes(&block->rules)) {
        tw_rules_destroy(&block->rules);
        return tw_explain(error, TW_ERROR_MEMORY);
    }
    tw_map_watch(map, &block->rules.watcher);
    *result = &block->rules;
    return TW_OK;
}

void tw_rules_destroy(tw_rules *rules) {
    if (!rules)
        return;
    const tw_allocator *allocator = &rules->map->allocator;
    tw_map_unwatch(rules->map, &rules->watcher);
    tw_derived *derived = tw_derived_of(rules);
    if (derived)
        derived->destroy(derived, allocator);
    tw_guard_destroy(&rules->cache->guard);
    tw_free(allocator, rules->cache->regions.labels);
    if (rules->moves[1] != rules->moves[0])
        tw_free(allocator, rules->moves[1]);
    tw_free(allocator, rules->moves[0]);
    tw_free(allocator, rules->row_lengths);
    tw_free(allocator, rules->own_tiles);
    tw_free(allocator, rules->own_open);
    tw_plane_destroy(&rules->own_ground, allocator);
    tw_free(allocator, rules);
}

tw_derived *tw_derive(const tw_rules *rules, tw_derived *(*build)(const tw_rules *rules)) {
    if (!tw_derived_of(rules)) {
        tw_guard_enter(&rules->cache->guard);
        if (!tw_derived_of(rules))
            tw_atomic_store(&rules->cache->derived, (intptr_t)build(rules));
        tw_guard_leave(&rules->cache->guard);
    }
    return tw_derived_of(rules);
}

bool tw_rules_open(const tw_rules *rules, tw_tile tile) {
    const tw_layout *layout = &rules->map->layout;
    return tw_on_map(layout, tile) && tw_is_open(rules, tw_cell_of(layout, tile));
}
