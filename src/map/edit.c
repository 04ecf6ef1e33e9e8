/* Edits: check, reserve all memory, change the map, then patch its rules. */
#include "base/error.h"
#include "map/map.h"

void tw_map_watch(tw_map *map, tw_watcher *watcher) {
    tw_guard_enter(&map->watchers_guard);
    watcher->next = map->watchers;
    map->watchers = watcher;
    tw_guard_leave(&map->watchers_guard);
}

void tw_map_unwatch(tw_map *map, tw_watcher *watcher) {
    tw_guard_enter(&map->watchers_guard);
    tw_watcher **place = &map->watchers;
    while (*place && *place != watcher)
        place = &(*place)->next;
    if (*place)
        *place = watcher->next;
    tw_guard_leave(&map->watchers_guard);
}

static tw_edit unchanged(const tw_map *map, tw_cell cell) {
    return (tw_edit){.cell = cell,
                     .state = map->states[cell],
                     .terrain = map->terrain ? map->terrain[cell] : 0,
                     .cost = tw_value(&map->costs.values, cell),
                     .height = tw_value(&map->heights.values, cell)};
}

static bool reserve_for_watchers(tw_map *map, const tw_edit *edit) {
    if (!map->edit_log)
        map->edit_log = tw_alloc(&map->allocator, TW_EDIT_LOG, sizeof *map->edit_log);
    for (tw_watcher *watcher = map->watchers; watcher; watcher = watcher->next)
        if (!watcher->reserve(watcher, edit))
            return false;
    return map->edit_log != NULL;
}

static void announce(tw_map *map, const tw_edit *edit) {
    tw_cell *entry = map->edit_log[map->version++ % TW_EDIT_LOG];
    entry[0] = edit->cell;
    entry[1] = edit->other;
    for (tw_watcher *watcher = map->watchers; watcher; watcher = watcher->next)
        watcher->apply(watcher, edit);
}

static void set_number(tw_edit *edit, double *number, uint8_t wall_bit, double value) {
    if (isfinite(value)) {
        *number = value;
        edit->state &= (uint8_t)~wall_bit;
    } else {
        edit->state |= wall_bit;
    }
}

static bool reserve_for_tile(tw_map *map, const tw_edit *edit) {
    const tw_layout *layout = &map->layout;
    if (edit->terrain && !map->terrain)
        map->terrain = tw_alloc_zeroed(&map->allocator, layout->cells, 1);
    return (map->terrain || !edit->terrain) &&
           tw_plane_reserve(&map->costs, layout, &map->allocator, map->states, edit->cost) &&
           tw_plane_reserve(&map->heights, layout, &map->allocator, map->states, edit->height) &&
           reserve_for_watchers(map, edit);
}

tw_status tw_map_set(tw_map *map, tw_layer layer, tw_tile tile, double value, tw_error *error) {
    if (!map || (unsigned)layer > TW_LAYER_TERRAIN)
        return tw_fail(error, TW_ERROR_ARGUMENT, "an edit needs a map and a layer");
    TW_TRY(tw_check_tile(&map->layout, tile, "the tile", error));
    TW_TRY(tw_check_value(layer, value, tile, error));

    const tw_edit old = unchanged(map, tw_cell_of(&map->layout, tile));
    tw_edit edit = old;
    if (layer == TW_LAYER_BLOCKED)
        edit.state = value != 0 ? edit.state | TW_MARKED_BLOCKED : TW_OPEN;
    else if (layer == TW_LAYER_COST)
        set_number(&edit, &edit.cost, TW_NO_COST, value);
    else if (layer == TW_LAYER_HEIGHT)
        set_number(&edit, &edit.height, TW_NO_HEIGHT, value);
    else
        edit.terrain = (uint8_t)value;
    if (edit.state == old.state && edit.terrain == old.terrain && edit.cost == old.cost &&
        edit.height == old.height)
        return TW_OK;
    if (!reserve_for_tile(map, &edit))
        return tw_explain(error, TW_ERROR_MEMORY);

    map->states[edit.cell] = edit.state;
    if (map->terrain)
        map->terrain[edit.cell] = edit.terrain;
    tw_plane_set(&map->costs, map->states, edit.cell, edit.cost);
    tw_plane_set(&map->heights, map->states, edit.cell, edit.height);
    announce(map, &edit);
    return TW_OK;
}

static tw_status begin_connection(tw_map *map, tw_connection connection, bool one_way,
                                  tw_edit *edit, tw_error *error) {
    if (!map)
        return tw_fail(error, TW_ERROR_ARGUMENT, "an edit needs a map");
    const tw_layout *layout = &map->layout;
    TW_TRY(tw_check_tile(layout, connection.from, "one end", error));
    TW_TRY(tw_check_tile(layout, connection.to, "one end", error));
    *edit = unchanged(map, tw_cell_of(layout, connection.from));
    edit->other = tw_cell_of(layout, connection.to);
    edit->one_way = one_way;
    if (edit->cell == edit->other)
        return tw_fail(error, TW_ERROR_ARGUMENT, "both ends are at " TW_TILE_FORMAT,
                       TW_TILE_ARGUMENTS(connection.from));
    bool reserved = tw_connections_reserve(&map->connections, layout, &map->allocator) &&
                    reserve_for_watchers(map, edit);
    return reserved ? TW_OK : tw_explain(error, TW_ERROR_MEMORY);
}

tw_status tw_map_set_edge(tw_map *map, tw_connection edge, bool both_ways, tw_error *error) {
    double extra = isnan(edge.cost) ? INFINITY : edge.cost;
    if (extra < 0 || (extra > TW_HUGE && extra < INFINITY))
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "an edge's extra cost is %g: it must be from 0 to 1e100, or infinity for a "
                       "wall",
                       extra);
    tw_edit edit;
    TW_TRY(begin_connection(map, edge, !both_ways, &edit, error));
    const tw_layout *layout = &map->layout;
    bool adjacent = false, changed = false;
    /* Across a narrow wrap two tiles can share more than one side. */
    for (int d = 0; d < layout->directions; d++) {
        if (tw_is_diagonal(layout, d) || tw_neighbour(map, edit.cell, d) != edit.other)
            continue;
        adjacent = true;
        changed |= tw_connections_set_side(&map->connections, layout, edit.cell, d, extra);
        if (both_ways)
            changed |= tw_connections_set_side(&map->connections, layout, edit.other,
                                               tw_opposite(d, layout->directions), extra);
    }
    if (!adjacent)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "the tiles at " TW_TILE_FORMAT " and " TW_TILE_FORMAT
                       " share no side, so there is no edge between them",
                       TW_TILE_ARGUMENTS(edge.from), TW_TILE_ARGUMENTS(edge.to));
    if (changed)
        announce(map, &edit);
    return TW_OK;
}

tw_status tw_map_set_link(tw_map *map, tw_connection link, bool both_ways, tw_error *error) {
    double cost = isnan(link.cost) ? INFINITY : link.cost;
    if (cost < TW_TINY || (cost > TW_HUGE && cost < INFINITY))
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "a link's cost is %g: it must be above 0 (1e-100 to 1e100), or infinity to "
                       "remove the link",
                       cost);
    tw_edit edit;
    TW_TRY(begin_connection(map, link, false, &edit, error));
    bool changed = tw_connections_set_link(&map->connections, edit.cell, edit.other, cost);
    if (both_ways)
        changed |= tw_connections_set_link(&map->connections, edit.other, edit.cell, cost);
    if (changed)
        announce(map, &edit);
    return TW_OK;
}
