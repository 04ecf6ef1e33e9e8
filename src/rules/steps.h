/* The one source of steps: every search, field and index asks here where a unit can go. */
#ifndef TW_RULES_STEPS_H
#define TW_RULES_STEPS_H

#include "rules/marks.h"

#define TW_LINK_DIRECTION 8

/* A way of going over the map. Backward, a cell's steps are those that lead into it. */
typedef struct tw_walk {
    const tw_rules *rules;
    const tw_pricing *pricing;
    const uint8_t *marks; /* NULL without an overlay */
    bool backward;
} tw_walk;

/* Runs over one cell's steps: by direction, then links by cell. Across a narrow wrap or beside a
 * link, several may lead to one cell. */
typedef struct tw_steps {
    const tw_walk *walk;
    tw_cell origin;
    unsigned moves; /* those still to come; a caller may drop some */
    uint32_t link;
    tw_cell cell; /* the current step's other end */
    int direction;
    double link_cost;
} tw_steps;

static TW_INLINE tw_walk tw_reversed(tw_walk walk) {
    walk.backward = !walk.backward;
    return walk;
}

/* Whether steps are more than the moves plane and the layout's offsets. */
static TW_INLINE bool tw_is_irregular(const tw_walk *walk) {
    return walk->rules->irregular || walk->marks;
}

static TW_INLINE bool tw_has_mark(const tw_walk *walk, tw_cell cell, unsigned marks) {
    return walk->marks && (walk->marks[cell] & marks);
}

static TW_INLINE bool tw_can_stand(const tw_walk *walk, tw_cell cell) {
    return tw_is_open(walk->rules, cell) && !tw_has_mark(walk, cell, TW_MARK_BLOCKED);
}

static TW_INLINE bool tw_can_end(const tw_walk *walk, tw_cell cell) {
    return tw_can_stand(walk, cell) && !tw_has_mark(walk, cell, TW_MARK_PASS_ONLY);
}

/* Whether paths go on through a cell reached at `sum`. A stop may only be a path's end. */
static TW_INLINE bool tw_passes(const tw_walk *walk, tw_cell cell, double sum) {
    return !tw_has_mark(walk, cell, TW_MARK_STOP) || sum == 0;
}

/* The directions that the overlay leaves, for a cell beside a blocked one. */
unsigned tw_unmarked_moves(const tw_walk *walk, tw_cell cell);

static TW_INLINE tw_steps tw_steps_of(const tw_walk *walk, tw_cell cell) {
    const tw_rules *rules = walk->rules;
    tw_steps steps = {.walk = walk, .origin = cell, .moves = rules->moves[walk->backward][cell]};
    if (tw_has_mark(walk, cell, TW_MARK_BESIDE_BLOCKED))
        steps.moves &= tw_unmarked_moves(walk, cell);
    const tw_connections *connections = &rules->map->connections;
    if (connections->link_count && (connections->hints[cell] & TW_HAS_LINK) &&
        tw_is_open(rules, cell))
        steps.link = tw_junction_of(connections, cell)->first_link[walk->backward];
    return steps;
}

/* Moves to the first or next step; false after the last. */
static TW_INLINE bool tw_next_step(tw_steps *steps) {
    const tw_map *map = steps->walk->rules->map;
    if (steps->moves) {
        steps->direction = tw_lowest_bit(steps->moves);
        steps->moves &= steps->moves - 1;
        steps->cell = tw_neighbour(map, steps->origin, steps->direction);
        return true;
    }
    while (steps->link) {
        const tw_link *link = &map->connections.links.items[steps->link];
        steps->link = link->next[steps->walk->backward];
        steps->cell = link->end[steps->walk->backward];
        steps->direction = TW_LINK_DIRECTION;
        steps->link_cost = link->cost;
        if (tw_can_stand(steps->walk, steps->cell))
            return true;
    }
    return false;
}

/* The current step's cost in the walk's pricing. */
static TW_INLINE double tw_step_cost(const tw_steps *steps) {
    const tw_walk *walk = steps->walk;
    const tw_pricing *pricing = walk->pricing;
    const tw_map *map = walk->rules->map;
    if (steps->direction == TW_LINK_DIRECTION)
        return steps->link_cost * pricing->scale;
    tw_cell from = walk->backward ? steps->cell : steps->origin;
    tw_cell to = walk->backward ? steps->origin : steps->cell;
    double length = tw_lengths_at(pricing, &map->layout, steps->origin)[steps->direction];
    double cost = tw_price_cells(pricing, length, from, to);
    if (map->connections.toll_count && (map->connections.hints[from] & TW_NEAR_EDGE)) {
        int direction = walk->backward ? tw_opposite(steps->direction, map->layout.directions)
                                       : steps->direction;
        cost += tw_edge_cost(walk->rules, from, direction) * pricing->scale;
    }
    return cost;
}

/* The cheapest step from `origin` to `cell`, and its direction; infinity if there is none. */
double tw_cheapest_step(const tw_walk *walk, tw_cell origin, tw_cell cell, int *direction);

#endif
