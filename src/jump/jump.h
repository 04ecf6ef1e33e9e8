/* Searches that are faster than A* where every tile costs the same. */
#ifndef TW_JUMP_JUMP_H
#define TW_JUMP_JUMP_H

#include "search/searcher.h"

/* Why these searches cannot serve the rules as the map now stands; NULL if they can. */
const char *tw_jump_refusal(const tw_rules *rules);
/* Adds to the searcher's route, which ends at `start`, the other tiles of a cheapest path. The two
 * cells are open and differ. `algorithm` is TW_JPS, or TW_AUTO for whatever is fastest, which may
 * give TW_ERROR_UNSUPPORTED to leave the query to the algorithm that it puts in `effort`, or to any
 * if that is TW_AUTO. Otherwise TW_FOUND, TW_NO_PATH or an error.
 */
tw_status tw_jump_path(tw_searcher *searcher, const tw_rules *rules, tw_cell start, tw_cell goal,
                       tw_algorithm algorithm, tw_effort *effort);
/* Builds the tables that many queries would earn. */
tw_status tw_jump_warm(const tw_rules *rules);

#endif
