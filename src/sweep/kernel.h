/* Relaxes a batch of blocks until none of their labels can improve. */
#ifndef TW_SWEEP_KERNEL_H
#define TW_SWEEP_KERNEL_H

#include "rules/steps.h"
#include "sweep/block.h"

/* Fixed for every vector width, so that all builds take the same blocks in the same order. */
#define TW_BATCH 8

/* The planes of a kernel's workspace, each a block of vectors and a gap. */
#define TW_WORK_PLANES 13
#define TW_WORK_PLANE (TW_BLOCK_SIDE * TW_BLOCK_SIDE + 19)

/* The eight blocks round a block, in the order of tw_batch's keys. */
static const tw_point tw_blocks_around[8] = {{0, -1},  {0, 1},  {-1, 0}, {1, 0},
                                             {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

/* What holds for a whole search. */
typedef struct tw_relaxation {
    tw_walk walk;
    void *labels; /* the plane alone: kernels do not record which chunks they touch */
    double limit; /* no greater sum gets a label */
    /* A cell's key is its sum, plus `tilt[0]` at its column of the block and `tilt[1]` at its row.
     * None is negative. */
    double tilt[2][TW_BLOCK_SIDE];
} tw_relaxation;

typedef struct tw_batch {
    int count;
    tw_block blocks[TW_BATCH]; /* no two of them touch */
    /* The least key among the cells that changed in each block around; infinity if none did. */
    double keys[8][TW_BATCH];
    double highest;   /* of the sums in the blocks */
    uint32_t reached; /* cells that had no label before */
    int scans;        /* of the block that needed most */
} tw_batch;

#define TW_WIDEST_VECTOR (TW_AVX2 ? 64 : 16)
#define TW_WORKSPACE_BYTES (((size_t)TW_WORK_PLANES * TW_WORK_PLANE + 1) * TW_WIDEST_VECTOR)

/* Fills in the batch from `keys` on. Every kernel of one kind of sum gives the same result. */
typedef void tw_kernel(const tw_relaxation *relaxation, tw_batch *batch, void *workspace);

tw_kernel tw_relax_whole, tw_relax_real;
#if TW_AVX2
tw_kernel tw_relax_whole_avx2, tw_relax_real_avx2, tw_relax_real_avx512;
#endif

/* Lists the kernels that this processor can run, the fastest last, and returns how many. */
int tw_list_kernels(bool whole, tw_kernel *kernels[3]);

#endif
