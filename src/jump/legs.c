#include "jump/legs.h"

#include "base/error.h"

static int32_t cross(tw_point a, tw_point b) {
    return a.q * b.row - a.row * b.q;
}

/* On every grid the cross product of a direction with the next one is 1. */
tw_legs tw_legs_of(const tw_turns *turns, const tw_layout *layout, tw_point way, int direction) {
    int straight = direction & ~1;
    int32_t aside = cross(layout->delta[straight], way);
    int sweep = turns->beside[straight][aside >= 0];
    int32_t along = cross(way, layout->delta[sweep]);
    return (tw_legs){{sweep, straight}, {abs(aside), aside >= 0 ? along : -along}};
}

static bool are_clear(const tw_rules *rules, tw_cell cell, tw_legs legs) {
    for (int leg = 0; leg < 2; leg++) {
        int direction = legs.direction[leg];
        tw_cell offset = (tw_cell)rules->map->layout.offset[direction];
        for (int32_t left = legs.steps[leg]; left; left--, cell += offset)
            if (!(rules->moves[0][cell] >> direction & 1))
                return false;
    }
    return true;
}

bool tw_find_clear_legs(const tw_turns *turns, const tw_rules *rules, tw_point start, tw_point goal,
                        tw_legs *legs) {
    const tw_layout *layout = &rules->map->layout;
    int straight = 0;
    while ((*legs = tw_legs_of(turns, layout, tw_point_minus(goal, start), straight)).steps[1] < 0)
        straight += 2;
    return are_clear(rules, tw_cell_of_point(layout, start), *legs);
}

tw_status tw_add_legs(tw_tile_list *route, const tw_map *map, tw_legs legs) {
    TW_TRY(tw_route_add_run(route, map, legs.direction[0], legs.steps[0]));
    return tw_route_add_run(route, map, legs.direction[1], legs.steps[1]);
}

void tw_mark_legs(tw_labels *labels, const tw_layout *layout, tw_point from, tw_legs legs) {
    tw_cell cell = tw_cell_of_point(layout, from);
    tw_set_label(labels, true, cell, 1);
    for (int leg = 0; leg < 2; leg++)
        for (int32_t left = legs.steps[leg]; left; left--)
            tw_set_label(labels, true, cell += (tw_cell)layout->offset[legs.direction[leg]], 1);
}
