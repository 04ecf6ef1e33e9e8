/* The byte of allowed moves for each cell, which absorbs corners, walls, sizes and climb limits. */
#include "rules/steps.h"

/* Consecutive cells of one row whose neighbours lie at the same offsets. */
typedef struct span {
    tw_cell first;
    int32_t count;
    const int32_t *offset;
    bool backward;
} span;

static TW_INLINE void find_open_moves(const tw_rules *rules, span cells, int directions) {
    uint8_t *restrict moves = rules->moves[cells.backward] + cells.first;
    const uint8_t *restrict open = rules->open + cells.first;
    tw_corners corners = rules->options.corners;
    ptrdiff_t offset[8];
    for (int d = 0; d < directions; d++)
        offset[d] = cells.offset[d];
    for (ptrdiff_t i = 0; i < cells.count; i++) {
        uint8_t around = 0;
        TW_UNROLL
        for (int d = 0; d < directions; d++)
            around |= open[i + offset[d]] == TW_OPEN ? 1 << d : 0;
        if (directions == 8)
            around = tw_apply_corners(around, corners);
        moves[i] = open[i] == TW_OPEN ? around : 0;
    }
}

static TW_INLINE void drop_steep_moves(const tw_rules *rules, span cells, bool real) {
    const tw_rules_options *options = &rules->options;
    const tw_layout *layout = &rules->map->layout;
    const tw_numbers *heights = &rules->map->heights.values;
    const double *lengths = tw_lengths_at(&rules->real, layout, cells.first);
    uint8_t *restrict moves = rules->moves[cells.backward] + cells.first;
    for (int d = 0; d < layout->directions; d++) {
        double by_slope = rules->max_slope * lengths[d];
        double up = TW_MIN(cells.backward ? options->max_down : options->max_up, by_slope);
        double down = TW_MIN(cells.backward ? options->max_up : options->max_down, by_slope);
        int32_t whole_up = (int32_t)TW_MIN(up, 1e6), whole_down = (int32_t)TW_MIN(down, 1e6);
        const double *reals = heights->real;
        const int16_t *wholes = heights->whole;
        ptrdiff_t here = cells.first, there = here + cells.offset[d];
        uint8_t others = (uint8_t) ~(1 << d);
        for (ptrdiff_t i = 0; real && i < cells.count; i++) {
            double rise = reals[there + i] - reals[here + i];
            moves[i] &= ((rise > up) | (-rise > down)) ? others : 0xFF;
        }
        for (ptrdiff_t i = 0; !real && i < cells.count; i++) {
            int32_t rise = wholes[there + i] - wholes[here + i];
            moves[i] &= ((rise > whole_up) | (-rise > whole_down)) ? others : 0xFF;
        }
    }
}

static void drop_walled_moves(const tw_rules *rules, span cells) {
    const tw_map *map = rules->map;
    for (tw_cell cell = cells.first; cell < cells.first + (tw_cell)cells.count; cell++) {
        uint8_t *moves = &rules->moves[cells.backward][cell];
        for (unsigned rest = map->connections.hints[cell] ? *moves : 0; rest; rest &= rest - 1) {
            int d = tw_lowest_bit(rest);
            double extra = cells.backward ? tw_edge_cost(rules, cell + (tw_cell)cells.offset[d],
                                                         tw_opposite(d, map->layout.directions))
                                          : tw_edge_cost(rules, cell, d);
            if (extra == INFINITY)
                *moves &= (uint8_t) ~(1 << d);
        }
    }
}

static TW_INLINE void fill_span(const tw_rules *rules, span cells) {
    int directions = rules->map->layout.directions;
    if (directions == 8)
        find_open_moves(rules, cells, 8);
    else if (directions == 6)
        find_open_moves(rules, cells, 6);
    else
        find_open_moves(rules, cells, 4);
    if (rules->limits_rise)
        drop_steep_moves(rules, cells, rules->map->heights.values.real != NULL);
    if (rules->map->connections.wall_count)
        drop_walled_moves(rules, cells);
}

TW_TARGET_AVX2 static void fill_span_avx2(const tw_rules *rules, span cells) {
    fill_span(rules, cells);
}

static void fill_both_ways(const tw_rules *rules, tw_cell first, int32_t count,
                           const int32_t *offset) {
    for (int backward = 0; backward <= (rules->moves[1] != rules->moves[0]); backward++) {
        span cells = {first, count, offset, backward};
        if (tw_has_avx2())
            fill_span_avx2(rules, cells);
        else
            fill_span(rules, cells);
    }
}

void tw_patch_moves(tw_rules *rules, tw_cell cell) {
    int32_t offset[8] = {0};
    for (int d = 0; d < rules->map->layout.directions; d++)
        offset[d] = (int32_t)tw_neighbour(rules->map, cell, d) - (int32_t)cell;
    fill_both_ways(rules, cell, 1, offset);
}

void tw_find_moves(tw_rules *rules) {
    const tw_layout *layout = &rules->map->layout;
    for (int32_t row = 0; row < layout->rows; row++) {
        tw_cell first = tw_row_start(layout, row);
        fill_both_ways(rules, first, layout->columns, layout->offset);
        if (layout->wrap_rows && (row == 0 || row == layout->rows - 1)) {
            for (int32_t column = 0; column < layout->columns; column++)
                tw_patch_moves(rules, first + (tw_cell)column);
        } else if (layout->wrap_columns) {
            tw_patch_moves(rules, first);
            tw_patch_moves(rules, first + (tw_cell)layout->columns - 1);
        }
    }
}
