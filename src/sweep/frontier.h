/* The blocks that wait for a visit, in order of the least key among their changed cells. */
#ifndef TW_SWEEP_FRONTIER_H
#define TW_SWEEP_FRONTIER_H

#include "base/memory.h"
#include "sweep/block.h"

#include <math.h>

typedef struct tw_waiting {
    double key;
    tw_block block;
} tw_waiting;

/* Zeroed, it is ready for tw_frontier_reset. */
typedef struct tw_frontier {
    const tw_allocator *allocator;
    int32_t pitch;
    uint32_t *places; /* by block; see frontier.c */
    TW_LIST(tw_waiting) heap;
    TW_LIST(tw_block) known; /* every block that has been offered */
} tw_frontier;

/* Empties it, in time that follows the blocks known. The layout must be the same each time. */
tw_status tw_frontier_reset(tw_frontier *frontier, const tw_layout *layout,
                            const tw_allocator *allocator);
void tw_frontier_destroy(tw_frontier *frontier);
/* Queues a block that owns a cell of the map, or lowers its key. */
tw_status tw_frontier_offer(tw_frontier *frontier, tw_block block, double key);
/* Removes up to `most` blocks of low key, the lowest among them, of which no two touch. */
int tw_frontier_take(tw_frontier *frontier, tw_block *blocks, int most);
bool tw_frontier_knows(const tw_frontier *frontier, tw_block block);

/* Infinity if no block waits. */
static inline double tw_frontier_lowest(const tw_frontier *frontier) {
    return frontier->heap.count ? frontier->heap.items[0].key : INFINITY;
}

#endif
