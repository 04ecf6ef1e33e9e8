#include "rules/steps.h"

static double detour_cost(const tw_map *map, tw_cell from, int first, int second) {
    return tw_side_cost(&map->connections, &map->layout, from, first) +
           tw_side_cost(&map->connections, &map->layout, tw_neighbour(map, from, first), second);
}

double tw_edge_cost(const tw_rules *rules, tw_cell from, int direction) {
    const tw_map *map = rules->map;
    if (!tw_is_diagonal(&map->layout, direction))
        return tw_side_cost(&map->connections, &map->layout, from, direction);
    int before = direction - 1, after = (direction + 1) % 8;
    double one = detour_cost(map, from, before, after),
           other = detour_cost(map, from, after, before);
    if (rules->options.corners == TW_CORNERS_NEVER && TW_MAX(one, other) == INFINITY)
        return INFINITY;
    return TW_MIN(one, other);
}

unsigned tw_unmarked_moves(const tw_walk *walk, tw_cell cell) {
    const tw_map *map = walk->rules->map;
    uint8_t around = 0;
    for (int d = 0; d < map->layout.directions; d++)
        around |= (uint8_t)(tw_can_stand(walk, tw_neighbour(map, cell, d)) << d);
    return map->layout.directions == 8 ? tw_apply_corners(around, walk->rules->options.corners)
                                       : around;
}

double tw_cheapest_step(const tw_walk *walk, tw_cell origin, tw_cell cell, int *direction) {
    double least = INFINITY;
    for (tw_steps steps = tw_steps_of(walk, origin); tw_next_step(&steps);) {
        double cost = steps.cell == cell ? tw_step_cost(&steps) : INFINITY;
        if (cost < least) {
            least = cost;
            *direction = steps.direction;
        }
    }
    return least;
}
