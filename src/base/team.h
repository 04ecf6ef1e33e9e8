/* Fork and join over our own threads or the host's job system.
 *
 * The caller takes any job that no worker has claimed, so a sleeping or crowded-out worker delays
 * nothing. It follows that jobs may run one after another: none may wait for another to start. */
#ifndef TW_BASE_TEAM_H
#define TW_BASE_TEAM_H

#include "tileway/tileway.h"

#define TW_MAX_THREADS 256

typedef void tw_job(void *argument, int index);

typedef struct tw_team {
    const tw_allocator *allocator;
    int size; /* threads, the caller's included */
    void (*run_jobs)(void *context, tw_job *job, void *argument, int count);
    void *context;
    bool insist;    /* leave all jobs but the first to workers, however long they take to wake */
    int busiest;    /* the most threads that took part in one run since this was last cleared */
    int cores;      /* 0 until asked for */
    int runs_alone; /* those in which no worker took part; shared ones wear it down */
    struct tw_workers *workers;
} tw_team;

/* Starts no thread. */
void tw_team_init(tw_team *team, const tw_allocator *allocator, const tw_searcher_options *options);
void tw_team_destroy(tw_team *team);
/* Runs job(argument, i) for each i below `count`. With our own threads job 0 is the caller's.
 * Workers stay awake briefly after a run, so the next costs a fraction of a microsecond. */
tw_status tw_team_run(tw_team *team, tw_job *job, void *argument, int count);
/* Whether a job would start at once, with no thread to wake. */
bool tw_team_is_awake(const tw_team *team);
/* Whether to share the next of many short runs. Not if the workers seem to have no core: keeping
 * them awake would then only take processor time from the caller. */
bool tw_team_shares_next(tw_team *team);
/* How many of the team's threads can really run at once. */
int tw_team_width(tw_team *team);
/* Whether this is the thread that called tw_team_run, given a job's index. */
static inline bool tw_team_is_caller(const tw_team *team, int index) {
    return index == 0 && !team->run_jobs;
}

#endif
