/* What queries ask of a prepared index. */
#ifndef TW_PREPARED_PREPARED_H
#define TW_PREPARED_PREPARED_H

#include "search/searcher.h"

/* Whether the index was made or loaded for these rules, and the map is unedited since. */
bool tw_prepared_serves(const tw_prepared *prepared, const tw_rules *rules);
/* Adds to the searcher's route, which ends at `start`, the other tiles of a cheapest path; or, if
 * `cost` is not NULL, only sets that. The two cells are open and differ. Gives TW_FOUND, TW_NO_PATH
 * or an error; TW_ERROR_UNSUPPORTED leaves the route as it was, for a search to answer. */
tw_status tw_prepared_path(tw_searcher *searcher, const tw_prepared *prepared, tw_cell start,
                           tw_cell goal, double *cost, tw_effort *effort);
/* As tw_cost_matrix, on the searcher's threads. The tiles are on the map but may be blocked. */
tw_status tw_prepared_matrix(tw_searcher *searcher, const tw_prepared *prepared, tw_tiles starts,
                             tw_tiles goals, double *costs);

#endif
