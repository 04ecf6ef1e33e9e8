/* Shares numbered tasks among the threads of a searcher, each with a searcher of its own. */
#ifndef TW_QUERY_CREW_H
#define TW_QUERY_CREW_H

#include "search/searcher.h"

typedef struct tw_hand {
    struct tw_crew *crew;
    int number;
    tw_searcher *searcher;
    tw_tile_list kept; /* tiles that outlive a task */
    uint64_t work;     /* a task adds roughly the cells it handled, which times progress reports */
    tw_status status;
    char apart[64];
} tw_hand;

typedef tw_status tw_task(void *context, tw_hand *hand, size_t index);

/* Runs every task, or stops at the first error. With `alone` they run in order on the searcher
 * itself, whose threads are then free to serve each task. */
tw_status tw_crew_run(tw_searcher *searcher, size_t count, bool alone, tw_task *task,
                      void *context);

#endif
