/* Everything that is read from a filled field. */
#include "base/error.h"
#include "field/field.h"
#include "field/rows.h"
#include "search/straighten.h"

enum { BAND = 64 };

static tw_status open_memo(const tw_field *field, tw_memo *memo, tw_error *error) {
    if (!field || !field->filled)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the field has not been filled");
    if (field->version != field->outward.rules->map->version)
        return tw_fail(error, TW_ERROR_STALE,
                       "the map has been edited since the field was filled: repair the field");
    *memo = (tw_memo){tw_reversed(field->outward), &field->labels};
    return TW_OK;
}

static tw_status open_memo_at(const tw_field *field, tw_tile tile, tw_memo *memo, tw_cell *cell,
                              tw_error *error) {
    TW_TRY(open_memo(field, memo, error));
    const tw_layout *layout = &memo->inward.rules->map->layout;
    TW_TRY(tw_check_tile(layout, tile, "the tile", error));
    *cell = tw_cell_of(layout, tile);
    return TW_OK;
}

/* On a transposed map the stored rows run down the picture, so whole rows of it are read in bands.
 */
static void read_band(const tw_memo *memo, int32_t top, size_t rows, double *costs,
                      uint8_t *moves) {
    const tw_layout *layout = &memo->inward.rules->map->layout;
    size_t width = (size_t)layout->width;
    double column_costs[BAND];
    uint8_t column_moves[BAND];
    for (size_t x = 0; x < width; x++) {
        tw_memo_read_row(memo, tw_cell_of(layout, (tw_tile){(int32_t)x, top}), rows,
                         costs ? column_costs : NULL, moves ? column_moves : NULL);
        for (size_t y = 0; costs && y < rows; y++)
            costs[y * width + x] = column_costs[y];
        for (size_t y = 0; moves && y < rows; y++)
            moves[y * width + x] = column_moves[y];
    }
}

tw_status tw_field_read(const tw_field *field, tw_tile first, size_t count, double *costs,
                        uint8_t *moves, tw_error *error) {
    tw_memo memo;
    TW_TRY(open_memo(field, &memo, error));
    const tw_layout *layout = &memo.inward.rules->map->layout;
    TW_TRY(tw_check_span(layout, first, count, error));
    size_t width = (size_t)layout->width, index = (size_t)first.y * width + (size_t)first.x;
    for (size_t size; count; count -= size, index += size) {
        tw_tile tile = {(int32_t)(index % width), (int32_t)(index / width)};
        if (layout->transposed && tile.x == 0 && count >= width) {
            size = TW_MIN(count / width, BAND) * width;
            read_band(&memo, tile.y, size / width, costs, moves);
        } else {
            size = layout->transposed ? 1 : TW_MIN(count, width - (size_t)tile.x);
            tw_memo_read_row(&memo, tw_cell_of(layout, tile), size, costs, moves);
        }
        costs = costs ? costs + size : NULL;
        moves = moves ? moves + size : NULL;
    }
    return TW_OK;
}

static tw_status check_output(const void *items, size_t capacity, const void *count,
                              tw_error *error) {
    if (!count || (capacity && !items))
        return tw_fail(error, TW_ERROR_ARGUMENT, "there is no place for the result");
    return TW_OK;
}

tw_status tw_field_next(const tw_field *field, tw_tile tile, tw_tile *next, size_t capacity,
                        size_t *count, tw_error *error) {
    tw_memo memo;
    tw_cell cell;
    TW_TRY(open_memo_at(field, tile, &memo, &cell, error));
    TW_TRY(check_output(next, capacity, count, error));
    *count = 0;
    for (tw_steps steps = tw_steps_of(&memo.inward, cell); tw_next_optimal(&memo, &steps); ++*count)
        if (*count < capacity)
            next[*count] = tw_tile_of(&memo.inward.rules->map->layout, steps.cell);
    return TW_OK;
}

tw_status tw_field_range(const tw_field *field, tw_tile *tiles, double *costs, size_t capacity,
                         size_t *count, tw_error *error) {
    tw_memo memo;
    TW_TRY(open_memo(field, &memo, error));
    TW_TRY(check_output(tiles, capacity, count, error));
    size_t found = 0;
    for (tw_reached reached = {.labels = memo.labels}; tw_next_reached(&reached);) {
        if (tw_has_mark(&memo.inward, reached.cell, TW_MARK_PASS_ONLY) || found++ >= capacity)
            continue;
        tiles[found - 1] = tw_tile_of(&memo.inward.rules->map->layout, reached.cell);
        if (costs)
            costs[found - 1] =
                tw_cost_of_sum(memo.inward.pricing, tw_sum_at(memo.labels, reached.cell));
    }
    *count = found;
    return TW_OK;
}

