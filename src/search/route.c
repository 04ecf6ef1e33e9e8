#include "search/route.h"

#include "base/error.h"

tw_status tw_route_add_run(tw_tile_list *route, const tw_map *map, int direction, int32_t count) {
    if (!TW_RESERVE(&map->allocator, route, (size_t)count))
        return TW_ERROR_MEMORY;
    const tw_layout *layout = &map->layout;
    tw_tile *tiles = route->items + route->count;
    tw_point from = tw_point_of_tile(layout, tiles[-1]), delta = layout->delta[direction];
    int32_t hex = layout->hex, even = layout->even;
    bool transposed = layout->transposed;
    for (int32_t i = 1; i <= count; i++) {
        int32_t row = from.row + i * delta.row;
        int32_t column = from.q + i * delta.q + (((row + even) >> 1) & -hex);
        tiles[i - 1] = transposed ? (tw_tile){row, column} : (tw_tile){column, row};
    }
    route->count += (size_t)count;
    return TW_OK;
}

void tw_route_reverse(tw_tile_list *route, size_t first) {
    for (size_t end = route->count; first + 1 < end; first++) {
        tw_tile tile = route->items[first];
        route->items[first] = route->items[--end];
        route->items[end] = tile;
    }
}

/* Labels may be upper bounds that have fallen since they were passed on, hence "at most". */
static TW_INLINE bool find_source_of_sum(tw_steps *steps, const tw_labels *labels, double sum) {
    while (tw_next_step(steps)) {
        double before = tw_sum_at(labels, steps->cell);
        if (before < sum && tw_add(before, tw_step_cost(steps)) <= sum &&
            tw_passes(steps->walk, steps->cell, before))
            return true;
    }
    return false;
}

tw_status tw_trace(tw_tile_list *route, const tw_walk *walk, const tw_labels *labels,
                   tw_cell cell) {
    const tw_walk back = tw_reversed(*walk);
    unsigned onward = 0; /* going on in a line is the likeliest step, and looks best */
    for (double sum; (sum = tw_sum_at(labels, cell)) > 0;) {
        tw_steps all = tw_steps_of(&back, cell), steps = all;
        steps.moves &= onward;
        steps.link = 0;
        if (!find_source_of_sum(&steps, labels, sum)) {
            steps = all;
            if (!find_source_of_sum(&steps, labels, sum))
                return TW_NO_PATH;
        }
        cell = steps.cell;
        onward = 1U << steps.direction;
        TW_TRY(tw_route_add(route, walk->rules->map, cell));
    }
    return TW_OK;
}

tw_status tw_trace_to(tw_tile_list *route, const tw_walk *walk, const tw_labels *labels,
                      tw_cell cell) {
    size_t first = route->count;
    TW_TRY(tw_route_add(route, walk->rules->map, cell));
    tw_status status = tw_trace(route, walk, labels, cell);
    route->count--; /* the source */
    tw_route_reverse(route, first);
    return status;
}

/* Counting the steps of each kind is faster than adding them, and rounds less. */
static double uniform_cost(const tw_rules *rules, tw_tiles path, double *running) {
    const tw_pricing *pricing = &rules->real;
    bool eight = rules->map->layout.directions == 8;
    double straight = pricing->least_across, slanted = pricing->least_slanted;
    uint32_t diagonals = 0;
    for (size_t i = 1; !running && eight && i < path.count; i++)
        diagonals += (uint32_t)((path.tiles[i].x ^ path.tiles[i - 1].x) &
                                (path.tiles[i].y ^ path.tiles[i - 1].y) & 1);
    for (size_t i = 1; running && i < path.count; i++) {
        diagonals += eight && path.tiles[i].x != path.tiles[i - 1].x &&
                     path.tiles[i].y != path.tiles[i - 1].y;
        running[i] = straight * (double)(i - diagonals) + slanted * diagonals;
    }
    return straight * (double)(path.count - 1 - diagonals) + slanted * diagonals;
}

double tw_route_cost(const tw_rules *rules, const uint8_t *marks, tw_tiles path, double *running) {
    const tw_layout *layout = &rules->map->layout;
    const tw_walk walk = {rules, &rules->real, marks, false};
    if (running)
        running[0] = 0;
    if (walk.pricing->kind == TW_UNIFORM && !rules->irregular && !rules->map->cell_widths)
        return uniform_cost(rules, path, running);

    double cost = 0;
    tw_point here = tw_point_of_tile(layout, path.tiles[0]);
    for (size_t i = 1; i < path.count; i++) {
        tw_point there = tw_point_of_tile(layout, path.tiles[i]);
        tw_cell from = tw_cell_of_point(layout, here), to = tw_cell_of_point(layout, there);
        int direction = 0;
        if (rules->irregular) {
            cost += tw_cheapest_step(&walk, from, to, &direction);
        } else {
            direction = tw_direction_of(layout, tw_point_minus(there, here));
            cost += tw_price_cells(walk.pricing,
                                   tw_lengths_at(walk.pricing, layout, from)[direction], from, to);
        }
        if (running)
            running[i] = cost;
        here = there;
    }
    return cost;
}
