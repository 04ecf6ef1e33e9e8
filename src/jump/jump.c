#include "jump/jump.h"

#include "base/error.h"
#include "jump/legs.h"
#include "jump/search.h"
#include "jump/waves.h"

/* Nearer goals are left to jumps, so that they never wait for a census. */
enum { NEAR_STEPS = 16 };

const char *tw_jump_refusal(const tw_rules *rules) {
    const tw_pricing *pricing = &rules->real;
    if (pricing->kind != TW_UNIFORM)
        return "costs are not uniform, since tiles differ in cost or height";
    if (pricing->row_lengths || pricing->least_across != pricing->least_down)
        return "costs are not uniform, since cells are not all the same square";
    if (rules->irregular)
        return "the map has wrap-around, links or edge costs";
    if (!rules->open_decides)
        return "walls between tiles or climb limits forbid some steps";
    return NULL;
}

/* Boards would be mostly border on a narrow map. */
static bool suits_waves(const tw_layout *layout) {
    return layout->directions != 8 && TW_MIN(layout->columns, layout->rows) >= 24;
}

/* TW_LIMIT leaves the query to jumps. */
static tw_status try_other_methods(tw_searcher *searcher, const tw_rules *rules,
                                   tw_jump_tables *tables, tw_point start, tw_point goal,
                                   tw_effort *effort) {
    const tw_layout *layout = &rules->map->layout;
    int32_t steps = tw_steps_across(layout->directions, tw_point_minus(goal, start));
    if (steps < NEAR_STEPS)
        return TW_LIMIT;
    tw_clutter clutter = tw_census_read(&tables->census, rules, &tables->turns);
    if (clutter == TW_WALLS)
        return TW_LIMIT;
    if (clutter == TW_TUNNELS) {
        effort->algorithm = TW_BIDIRECTIONAL;
        return TW_ERROR_UNSUPPORTED;
    }
    if (!suits_waves(layout))
        return clutter == TW_THICKET ? TW_ERROR_UNSUPPORTED : TW_LIMIT;
    /* Among specks alone a wave goes almost straight to its goal. */
    uint64_t allowance = clutter == TW_SPECKS ? (uint64_t)steps / 2 + 16 : UINT64_MAX;
    return tw_wave_search(searcher, rules, start, goal, allowance, effort);
}

static tw_status go_directly(tw_searcher *searcher, tw_point start, tw_legs legs,
                             tw_effort *effort) {
    const tw_layout *layout = &searcher->map->layout;
    effort->algorithm = TW_JPS;
    effort->expanded++;
    searcher->explored[0] = searcher->explored[1] = false;
    if (effort->keep_explored) {
        TW_TRY(tw_labels_reset(&searcher->sides[0].labels, layout, searcher->allocator, true));
        tw_mark_legs(&searcher->sides[0].labels, layout, start, legs);
        searcher->explored[0] = true;
    }
    return tw_add_legs(&searcher->route, searcher->map, legs);
}

tw_status tw_jump_path(tw_searcher *searcher, const tw_rules *rules, tw_cell start, tw_cell goal,
                       tw_algorithm algorithm, tw_effort *effort) {
    const tw_layout *layout = &rules->map->layout;
    tw_point from = tw_point_of(layout, start), to = tw_point_of(layout, goal);
    tw_jump_tables *tables = tw_jump_tables_of(rules);
    if (!tables)
        return TW_ERROR_MEMORY;
    /* On a wide open map this saves scanning all of it. */
    tw_legs legs;
    if (tw_find_clear_legs(&tables->turns, rules, from, to, &legs))
        return go_directly(searcher, from, legs, effort);
    if (algorithm == TW_AUTO) {
        effort->algorithm = TW_AUTO;
        tw_status status = try_other_methods(searcher, rules, tables, from, to, effort);
        if (status != TW_LIMIT)
            return status;
    }
    effort->algorithm = TW_JPS;
    return tw_jump_search(searcher, rules, tables, from, to, effort);
}

tw_status tw_jump_warm(const tw_rules *rules) {
    tw_jump_tables *tables = tw_jump_tables_of(rules);
    return tables ? tw_jump_tables_reach(tables, rules, TW_STAGE_GRAPH) : TW_ERROR_MEMORY;
}
