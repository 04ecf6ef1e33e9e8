/* Works out the pricings from the rules and the ranges of the map's values. */
#include "rules/rules.h"

#define TOBLER_BEST_PACE 0.6
#define LANGMUIR_BEST_PACE 0.295

/* The fraction with the least denominator that is near enough to keep paths within one part in a
 * million. The square root of 2 gives 1393/985. Such fractions are convergents. */
static void find_diagonal_fraction(tw_rules *rules) {
    double diagonal = rules->options.diagonal, rest = diagonal;
    double top[2] = {0, 1}, bottom[2] = {1, 0};
    while (rest <= 8192) {
        double digit = (double)(int32_t)rest;
        double numerator = digit * top[1] + top[0], denominator = digit * bottom[1] + bottom[0];
        if (denominator > 8192)
            return;
        if (fabs(numerator / denominator - diagonal) <= 3e-7 * diagonal) {
            rules->diagonal_fraction[0] = (int32_t)numerator;
            rules->diagonal_fraction[1] = (int32_t)denominator;
            return;
        }
        top[0] = top[1], top[1] = numerator;
        bottom[0] = bottom[1], bottom[1] = denominator;
        rest = 1 / (rest - digit);
    }
}

static void measure_row(const tw_map *map, int32_t row, double lengths[8]) {
    const tw_layout *layout = &map->layout;
    for (int d = 0; d < layout->directions; d++) {
        tw_point delta = layout->delta[d];
        int32_t other = (row + delta.row + layout->rows) % layout->rows;
        double across = delta.q ? (map->cell_widths[row] + map->cell_widths[other]) / 2 : 0;
        double down = delta.row ? (map->cell_heights[row] + map->cell_heights[other]) / 2 : 0;
        lengths[d] = delta.q && delta.row ? sqrt(across * across + down * down) : across + down;
    }
}

/* Sets what edits cannot change. With lengths by row, `length` holds the least of each kind. */
bool tw_lengths_init(tw_rules *rules) {
    const tw_map *map = rules->map;
    const tw_layout *layout = &map->layout;
    double *length = rules->real.length;
    if (!map->cell_widths) {
        double size = rules->options.cell_size > 0 ? rules->options.cell_size : 1;
        for (int d = 0; d < layout->directions; d++)
            length[d] = tw_is_diagonal(layout, d) ? size * rules->options.diagonal : size;
        if (layout->directions == 8)
            find_diagonal_fraction(rules);
        else
            rules->diagonal_fraction[0] = rules->diagonal_fraction[1] = 1;
        return true;
    }

    double across = map->cell_widths[0], down = map->cell_heights[0];
    bool varies = false;
    for (int32_t row = 0; row < layout->rows; row++) {
        varies |= map->cell_widths[row] != across || map->cell_heights[row] != down;
        across = TW_MIN(across, map->cell_widths[row]);
        down = TW_MIN(down, map->cell_heights[row]);
    }
    for (int d = 0; d < layout->directions; d++)
        length[d] = tw_is_diagonal(layout, d) ? sqrt(across * across + down * down)
                    : layout->delta[d].q      ? across
                                              : down;
    if (!varies)
        return true;
    rules->row_lengths = tw_alloc_zeroed(&map->allocator, (size_t)layout->rows, 8 * sizeof(double));
    for (int32_t row = 0; rules->row_lengths && row < layout->rows; row++)
        measure_row(map, row, rules->row_lengths + 8 * (size_t)row);
    rules->real.row_lengths = rules->row_lengths;
    return rules->row_lengths != NULL;
}

static void set_least_costs(tw_pricing *pricing, int directions, double per_length) {
    pricing->least_across = pricing->length[0] * per_length;
    pricing->least_down = pricing->length[directions == 8 ? 2 : 1] * per_length;
    pricing->least_slanted = pricing->length[1] * per_length;
}

