/* The cost of every step inside a group of blocks; NEVER for a step that is not allowed.
 *
 * The formulas are those of tw_price, rearranged only in ways that round the same. */
#ifndef TW_SWEEP_KERNEL_WEIGHTS_H
#define TW_SWEEP_KERNEL_WEIGHTS_H

#include "sweep/kernel/transfer.h"

enum { EAST, SOUTH_WEST, SOUTH, SOUTH_EAST, AXES };

static const tw_point axis_deltas[AXES] = {{1, 0}, {-1, 1}, {0, 1}, {1, 1}};

/* The planes of the workspace. The ring comes first, as pointers may lie before the others. */
enum { RING, SUMS, GROUND, HEIGHTS, MOVES, STEPS };
_Static_assert(STEPS + 2 * AXES == TW_WORK_PLANES, "a plane for each direction");

typedef struct weights {
    /* By the cell that a step leads to: [0] for steps along each axis, [1] for those against it. */
    const vector *into[2][AXES];
    /* If not NULL, NEVER at closed cells, which the steps may then lead to but not from. */
    const vector *closed;
} weights;

INLINE vector *plane_of(vector *workspace, int plane) {
    return workspace + (size_t)plane * TW_WORK_PLANE;
}

INLINE int offset_of(tw_point delta) {
    return delta.row * SIDE + delta.q;
}

INLINE bool has_array(const tw_numbers *values) {
    return values->whole || values->real;
}

INLINE bool takes_mean(const tw_pricing *pricing) {
    return pricing->mean && has_array(&pricing->ground);
}

/* Where all ground is alike its cost goes into the lengths, as only their product need be whole. */
INLINE double folded_ground(const tw_pricing *pricing) {
    return has_array(&pricing->ground) || pricing->kind == TW_WALKING ? 1 : pricing->ground.fill;
}

INLINE bool depends_on_cell_alone(const tw_walk *walk) {
    const tw_pricing *pricing = walk->pricing;
    return pricing->kind <= TW_TILES && !takes_mean(pricing) && !pricing->row_lengths &&
           pricing->length[0] == pricing->length[walk->rules->map->layout.directions / 4] &&
           walk->rules->open_decides;
}

/* Where a step's cost is that of the cell entered, two planes serve all directions. Returns false
 * if the corner rule may forbid a step between open cells. */
INLINE bool weigh_cells(weights *steps, vector *workspace, const group *blocks,
                        const tw_walk *walk) {
    const tw_rules *rules = walk->rules;
    const tw_layout *layout = &rules->map->layout;
    bool corners_matter = layout->directions == 8 && rules->options.corners != TW_CORNERS_ALWAYS;
    /* Only the map's own states tell a closed cell from the padding, which has no corners. */
    if (corners_matter && rules->open != rules->map->states)
        return false;
    vector *ground = plane_of(workspace, GROUND);
    if (gather_values(ground, blocks, walk->pricing->ground, 1, rules->open) && corners_matter)
        return false;

    const vector *planes[2] = {ground, ground};
    const double *lengths = walk->pricing->length;
    for (int slanted = 0; slanted < 1 + (lengths[1] != lengths[0]); slanted++) {
        lane length = (lane)(lengths[slanted] * folded_ground(walk->pricing));
        vector *costs = length == 1 ? ground : plane_of(workspace, STEPS + slanted);
        for (int i = 0; length != 1 && i < AREA; i++)
            costs[i] = choose(WHERE(ground[i] == NEVER), ground[i], length * ground[i]);
        planes[slanted] = planes[1] = costs;
    }
    for (int axis = 0; axis < AXES; axis++) {
        int entered = walk->backward ? offset_of(axis_deltas[axis]) : 0;
        const vector *costs = planes[layout->directions == 8 && (axis & 1)];
        steps->into[0][axis] = costs - entered;
        steps->into[1][axis] = costs + entered;
    }
    steps->closed = ground;
    return true;
}

/* The steps in one direction from a stretch of the blocks' cells. */
typedef struct run {
    vector *costs;
    const vector *moves;
    const vector *ground[2], *heights[2]; /* of the tiles left, and of those entered */
    vector length;
    lane_bits move;
    int count;
} run;

INLINE void keep_allowed(const run *steps, int i, vector cost) {
    bits allowed = WHERE((bits_of(steps->moves[i]) & steps->move) == steps->move);
    steps->costs[i] = choose(allowed, cost, all(NEVER));
}

INLINE void price_linear(run steps, const tw_pricing *pricing, bool climbs) {
    vector up = all((lane)pricing->up), down = all((lane)pricing->down);
    vector free_rise = all((lane)pricing->free_rise);
    bits mean = WHERE(all(takes_mean(pricing)) != 0);
    for (int i = 0; i < steps.count; i++) {
        vector left = vector_of(bits_of(steps.ground[0][i]) & mean);
        vector cost = steps.length * (left + steps.ground[1][i]);
        if (climbs) {
            vector from = steps.heights[0][i], to = steps.heights[1][i];
            cost +=
                up * if_positive(to - from - free_rise) + down * if_positive(from - to - free_rise);
        }
        keep_allowed(&steps, i, cost);
    }
}

