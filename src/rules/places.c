#include "rules/places.h"

static tw_footprint footprint_at(const tw_rules *rules, tw_cell cell, int32_t sign) {
    const tw_layout *layout = &rules->map->layout;
    int32_t most = rules->options.unit_size - 1, least = layout->hex ? -most : 0;
    return (tw_footprint){.layout = layout,
                          .centre = tw_point_of(layout, cell),
                          .way = {least - 1, least},
                          .least = least,
                          .most = most,
                          .sign = sign};
}

tw_footprint tw_covered_by(const tw_rules *rules, tw_cell place) {
    return footprint_at(rules, place, 1);
}

tw_footprint tw_covering(const tw_rules *rules, tw_cell cell) {
    return footprint_at(rules, cell, -1);
}

static bool includes(const tw_footprint *footprint, tw_point way) {
    if (footprint->layout->hex)
        return tw_steps_across(6, way) <= footprint->most;
    return TW_MIN(way.q, way.row) >= 0 && TW_MAX(way.q, way.row) <= footprint->most;
}

bool tw_footprint_next(tw_footprint *footprint) {
    tw_point *way = &footprint->way;
    do {
        if (++way->q > footprint->most)
            *way = (tw_point){footprint->least, way->row + 1};
        if (way->row > footprint->most)
            return false;
    } while (!includes(footprint, *way));
    tw_point signed_way = {footprint->sign * way->q, footprint->sign * way->row};
    footprint->cell = tw_cell_at(footprint->layout, tw_point_plus(footprint->centre, signed_way));
    return true;
}

/* On a narrow wrapped map a footprint can meet itself across the seam. */
static bool covers(const tw_footprint *footprint, tw_cell cell) {
    const tw_layout *layout = footprint->layout;
    tw_point ways[9];
    for (int i = tw_displacements(layout, footprint->centre, tw_point_of(layout, cell), ways);
         i-- > 0;)
        if (includes(footprint, ways[i]))
            return true;
    return false;
}

/* Whether a wall, even a one-way one, divides the current cell from another that is covered. */
static bool is_divided(const tw_map *map, const tw_footprint *covered) {
    const tw_layout *layout = &map->layout;
    if (!map->connections.wall_count || !map->connections.hints[covered->cell])
        return false;
    for (int d = 0; d < layout->directions; d++)
        if (!tw_is_diagonal(layout, d) &&
            tw_side_cost(&map->connections, layout, covered->cell, d) == INFINITY &&
            covers(covered, tw_neighbour(map, covered->cell, d)))
            return true;
    return false;
}

static void decide_place(tw_rules *rules, tw_cell place) {
    bool open = true;
    for (tw_footprint covered = tw_covered_by(rules, place); open && tw_footprint_next(&covered);)
        open = rules->tiles[covered.cell] == TW_OPEN && !is_divided(rules->map, &covered);
    rules->own_open[place] = open ? TW_OPEN : 0;
}

void tw_patch_places(tw_rules *rules, tw_cell cell) {
    for (tw_footprint places = tw_covering(rules, cell); tw_footprint_next(&places);)
        if (places.cell != TW_NO_CELL)
            decide_place(rules, places.cell);
}

/* Leaves open the cells whose neighbour at `offset` is open too. */
static void erode(uint8_t *open, ptrdiff_t cells, ptrdiff_t offset) {
    for (ptrdiff_t i = 0; offset > 0 && i < cells - offset; i++)
        open[i] &= open[i + offset];
    for (ptrdiff_t i = cells - 1; offset < 0 && i >= -offset; i--)
        open[i] &= open[i + offset];
}

static void decide_seams(tw_rules *rules) {
    const tw_layout *layout = &rules->map->layout;
    int32_t reach = rules->options.unit_size;
    for (int32_t row = 0; row < layout->rows; row++) {
        bool on_seam = layout->wrap_rows && (row < reach || row >= layout->rows - reach);
        for (int32_t column = 0; column < layout->columns; column++)
            if (on_seam || column < reach || column >= layout->columns - reach)
                decide_place(rules, tw_row_start(layout, row) + (tw_cell)column);
    }
}

void tw_find_places(tw_rules *rules) {
    const tw_layout *layout = &rules->map->layout;
    for (tw_cell cell = 0; cell < layout->cells; cell++)
        rules->own_open[cell] = rules->tiles[cell] == TW_OPEN ? TW_OPEN : 0;
    /* A square is the sum of two line segments and a hexagon of three. */
    for (int32_t grown = 1; grown < rules->options.unit_size; grown++) {
        erode(rules->own_open, layout->cells, 1);
        erode(rules->own_open, layout->cells, layout->stride - layout->hex);
        if (layout->hex)
            erode(rules->own_open, layout->cells, -layout->stride);
    }
    if (layout->wraps)
        decide_seams(rules);
    const tw_connections *connections = &rules->map->connections;
    for (uint32_t slot = 0; connections->wall_count && slot < connections->junction_slots; slot++)
        if (connections->junctions[slot].cell != TW_NO_CELL)
            tw_patch_places(rules, connections->junctions[slot].cell);
}
