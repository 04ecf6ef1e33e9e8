/* Labels spreading from their sources, a batch of blocks at a time.
 *
 * Every cell whose true key is below the frontier's lowest has its final label and has passed it
 * on. Other labels are the sums of real paths, but may yet fall. */
#ifndef TW_SWEEP_FLOOD_H
#define TW_SWEEP_FLOOD_H

#include "search/searcher.h"
#include "sweep/frontier.h"
#include "sweep/kernel.h"

#define TW_MOST_TAKEN 512 /* blocks */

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
    TW_LIST(tw_batch) batches; /* the latest, for the caller to use */
    tw_status status;          /* for a job to hand back */
    double highest;            /* of all the sums that it has written */
    uint64_t reached;          /* cells */
    uint64_t work;             /* see tw_flood_is_slow */
    char apart[64];
} tw_flood;

/* What a searcher keeps for sweeps. */
typedef struct tw_floods {
    tw_flood sides[2];
    void *workspaces[TW_MAX_THREADS];
} tw_floods;

/* Whether the kernels know all the walk's steps, and the map has room for blocks. */
bool tw_can_flood(const tw_walk *walk);
/* The searcher's floods, with at least that many workspaces; NULL if memory runs out. */
tw_floods *tw_floods_of(tw_searcher *searcher, int workspaces);
/* The least that any step can cost. */
double tw_least_step(const tw_walk *walk);

/* The labels must be clear. Once a batch has been relaxed, call tw_flood_end whatever happens. */
tw_status tw_flood_begin(tw_flood *flood, const tw_walk *walk, tw_labels *labels, tw_tilt tilt,
                         double limit);
tw_status tw_flood_seed(tw_flood *flood, tw_cell source);
/* Adds batches of up to `most` blocks in all, of which no two touch, for the kernel to relax. */
tw_status tw_flood_take(tw_flood *flood, int most);
/* Queues the blocks that a relaxed batch has given work to. */
tw_status tw_flood_merge(tw_flood *flood, const tw_batch *batch);
/* Whether it has fallen behind the plain search by more than `patience` expansions of that. Narrow
 * corridors fill few lanes and little of each block. The same on every build. */
bool tw_flood_is_slow(const tw_flood *flood, double patience);
/* Tells the labels which of their chunks were written by a search that ended with `status`. */
void tw_flood_end(tw_flood *flood, tw_status status);

#endif