static void choose_real(tw_rules *rules, tw_range ground, tw_range heights) {
    const tw_rules_options *options = &rules->options;
    tw_pricing *real = &rules->real;
    bool even = ground.least == ground.most, flat = heights.least == heights.most;
    bool steep = options->climb == TW_CLIMB_STEEP, linear = options->climb == TW_CLIMB_LINEAR;
    real->mean = options->step == TW_STEP_MEAN;
    real->tobler = options->climb == TW_CLIMB_TOBLER;
    real->up = steep ? 1 : linear ? options->climb_up : 0;
    real->down = steep ? 1 : linear ? options->climb_down : 0;
    real->free_rise = steep ? 1 : 0;
    real->scale = real->factor = 1;

    bool charged = real->up + real->down > 0 && heights.most - heights.least > real->free_rise;
    real->kind = options->climb >= TW_CLIMB_TOBLER ? TW_WALKING
                 : charged                         ? TW_HEIGHTS
                 : !even || real->row_lengths      ? TW_TILES
                                                   : TW_UNIFORM;
    real->ground = even ? (tw_numbers){.fill = ground.least} : rules->ground->values;
    real->heights = flat || real->kind < TW_HEIGHTS ? (tw_numbers){0} : rules->map->heights.values;

    double pace = real->kind != TW_WALKING ? 1
                  : real->tobler           ? TOBLER_BEST_PACE
                                           : LANGMUIR_BEST_PACE;
    set_least_costs(real, rules->map->layout.directions, ground.least * pace);
    real->integral =
        real->kind != TW_WALKING && !real->row_lengths && !ground.fractional &&
        tw_is_whole(real->length[0]) && tw_is_whole(real->length[1]) &&
        (!charged || (!heights.fractional && tw_is_whole(real->up) && tw_is_whole(real->down)));
}

/* What makes the straight length and the climbing rates whole; 0 if nothing simple does. */
static double common_multiplier(const tw_pricing *real, double straight) {
    static const double multipliers[] = {1, 2, 4, 5, 10, 20, 100};
    for (size_t i = 0; i < TW_COUNT_OF(multipliers); i++) {
        double m = multipliers[i];
        if (tw_is_whole(straight * m) &&
            (real->kind != TW_HEIGHTS ||
             (tw_is_whole(real->up * m) && tw_is_whole(real->down * m))))
            return m;
    }
    return 0;
}

static void choose_whole(tw_rules *rules, tw_range ground, tw_range heights) {
    const tw_layout *layout = &rules->map->layout;
    const tw_connections *connections = &rules->map->connections;
    const tw_pricing *real = &rules->real;
    tw_pricing *whole = &rules->whole;
    *whole = *real;
    double numerator = rules->diagonal_fraction[0], denominator = rules->diagonal_fraction[1];
    bool even = ground.least == ground.most, charged = real->kind == TW_HEIGHTS;
    if (real->kind == TW_WALKING || denominator == 0 || connections->awkward_count ||
        (!even && !tw_range_is_small(ground)) || (charged && !tw_range_is_small(heights)))
        return;

    /* Where nothing is added to length x ground, any common factor can wait until the end. */
    bool extras = connections->toll_count || connections->link_count;
    double straight = real->length[0] * (even ? ground.least : 1);
    whole->factor = charged || extras ? 1 : straight;
    straight /= whole->factor;
    double multiplier = common_multiplier(real, straight);
    if (multiplier == 0)
        return;
    whole->mean = real->mean && !even;
    double halves = whole->mean ? 2 : 1;
    whole->scale = multiplier * halves * denominator;
    for (int d = 0; d < layout->directions; d++)
        whole->length[d] =
            straight * multiplier * halves * (tw_is_diagonal(layout, d) ? numerator : denominator);
    whole->up = real->up * multiplier * halves * denominator;
    whole->down = real->down * multiplier * halves * denominator;
    whole->ground = (tw_numbers){.whole = real->ground.whole, .fill = 1};
    whole->heights.real = NULL;
    set_least_costs(whole, layout->directions, even ? 1 : ground.least);

    double dearest =
        whole->length[1] * (even ? 1 : ground.most) +
        (charged ? TW_MAX(whole->up, whole->down) * (heights.most - heights.least) : 0) +
        (extras ? 2.0 * INT16_MAX * whole->scale : 0);
    double farthest = whole->least_across * ((double)layout->columns + 2.0 * layout->rows);
    whole->whole = TW_MAX(dearest, farthest) <= TW_WHOLE_STEP_LIMIT;
    rules->whole_is_exact =
        layout->directions != 8 || numerator / denominator == rules->options.diagonal;
}

void tw_choose_pricing(tw_rules *rules) {
    const tw_map *map = rules->map;
    const tw_rules_options *options = &rules->options;
    tw_range ground = tw_plane_range(rules->ground), heights = tw_plane_range(&map->heights);
    choose_real(rules, ground, heights);
    choose_whole(rules, ground, heights);

    double span = heights.most - heights.least;
    double shortest = TW_MIN(rules->real.length[0], rules->real.length[2]);
    shortest = TW_MIN(shortest, rules->real.length[1]);
    bool capped = span > TW_MIN(options->max_up, options->max_down);
    rules->limits_rise = capped || span > rules->max_slope * shortest;
    rules->open_decides = !rules->limits_rise && !map->connections.wall_count;
    rules->symmetric =
        !map->connections.ledge_count && (!capped || options->max_up == options->max_down);
    rules->irregular =
        map->layout.wraps || map->connections.toll_count || map->connections.link_count;
}
