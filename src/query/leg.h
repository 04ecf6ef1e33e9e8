/* One leg of a query: from the route's last tile to the cheapest of some goals, by whichever method
 * suits, in as many slices as a frame budget asks for. */
#ifndef TW_QUERY_LEG_H
#define TW_QUERY_LEG_H

#include "search/searcher.h"

typedef struct tw_leg {
    /* Set by the caller for the whole query. */
    tw_searcher *searcher;
    tw_walk walk;
    const tw_query *query; /* only its choices are read, not its tiles */
    uint64_t allowance;
    tw_effort effort;
    bool used_index;
    bool needs_tiles;
    double index_cost; /* the answer, when the index gave one and no tiles were needed */

    tw_cells goals; /* set by the caller for each leg; all can be ended on */

    bool paused;
    tw_algorithm method;
    uint64_t counted; /* cells of the running search that are already in `effort` */
} tw_leg;

/* Begins or resumes the leg. On TW_FOUND the route has its tiles, otherwise the route is unchanged.
 */
tw_status tw_leg_run(tw_leg *leg);
/* The same for a search of all that can be reached, which ends in TW_NO_PATH with the labels in the
 * searcher's first side. */
tw_status tw_leg_flood(tw_leg *leg);
/* Why TW_JPS cannot answer the query; NULL if it can. */
const char *tw_jps_refusal(const tw_rules *rules, const tw_query *query);

static inline tw_cell tw_leg_start(const tw_leg *leg) {
    const tw_tile_list *route = &leg->searcher->route;
    return tw_cell_of(&leg->searcher->map->layout, route->items[route->count - 1]);
}

/* Whether the move has ended because the route entered a stop. */
static inline bool tw_leg_is_stuck(const tw_leg *leg) {
    return !tw_passes(&leg->walk, tw_leg_start(leg), (double)(leg->searcher->route.count - 1));
}

#endif
