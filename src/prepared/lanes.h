/* A few costs side by side, in loops that compilers turn into one vector instruction each. */
#ifndef TW_PREPARED_LANES_H
#define TW_PREPARED_LANES_H

#include "base/compiler.h"

#include <math.h>

enum { TW_LANES = 4 };

typedef double tw_lanes[TW_LANES];

/* GCC vectorises these loops only if it has not unrolled them first. */
#if defined(__GNUC__) && !defined(__clang__)
#define TW_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define TW_KEEP_LOOP
#endif

static TW_INLINE void tw_clear_lanes(double *lanes) {
    TW_KEEP_LOOP
    for (int lane = 0; lane < TW_LANES; lane++)
        lanes[lane] = INFINITY;
}

static TW_INLINE void tw_relax_lanes(double *restrict best, const double *restrict before,
                                     double step) {
    TW_KEEP_LOOP
    for (int lane = 0; lane < TW_LANES; lane++)
        best[lane] = TW_MIN(best[lane], before[lane] + step);
}

#endif
