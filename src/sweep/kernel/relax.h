/* The kernel, which each file that includes it builds for one kind of sum and one vector width.
 *
 * Each lane holds another block, so the plain raster scan of a chamfer transform, which carries a
 * sum right across a block, runs in all the lanes at once. Real sums use a bare addition: the
 * caller keeps them low enough for that to equal tw_add. The including file defines KERNEL. */
#ifndef TW_SWEEP_KERNEL_RELAX_H
#define TW_SWEEP_KERNEL_RELAX_H

#include "sweep/kernel/weights.h"

/* WebAssembly keeps one rolled copy of the scan, for size. */
#if defined(__wasm__)
#define SCAN static __attribute__((noinline))
#define UNROLL_ROW
#elif defined(__GNUC__)
#define SCAN INLINE
#define UNROLL_ROW _Pragma("GCC unroll 16")
#else
#define SCAN INLINE
#define UNROLL_ROW
#endif

/* Scans the rows in the order `dy` and each row in the order `dx`. A cell takes steps from the cell
 * before it and from the row before: straight, and from `behind` and `ahead` on grids that have
 * those. Returns whether anything changed. */
SCAN bool scan(vector *sums, const weights *steps, int dy, int dx, bool behind, bool ahead) {
    int start = (dy > 0 ? 0 : AREA - SIDE) + (dx > 0 ? 0 : SIDE - 1), down = dy * SIDE;
    const vector *const *from_above = steps->into[dy < 0];
    const vector *level = steps->into[dx < 0][EAST] + start, *straight = from_above[SOUTH] + start;
    const vector *slant_behind = from_above[dy == dx ? SOUTH_EAST : SOUTH_WEST] + start;
    const vector *slant_ahead = from_above[dy == dx ? SOUTH_WEST : SOUTH_EAST] + start;
    vector *row = sums + start;
    bits changed = {0};

    vector last = row[0];
    for (int x = dx; x != dx * SIDE; x += dx) {
        last = least(last + level[x], row[x]);
        changed |= bits_of(last) ^ bits_of(row[x]);
        KEEP_APART(changed);
        row[x] = last;
    }
    for (int y = 1; y < SIDE; y++) {
        const vector *previous = row;
        row += down, level += down, straight += down, slant_behind += down, slant_ahead += down;
        vector above = previous[0], above_behind = above;
        UNROLL_ROW
        for (int i = 0; i < SIDE; i++) {
            int x = i * dx;
            vector old = row[x], above_ahead = previous[i < SIDE - 1 ? x + dx : x];
            vector sum = least(above + straight[x], old);
            if (behind && i > 0)
                sum = least(above_behind + slant_behind[x], sum);
            if (ahead && i < SIDE - 1)
                sum = least(above_ahead + slant_ahead[x], sum);
            KEEP_APART(sum);
            last = i > 0 ? least(last + level[x], sum) : sum;
            changed |= bits_of(last) ^ bits_of(old);
            KEEP_APART(changed);
            row[x] = last;
            above_behind = above;
            above = above_ahead;
        }
    }
    return any(changed);
}

INLINE bool scan_grid(vector *sums, const weights *steps, int directions, int dy, int dx) {
    if (directions == 8)
        return scan(sums, steps, dy, dx, true, true);
    if (directions == 4)
        return scan(sums, steps, dy, dx, false, false);
    return dy == dx ? scan(sums, steps, dy, dx, false, true)
                    : scan(sums, steps, dy, dx, true, false);
}

/* Returns the number of scans. Two opposite ones cover every step. With eight neighbours they are
 * enough; with fewer, too many paths zigzag against both, and all four orders take turns. */
static TARGET int settle(vector *sums, const weights *steps, int directions) {
    for (int scans = 0;; scans++) {
        int dy = scans & 1 ? -1 : 1;
        bool eastward = (dy > 0) != (directions < 8 && (scans & 2));
        bool changed = eastward ? scan_grid(sums, steps, directions, dy, 1)
                                : scan_grid(sums, steps, directions, dy, -1);
        bool follows_opposite = directions < 8 ? scans & 1 : scans > 0;
        if (!changed && follows_opposite)
            return scans + 1;
    }
}

