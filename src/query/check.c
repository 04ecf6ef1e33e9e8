/* What is asked of a path that the user supplies: its price, and its corners by line of sight. */
#include "base/error.h"
#include "search/searcher.h"
#include "search/sight.h"

static tw_status find_fault(const tw_walk *walk, tw_tiles path, tw_error *error) {
    const tw_layout *layout = &walk->rules->map->layout;
    tw_tile last = path.tiles[path.count - 1];
    if (!tw_can_stand(walk, tw_cell_of(layout, path.tiles[0])))
        return tw_fail(error, TW_START_BLOCKED, "the start at " TW_TILE_FORMAT " is blocked",
                       TW_TILE_ARGUMENTS(path.tiles[0]));
    if (!tw_can_end(walk, tw_cell_of(layout, last)))
        return tw_fail(error, TW_GOAL_BLOCKED, "a path cannot end at " TW_TILE_FORMAT,
                       TW_TILE_ARGUMENTS(last));
    for (size_t i = 1; i < path.count; i++) {
        tw_cell from = tw_cell_of(layout, path.tiles[i - 1]),
                to = tw_cell_of(layout, path.tiles[i]);
        int direction;
        const char *fault = NULL;
        if (!tw_passes(walk, from, (double)(i - 1)))
            fault = "leaves a tile that ends the move";
        else if (!tw_can_stand(walk, to))
            fault = "enters a blocked tile";
        else if (from == to || tw_cheapest_step(walk, from, to, &direction) == INFINITY)
            fault = "is not a move that the rules allow";
        if (fault)
            return tw_fail(
                error, TW_NO_PATH, "step %zu, from " TW_TILE_FORMAT " to " TW_TILE_FORMAT ", %s", i,
                TW_TILE_ARGUMENTS(path.tiles[i - 1]), TW_TILE_ARGUMENTS(path.tiles[i]), fault);
    }
    return TW_FOUND;
}

static tw_status check_path(tw_searcher *searcher, const tw_rules *rules, const tw_overlay *overlay,
                            tw_tiles path, tw_walk *walk, tw_error *error) {
    TW_TRY(tw_searcher_enter(searcher, rules, error));
    if (!path.count)
        return tw_fail(error, TW_ERROR_ARGUMENT, "a path needs at least one tile");
    TW_TRY(tw_check_tiles(&rules->map->layout, path, "the path's tile", error));
    if (overlay)
        TW_TRY(tw_check_overlay(&rules->map->layout, overlay, error));
    TW_TRY(tw_explain(error,
                      tw_marks_paint(&searcher->marks, rules, overlay, (tw_tiles){path.tiles, 1})));
    *walk = (tw_walk){rules, &rules->real, tw_marks_plane(&searcher->marks), false};
    return find_fault(walk, path, error);
}

tw_status tw_price_path(tw_searcher *searcher, const tw_rules *rules, const tw_overlay *overlay,
                        tw_tiles path, double *cost, double *running, tw_error *error) {
    tw_walk walk;
    tw_status status = check_path(searcher, rules, overlay, path, &walk, error);
    double total = status == TW_FOUND ? tw_route_cost(rules, walk.marks, path, running) : INFINITY;
    if (cost)
        *cost = total;
    return status;
}

tw_status tw_sight_waypoints(tw_searcher *searcher, const tw_rules *rules,
                             const tw_overlay *overlay, tw_tiles path, tw_tile *waypoints,
                             size_t *count, tw_error *error) {
    if (!waypoints || !count)
        return tw_fail(error, TW_ERROR_ARGUMENT, "there is no place for the waypoints");
    *count = 0;
    tw_walk walk;
    tw_status status = check_path(searcher, rules, overlay, path, &walk, error);
    if (status == TW_FOUND)
        *count = tw_keep_corners(&walk, path, waypoints);
    return status;
}
