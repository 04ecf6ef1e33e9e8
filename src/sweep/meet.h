/* A cheapest path by two floods, one from each end. */
#ifndef TW_SWEEP_MEET_H
#define TW_SWEEP_MEET_H

#include "sweep/flood.h"

/* As tw_sweep_path, in the pricing of the forward `walk`. TW_ERROR_TOO_LARGE if the path's sum is
 * above the floods' ceiling, and TW_ERROR_UNSUPPORTED if they run out of `patience`. */
tw_status tw_meet_floods(tw_searcher *searcher, const tw_walk *walk, tw_cell start, tw_cell goal,
                         double patience, tw_effort *effort);

#endif
