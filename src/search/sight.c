/* A line may replace a stretch of path if the unit can step through every tile under the line, and
 * those are either the stretch's own tiles or no dearer than the cheapest of its steps. */
#include "search/sight.h"

#include "search/straighten.h"

typedef struct view {
    const tw_walk *walk;
    const tw_tile *tiles;
    /* For the stretch being tested. */
    size_t from, to;
    double least_ground, least_rate;
} view;

static double ground_at(const tw_walk *walk, tw_cell cell) {
    return tw_value(&walk->pricing->ground, cell);
}

/* What the current step costs for each unit of its length, climbing and edges included. */
static double rate_of(const tw_steps *steps) {
    const tw_walk *walk = steps->walk;
    const double *lengths = tw_lengths_at(walk->pricing, &walk->rules->map->layout, steps->origin);
    return tw_step_cost(steps) / lengths[steps->direction];
}

static bool take_step(const tw_walk *walk, tw_cell cell, int direction, tw_steps *steps) {
    *steps = tw_steps_of(walk, cell);
    steps->moves &= 1U << direction;
    return steps->moves && tw_next_step(steps);
}

/* False if the stretch takes a link or crosses a seam, which no line on the map can. */
static bool measure_stretch(view *state) {
    const tw_layout *layout = &state->walk->rules->map->layout;
    state->least_ground = state->least_rate = INFINITY;
    for (size_t i = state->from; i < state->to; i++) {
        tw_cell here = tw_cell_of(layout, state->tiles[i]);
        tw_cell there = tw_cell_of(layout, state->tiles[i + 1]);
        int direction = TW_LINK_DIRECTION;
        tw_cheapest_step(state->walk, here, there, &direction);
        tw_steps steps;
        if (direction == TW_LINK_DIRECTION || there != here + (tw_cell)layout->offset[direction] ||
            !take_step(state->walk, here, direction, &steps))
            return false;
        state->least_ground = TW_MIN(state->least_ground, ground_at(state->walk, there));
        state->least_rate = TW_MIN(state->least_rate, rate_of(&steps));
    }
    return true;
}

/* `*along` follows the path for as long as the line does. */
static bool may_cross(const view *state, tw_cell cell, int direction, size_t *along) {
    const tw_walk *walk = state->walk;
    const tw_layout *layout = &walk->rules->map->layout;
    tw_steps steps;
    if (!take_step(walk, cell, direction, &steps))
        return false;
    if (steps.cell != tw_cell_of(layout, state->tiles[state->to]) &&
        !tw_passes(walk, steps.cell, 1))
        return false;
    if (*along < state->to && cell == tw_cell_of(layout, state->tiles[*along]) &&
        steps.cell == tw_cell_of(layout, state->tiles[*along + 1])) {
        ++*along;
        return true;
    }
    return ground_at(walk, steps.cell) <= state->least_ground &&
           rate_of(&steps) <= state->least_rate * (1 + TW_TOLERANCE);
}

/* Twice the dot product of two displacements as they are drawn. */
static int64_t dot(const tw_layout *layout, tw_point a, tw_point b) {
    int64_t mixed = layout->hex ? (int64_t)a.q * b.row + (int64_t)a.row * b.q : 0;
    return 2 * ((int64_t)a.q * b.q + (int64_t)a.row * b.row) + mixed;
}

/* The sides through which a line along `way` leaves the tile `offset` from its start: one, or two
 * where it meets a corner. Each side lies halfway to the neighbour's centre. */
static int find_exits(const tw_layout *layout, tw_point way, tw_point offset, int exits[2]) {
    int count = 0;
    int64_t best_distance = 1, best_speed = 0;
    for (int d = 0; d < layout->directions; d++) {
        int64_t speed = dot(layout, way, layout->delta[d]);
        if (speed <= 0 || tw_is_diagonal(layout, d))
            continue;
        int64_t distance = 1 + dot(layout, offset, layout->delta[d]);
        int64_t later = distance * best_speed - best_distance * speed;
        if (later < 0)
            count = 0, best_distance = distance, best_speed = speed;
        if (later <= 0 && count < 2)
            exits[count++] = d;
    }
    return count;
}

static bool is_in_sight(void *context, size_t from, size_t to) {
    view *state = context;
    const tw_layout *layout = &state->walk->rules->map->layout;
    state->from = from;
    state->to = to;
    if (!measure_stretch(state))
        return false;
    tw_point start = tw_point_of_tile(layout, state->tiles[from]), offset = {0, 0};
    tw_point way = tw_point_minus(tw_point_of_tile(layout, state->tiles[to]), start);
    if (!way.q && !way.row)
        return false;
    for (size_t along = from; offset.q != way.q || offset.row != way.row;) {
        tw_cell cell = tw_cell_of_point(layout, tw_point_plus(start, offset));
        int exits[2] = {0, 0};
        int count = find_exits(layout, way, offset, exits), direction = exits[0];
        size_t aside = to;
        if (count == 2 && layout->directions == 8) /* through the corner, as `corners` allows */
            direction = tw_direction_of(
                layout, tw_point_plus(layout->delta[exits[0]], layout->delta[exits[1]]));
        else if (count == 2 && !may_cross(state, cell, exits[1], &aside))
            return false;
        if (!may_cross(state, cell, direction, &along))
            return false;
        offset = tw_point_plus(offset, layout->delta[direction]);
        if (!tw_on_map(layout, tw_tile_of_point(layout, tw_point_plus(start, offset))))
            return false;
    }
    return true;
}

size_t tw_keep_corners(const tw_walk *walk, tw_tiles path, tw_tile *corners) {
    view state = {.walk = walk, .tiles = path.tiles};
    size_t count = 0;
    corners[count++] = path.tiles[0];
    for (size_t at = 0; at + 1 < path.count;) {
        at = tw_farthest_passing(at, path.count - 1, is_in_sight, &state);
        corners[count++] = path.tiles[at];
    }
    return count;
}