/* Cell `i` of the top, bottom, left or right side. */
INLINE int ring_cell(int side, int i) {
    return side < 2 ? side * (AREA - SIDE) + i : (side - 2) * (SIDE - 1) + i * SIDE;
}

/* Turns labels into sums, keeping the ring's. Returns the number of unreached cells, negated. */
INLINE bits decode(vector *sums, vector *ring) {
    for (int side = 0; side < 4; side++) {
        for (int i = 0; i < SIDE; i++)
            ring[side * SIDE + i] = sums[ring_cell(side, i)];
    }
    bits unreached = {0};
    for (int i = 0; i < AREA; i++) {
        unreached += WHERE(bits_of(sums[i]) == 0);
        sums[i] = least(vector_of(~bits_of(sums[i])), all(NEVER));
    }
    return unreached;
}

/* Turns sums back into labels, and adds to the batch's totals. */
INLINE void encode(vector *sums, const vector *closed, double limit, bits unreached_before,
                   tw_batch *batch) {
    vector most = all((lane)TW_MIN(limit, GREATEST_SUM)), highest = all(0);
    bits reached = (bits){0} - unreached_before;
    closed = closed ? closed : sums;
    for (int i = 0; i < AREA; i++) {
        vector sum = sums[i];
        bits dropped = WHERE((signed_vector)sum > (signed_vector)most) | WHERE(closed[i] == NEVER);
        highest = greatest(vector_of(bits_of(sum) & ~dropped), highest);
        reached += dropped;
        sums[i] = vector_of(~(bits_of(sum) | dropped));
    }
    for (int i = 0; i < LANES; i++) {
        double lane_highest = (lanes){highest}.each[i];
        batch->highest = TW_MAX(batch->highest, lane_highest);
        batch->reached += (uint32_t)(lanes){.raw = reached}.each_raw[i];
    }
}

INLINE void report_ring(const vector *labels, const vector *ring, const tw_relaxation *relaxation,
                        tw_batch *batch, int first) {
    lanes keys[8];
    for (int side = 0; side < 4; side++) {
        const double *along = relaxation->tilt[side >= 2];
        double across = relaxation->tilt[side < 2][side & 1 ? SIDE - 1 : 0];
        keys[side].all = all(NEVER);
        for (int i = 0; i < SIDE; i++) {
            bits label = bits_of(labels[ring_cell(side, i)]);
            vector key = choose(WHERE(label == bits_of(ring[side * SIDE + i])), all(NEVER),
                                vector_of(~label) + (lane)(along[i] + across));
            if (i > 0 && i < SIDE - 1)
                keys[side].all = least(key, keys[side].all);
            else if (side < 2)
                keys[4 + 2 * side + (i > 0)].all = key;
        }
    }
    for (int around = 0; around < 8; around++) {
        for (int i = 0; i < LANES; i++) {
            lane key = keys[around].each[i];
            batch->keys[around][first + i] = key < NEVER ? (double)key : INFINITY;
        }
    }
}

TARGET void KERNEL(const tw_relaxation *relaxation, tw_batch *batch, void *workspace) {
    const tw_layout *layout = &relaxation->walk.rules->map->layout;
    size_t misaligned = (size_t)(0 - (uintptr_t)workspace) % TW_WIDEST_VECTOR;
    vector *planes = (vector *)((char *)workspace + misaligned);
    vector *sums = plane_of(planes, SUMS), *ring = plane_of(planes, RING);
    batch->highest = 0;
    batch->reached = 0;
    batch->scans = 0;
    for (int first = 0; first < batch->count; first += LANES) {
        group blocks;
        weights steps;
        label_rows labels;
        locate(&blocks, layout, batch->blocks + first, batch->count - first);
        weigh(&steps, planes, &blocks, &relaxation->walk);
        gather_labels(sums, &labels, &blocks, relaxation->labels);
        bits unreached = decode(sums, ring);
        int scans = settle(sums, &steps, layout->directions);
        batch->scans = TW_MAX(batch->scans, scans);
        encode(sums, steps.closed, relaxation->limit, unreached, batch);
        report_ring(sums, ring, relaxation, batch, first);
        scatter_labels(sums, &labels, &blocks, relaxation->labels);
    }
}

#endif
