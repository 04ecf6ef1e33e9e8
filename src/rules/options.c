/* The defaults of the rules, and which values make sense. */
#include "base/error.h"
#include "rules/rules.h"

enum { LARGEST_UNIT = 64 };

tw_rules_options tw_default_rules(void) {
    return (tw_rules_options){
        .max_up = INFINITY, .max_down = INFINITY, .max_slope = INFINITY, .unit_size = 1};
}

static tw_status check_range(const char *name, double value, double least, double most,
                             tw_error *error) {
    if (value >= least && value <= most)
        return TW_OK;
    if (most == INFINITY)
        return tw_fail(error, TW_ERROR_ARGUMENT, "%s is %g: it must be at least %g", name, value,
                       least);
    return tw_fail(error, TW_ERROR_ARGUMENT, "%s is %g: it must be from %g to %g", name, value,
                   least, most);
}

static tw_status check_terrain_costs(const tw_rules_options *options, tw_error *error) {
    if (options->terrain_count > 256 || (options->terrain_count && !options->terrain_costs))
        return tw_fail(error, TW_ERROR_ARGUMENT, "a table of terrain costs has up to 256 entries");
    for (size_t type = 0; type < options->terrain_count; type++) {
        double cost = options->terrain_costs[type];
        if (cost < 1e-30 || (cost > 1e30 && cost < INFINITY))
            return tw_fail(
                error, TW_ERROR_ARGUMENT,
                "the cost of terrain type %zu is %g: it must be above 0 (1e-30 to 1e30), "
                "or infinity to block it",
                type, cost);
    }
    return TW_OK;
}

tw_status tw_check_rules(const tw_map *map, const tw_rules_options *options, tw_error *error) {
    if (!tw_name(TW_CORNERS_NAMES, (int)options->corners) ||
        !tw_name(TW_STEP_NAMES, (int)options->step) ||
        !tw_name(TW_CLIMB_NAMES, (int)options->climb))
        return tw_fail(error, TW_ERROR_ARGUMENT, "unknown corners, step or climb rule");
    if (options->diagonal != 0)
        TW_TRY(check_range("the diagonal", options->diagonal, 1, 2, error));
    if (options->cell_size != 0)
        TW_TRY(check_range("the cell size", options->cell_size, 1e-30, 1e30, error));
    TW_TRY(check_range("the cost of climbing up", options->climb_up, 0, 1e30, error));
    TW_TRY(check_range("the cost of climbing down", options->climb_down, 0, 1e30, error));
    TW_TRY(check_range("the greatest step up", options->max_up, 0, INFINITY, error));
    TW_TRY(check_range("the greatest step down", options->max_down, 0, INFINITY, error));
    TW_TRY(check_range("the greatest slope", options->max_slope, 0, INFINITY, error));
    TW_TRY(check_range("the unit size", options->unit_size, 1, LARGEST_UNIT, error));
    if (map->cell_widths && (options->diagonal != 0 || options->cell_size != 0))
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "this map gives the true size of its cells, so neither the diagonal nor the "
                       "cell size can be set");
    if (options->climb >= TW_CLIMB_TOBLER && !map->cell_widths && options->cell_size == 0)
        return tw_fail(error, TW_ERROR_ARGUMENT, "%s walking times need a cell size in metres",
                       tw_name(TW_CLIMB_NAMES, (int)options->climb));
    return check_terrain_costs(options, error);
}