#if !WHOLE
/* One row, by plain loops over the rules' own formulas, which the compiler vectorises. */
INLINE void price_walking(run steps, const tw_pricing *pricing) {
    union {
        vector cells[SIDE];
        double each[SIDE * LANES];
    } lengths, rises, seconds;
    for (int i = 0; i < SIDE; i++) {
        lengths.cells[i] = steps.length;
        rises.cells[i] = steps.heights[1][i] - steps.heights[0][i];
    }
    if (pricing->tobler) {
        for (int i = 0; i < SIDE * LANES; i++)
            seconds.each[i] = tw_tobler_seconds(lengths.each[i], rises.each[i]);
    } else {
        for (int i = 0; i < SIDE * LANES; i++)
            seconds.each[i] = tw_langmuir_seconds(lengths.each[i], rises.each[i]);
    }
    for (int i = 0; i < SIDE; i++) {
        vector ground = steps.ground[1][i];
        if (pricing->mean)
            ground = (steps.ground[0][i] + ground) * 0.5;
        keep_allowed(&steps, i, ground * seconds.cells[i]);
    }
}
#endif

/* What multiplies the ground of a step from row `y`: for the sum of two, half the length. */
INLINE vector length_from(const tw_walk *walk, const group *blocks, int y, int direction) {
    const tw_pricing *pricing = walk->pricing;
    bool halved = takes_mean(pricing) && pricing->kind != TW_WALKING;
    double factor = halved ? 0.5 : folded_ground(pricing);
    lanes length = {all((lane)(pricing->length[direction] * factor))};
    for (int i = 0; pricing->row_lengths && i < LANES; i++) {
        tw_block_row at = blocks->rows[y][i];
        if (at.begin < at.end) {
            const double *lengths =
                tw_lengths_at(pricing, &walk->rules->map->layout, at.first + at.begin);
            length.each[i] = (lane)(lengths[direction] * factor);
        }
    }
    return length.all;
}

/* Prices the steps in one direction, by the cell that they lead to. Those that would leave the
 * block sideways get a cost too, which is never read. */
static TARGET void weigh_direction(vector *into, vector *workspace, const group *blocks,
                                   const tw_walk *walk, int direction) {
    const tw_pricing *pricing = walk->pricing;
    const vector *ground = plane_of(workspace, GROUND), *heights = plane_of(workspace, HEIGHTS);
    tw_point delta = walk->rules->map->layout.delta[direction];
    int offset = offset_of(delta), first_row = delta.row < 0, end_row = SIDE - (delta.row > 0);
    int rows = pricing->row_lengths || pricing->kind == TW_WALKING ? 1 : end_row - first_row;
    for (int y = first_row; y < end_row; y += rows) {
        int origin = y * SIDE, other = origin + offset;
        int left = walk->backward ? other : origin, entered = walk->backward ? origin : other;
        run steps = {.costs = into + other,
                     .moves = plane_of(workspace, MOVES) + origin,
                     .ground = {ground + left, ground + entered},
                     .heights = {heights + left, heights + entered},
                     .length = length_from(walk, blocks, y, direction),
                     .move = (lane_bits)1 << direction,
                     .count = rows * SIDE};
#if !WHOLE
        if (pricing->kind == TW_WALKING) {
            price_walking(steps, pricing);
            continue;
        }
#endif
        if (pricing->kind == TW_HEIGHTS)
            price_linear(steps, pricing, true);
        else
            price_linear(steps, pricing, false);
    }
}

INLINE bool costs_the_same_both_ways(const tw_walk *walk) {
    const tw_pricing *pricing = walk->pricing;
    return walk->rules->symmetric && !pricing->row_lengths &&
           (pricing->mean || !has_array(&pricing->ground)) &&
           (pricing->kind <= TW_TILES ||
            (pricing->kind == TW_HEIGHTS && pricing->up == pricing->down));
}

INLINE void weigh(weights *steps, vector *workspace, const group *blocks, const tw_walk *walk) {
    const tw_pricing *pricing = walk->pricing;
    const tw_layout *layout = &walk->rules->map->layout;
    if (depends_on_cell_alone(walk) && weigh_cells(steps, workspace, blocks, walk))
        return;
    lane fill = pricing->kind == TW_WALKING ? (lane)pricing->ground.fill : 1;
    gather_values(plane_of(workspace, GROUND), blocks, pricing->ground, fill, NULL);
    if (pricing->kind >= TW_HEIGHTS)
        gather_values(plane_of(workspace, HEIGHTS), blocks, pricing->heights, 0, NULL);
    gather_bytes(plane_of(workspace, MOVES), blocks, walk->rules->moves[walk->backward]);
    bool same = costs_the_same_both_ways(walk);
    steps->closed = NULL;
    for (int axis = 0; axis < AXES; axis++) {
        vector *along = plane_of(workspace, STEPS + axis);
        vector *against = plane_of(workspace, STEPS + AXES + axis);
        steps->into[0][axis] = along;
        steps->into[1][axis] = same ? along + offset_of(axis_deltas[axis]) : against;
        if (tw_steps_across(layout->directions, axis_deltas[axis]) > 1)
            continue;
        int direction = tw_direction_of(layout, axis_deltas[axis]);
        weigh_direction(along, workspace, blocks, walk, direction);
        if (!same)
            weigh_direction(against, workspace, blocks, walk,
                            tw_opposite(direction, layout->directions));
    }
}

#endif
