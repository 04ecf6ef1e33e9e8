/* Labels spreading from their sources, a batch of blocks at a time.
 *
 * Every cell whose true key is below the frontier's lowest has its final label and has passed it
 * on. Other labels are the sums of real paths, but may yet fall. */
#ifndef TW_SWEEP_FLOOD_H
#define TW_SWEEP_FLOOD_H

#include "search/searcher.h"
#include "sweep/frontier.h"
#include "sweep/kernel.h"

#define TW_MOST_FLOODS 32

/* A key is a sum plus this linear function of the cell's point. No step may make a key fall. */
typedef struct tw_tilt {
    tw_point origin;
    double per_q, per_row;
} tw_tilt;

typedef struct tw_flood {
    tw_relaxation relaxation;
    tw_kernel *kernel;
    tw_labels *labels;
    tw_tilt tilt;
    double ceiling; /* above it, whole sums are too large and real ones need tw_add */
    tw_frontier frontier;
    double highest;   /* of all the sums that it has written */
    uint64_t reached; /* cells */
    uint64_t work;    /* see tw_floods_are_slow */
    /* The rest is the searches' own. */
    tw_status status;
    bool has_gone_far; /* in an earlier search */
    TW_LIST(tw_block) visited;
    tw_waiting_list posted;
    char workspace[TW_WORKSPACE_BYTES];
} tw_flood;

/* Whether the kernels know all the walk's steps, and the map has room for blocks. */
bool tw_can_flood(const tw_walk *walk);
/* The searcher's floods, at least `count` of them; NULL if memory runs out. */
tw_flood **tw_floods_of(tw_searcher *searcher, int count);
/* The least that any step can cost. */
double tw_least_step(const tw_walk *walk);

/* After any step, call tw_floods_end whatever happens. */
tw_status tw_flood_begin(tw_flood *flood, const tw_walk *walk, tw_labels *labels, tw_tilt tilt,
                         double limit);
/* Has a cell's block visited, in the turn that `sum` gives it. */
tw_status tw_flood_queue(tw_flood *flood, tw_cell cell, double sum);
tw_status tw_flood_seed(tw_flood *flood, tw_cell source);
/* Relaxes the next batch, which it writes to `batch`, and queues the blocks that this gives work
 * to. Floods on one thread do best to share a workspace. */
tw_status tw_flood_step(tw_flood *flood, tw_batch *batch, void *workspace);
/* Whether they have fallen behind the plain search by more than `patience` units of work, as
 * in narrow corridors, which fill few lanes and little of each block. The same on every build. */
bool tw_floods_are_slow(tw_flood *const *floods, int count, double patience);
/* Tells the labels which chunks were written by floods that shared them and ended with `status`. */
void tw_floods_end(tw_flood *const *floods, int count, tw_status status);

#endif
