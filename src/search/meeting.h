/* A* from both ends, after Saian, Suyoto and Pranowo (ICITEE 2016), made exact and repeatable.
 *
 * The two sides use balanced estimates (Ikeda and others, 1994) and work in rounds whose sizes are
 * fixed in advance. Neither looks at the other during a round, so it makes no difference whether
 * they run on one thread or two. Between rounds the cheapest meeting is found, and the search ends
 * once the two lowest priorities prove that no cheaper one can come. */
#ifndef TW_SEARCH_MEETING_H
#define TW_SEARCH_MEETING_H

#include "search/searcher.h"

typedef enum tw_second_thread {
    TW_THREAD_NEVER,
    TW_THREAD_IF_LONG,
    TW_THREAD_FORCED
} tw_second_thread;

/* `walk` runs forward. The cells are open, and no goal is the start. */
tw_status tw_meeting_begin(tw_searcher *searcher, tw_walk walk, tw_cell start,
                           const tw_cells *goals, tw_second_thread second_thread);
/* As tw_run_search. On TW_FOUND the path's tiles after the start are added to the route, and the
 * labels may have been cleared unless `keep_labels`. */
tw_status tw_meeting_run(tw_searcher *searcher, uint64_t *allowance, bool keep_labels);

#endif
