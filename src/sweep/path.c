/* Chooses between floods and A* for one query, from the map, the rules and the query alone. */
#include "base/error.h"
#include "sweep/meet.h"
#include "sweep/sweep.h"

tw_status tw_sweep_path(tw_searcher *searcher, const tw_rules *rules, tw_cell start, tw_cell goal,
                        tw_effort *effort) {
    const tw_layout *layout = &rules->map->layout;
    tw_walk walk = {.rules = rules, .pricing = tw_pricing_for(rules, false)};
    if (!tw_can_flood(&walk))
        return TW_ERROR_UNSUPPORTED;
    double steps = tw_distance(layout, tw_point_of(layout, start), tw_point_of(layout, goal));
    if (steps < 24)
        return TW_ERROR_UNSUPPORTED;
    double patience = 1000 + steps * 10;
    tw_status status = tw_meet_floods(searcher, &walk, start, goal, patience, effort);
    if (status == TW_ERROR_TOO_LARGE && walk.pricing->whole) {
        walk.pricing = &rules->real;
        status = tw_meet_floods(searcher, &walk, start, goal, patience, effort);
    }
    return status == TW_ERROR_TOO_LARGE ? TW_ERROR_UNSUPPORTED : status;
}
