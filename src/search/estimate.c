#include "search/estimate.h"

/* Past this many links, looking at each would cost a query more than the estimate saves. */
enum { MOST_LINKS_EXAMINED = 4096 };

double tw_least_wrapped_cost(const tw_walk *walk, tw_point from, tw_point to) {
    const tw_layout *layout = &walk->rules->map->layout;
    tw_point ways[9];
    double least = INFINITY;
    for (int i = tw_displacements(layout, from, to, ways); i-- > 0;) {
        double cost = tw_least_cost(walk->pricing, layout->directions, ways[i]);
        least = TW_MIN(least, cost);
    }
    return least;
}

tw_target tw_target_of(const tw_walk *walk, tw_cell cell) {
    const tw_layout *layout = &walk->rules->map->layout;
    const tw_connections *connections = &walk->rules->map->connections;
    if (cell == TW_NO_CELL)
        return (tw_target){.cell = TW_NO_CELL};
    tw_target target = {cell, tw_point_of(layout, cell), INFINITY};
    if (connections->link_count > MOST_LINKS_EXAMINED)
        target.by_link = 0;
    for (size_t i = 1; target.by_link > 0 && i < connections->links.count; i++) {
        const tw_link *link = &connections->links.items[i];
        if (link->cost == INFINITY)
            continue;
        tw_point entrance = tw_point_of(layout, link->end[!walk->backward]);
        tw_point exit = tw_point_of(layout, link->end[walk->backward]);
        double cost = link->cost * walk->pricing->scale;
        if (cost < tw_least_wrapped_cost(walk, entrance, exit)) {
            cost += tw_least_wrapped_cost(walk, exit, target.point);
            target.by_link = TW_MIN(target.by_link, cost);
        }
    }
    return target;
}