/* Whether `cell` has any path, checking the start before the goal. */
static tw_status status_at(const tw_field *field, tw_cell cell) {
    const tw_walk *walk = &field->outward;
    if (walk->backward && !tw_can_stand(walk, cell))
        return TW_START_BLOCKED;
    if (tw_field_status(field) != TW_OK)
        return tw_field_status(field);
    if (!walk->backward && !tw_can_end(walk, cell))
        return TW_GOAL_BLOCKED;
    return tw_sum_at(&field->labels, cell) < INFINITY ? TW_FOUND : TW_NO_PATH;
}

static tw_status follow(const tw_field *field, const tw_memo *memo, tw_searcher *searcher,
                        tw_cell cell, tw_shape shape) {
    tw_tile_list *route = &searcher->route;
    route->count = 0;
    TW_TRY(tw_route_add(route, searcher->map, cell));
    TW_TRY(shape == TW_SHAPE_FEWEST_TURNS ? tw_memo_fewest_turns(searcher, memo, cell)
                                          : tw_trace(route, &field->outward, memo->labels, cell));
    if (!field->outward.backward)
        tw_route_reverse(route, 0);
    if (shape == TW_SHAPE_STRAIGHT)
        TW_TRY(tw_straighten(searcher, memo->inward.rules, memo->inward.marks, 0));
    return TW_FOUND;
}

tw_status tw_field_path(const tw_field *field, tw_searcher *searcher, tw_tile tile, tw_shape shape,
                        tw_path *path, tw_error *error) {
    if (!path || !tw_name(TW_SHAPE_NAMES, (int)shape))
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "a known shape and a place for the path are needed");
    *path = (tw_path){.cost = INFINITY, .algorithm = TW_DP, .threads = 1};
    tw_memo memo;
    tw_cell cell;
    TW_TRY(path->status = open_memo_at(field, tile, &memo, &cell, error));
    TW_TRY(path->status = tw_searcher_enter(searcher, memo.inward.rules, error));
    path->status = status_at(field, cell);
    if (path->status == TW_FOUND)
        path->status = follow(field, &memo, searcher, cell, shape);
    if (path->status == TW_FOUND) {
        path->tiles = searcher->route.items;
        path->count = searcher->route.count;
        path->cost = tw_route_cost(memo.inward.rules, memo.inward.marks,
                                   (tw_tiles){path->tiles, path->count}, NULL);
    }
    return tw_explain(error, path->status);
}

tw_status tw_field_count_paths(const tw_field *field, tw_searcher *searcher, tw_tile tile,
                               uint64_t *count, uint8_t *on_path, tw_error *error) {
    tw_memo memo;
    tw_cell cell;
    TW_TRY(open_memo_at(field, tile, &memo, &cell, error));
    TW_TRY(check_output(NULL, 0, count, error));
    TW_TRY(tw_searcher_enter(searcher, memo.inward.rules, error));
    const tw_layout *layout = &searcher->map->layout;
    *count = 0;
    if (on_path)
        memset(on_path, 0, (size_t)layout->width * (size_t)layout->height);
    if (status_at(field, cell) != TW_FOUND)
        return TW_OK;
    return tw_explain(error, tw_memo_count_paths(searcher, &memo, cell, count, on_path));
}

tw_status tw_field_list_paths(const tw_field *field, tw_searcher *searcher, tw_tile tile,
                              bool (*visit)(void *context, tw_tiles path), void *context,
                              tw_error *error) {
    tw_memo memo;
    tw_cell cell;
    TW_TRY(open_memo_at(field, tile, &memo, &cell, error));
    TW_TRY(tw_searcher_enter(searcher, memo.inward.rules, error));
    if (!visit)
        return tw_fail(error, TW_ERROR_ARGUMENT, "listing paths needs a function to call");
    if (status_at(field, cell) != TW_FOUND)
        return TW_OK;
    return tw_explain(error, tw_memo_list_paths(searcher, &memo, cell, visit, context));
}
