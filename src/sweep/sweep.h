/* Relaxation in blocks with vector instructions. Any entry may decline with
 * TW_ERROR_UNSUPPORTED, which leaves the job to the plain search. */
#ifndef TW_SWEEP_SWEEP_H
#define TW_SWEEP_SWEEP_H

#include "search/searcher.h"

/* A cell whose label was taken away, and what its sum was. */
typedef struct tw_lost_sum {
    tw_cell cell;
    double sum;
} tw_lost_sum;
typedef TW_LIST(tw_lost_sum) tw_lost_sums;

/* Fills cleared labels with exactly what tw_expand would give from these open sources: the least
 * sum of every cell whose sum is at most `limit`, in the walk's pricing. TW_ERROR_TOO_LARGE if
 * whole sums pass TW_WHOLE_LIMIT. Labels must be left cleared when it declines. */
tw_status tw_sweep_field(tw_searcher *searcher, const tw_walk *walk, tw_labels *labels,
                         const tw_cell *sources, size_t count, double limit);
/* Takes over a search that has no goal or estimate, and leaves its labels as tw_expand would at the
 * end. Unless it declines, which changes nothing, the search is spent; after TW_LIMIT (it gave up)
 * or an error, some of the sums are too high. It also refills the `lost` cells, unless that is
 * NULL. */
tw_status tw_sweep_onward(tw_searcher *searcher, tw_search *search, const tw_lost_sums *lost);
/* Adds to the searcher's route, which ends at `start`, the other tiles of a cheapest path. The two
 * cells are open and differ. Gives TW_FOUND, TW_NO_PATH or an error. */
tw_status tw_sweep_path(tw_searcher *searcher, const tw_rules *rules, tw_cell start, tw_cell goal,
                        tw_effort *effort);

#endif
