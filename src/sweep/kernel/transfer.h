/* Copies blocks between the map's planes and the lanes of a workspace plane. */
#ifndef TW_SWEEP_KERNEL_TRANSFER_H
#define TW_SWEEP_KERNEL_TRANSFER_H

#include "sweep/kernel/lanes.h"

enum { SIDE = TW_BLOCK_SIDE, AREA = SIDE * SIDE };

/* The blocks that one vector holds. A spare lane has nothing on the map. */
typedef struct group {
    tw_block_row rows[SIDE][LANES];
    bool overhangs[LANES];
} group;

INLINE bool is_full(tw_block_row row) {
    return row.end - row.begin == SIDE;
}

INLINE void locate(group *blocks, const tw_layout *layout, const tw_block *first, int count) {
    for (int i = 0; i < LANES; i++) {
        tw_block_row top = {TW_NO_CELL, 0, 0}, bottom = top;
        if (i < count) {
            top = tw_row_of_block(layout, first[i], 0);
            bottom = tw_row_of_block(layout, first[i], SIDE - 1);
        }
        bool inside = is_full(top) && is_full(bottom);
        blocks->overhangs[i] = i < count && !inside;
        if (inside || i >= count) {
            tw_cell stride = inside ? (tw_cell)layout->stride : 0;
            for (int y = 0; y < SIDE; y++, top.first += stride)
                blocks->rows[y][i] = top;
        } else {
            for (int y = 0; y < SIDE; y++)
                blocks->rows[y][i] = tw_row_of_block(layout, first[i], y);
        }
    }
}

/* Takes LANES cells of each block and stores one vector for each of those cells. */
INLINE void store_turned(vector *into, vector square[LANES]) {
    transpose(square);
    EACH_LANE (i)
        into[i] = square[i];
}

static TARGET void gather_bytes(vector *into, const group *blocks, const uint8_t *plane) {
    for (int at = 0; at < AREA; at += LANES) {
        const tw_block_row *rows = blocks->rows[at / SIDE];
        vector square[LANES];
        EACH_LANE (i)
            square[i] = vector_of(load_bytes(plane + at % SIDE + rows[i].first));
        store_turned(into + at, square);
    }
}

/* Values without an array read as `fill`. With `states`, cells that are not open read as NEVER, and
 * the result tells whether any of those is on the map. */
static TARGET bool gather_values(vector *into, const group *blocks, tw_numbers values, lane fill,
                                 const uint8_t *states) {
    bits seen = {0};
    for (int at = 0; at < AREA; at += LANES) {
        const tw_block_row *rows = blocks->rows[at / SIDE];
        int x = at % SIDE;
        vector square[LANES];
        if (!WHOLE && values.real) {
            EACH_LANE (i)
                square[i] = load_lanes((const lane *)values.real + x + rows[i].first);
        } else if (values.whole) {
            EACH_LANE (i)
                square[i] = load_shorts(values.whole + x + rows[i].first);
        } else {
            EACH_LANE (i)
                square[i] = all(fill);
        }
        if (states) {
            EACH_LANE (i) {
                bits state = load_bytes(states + x + rows[i].first);
                seen |= state;
                square[i] = choose(WHERE(state == TW_OPEN), square[i], all(NEVER));
            }
        }
        store_turned(into + at, square);
    }
    return any(seen & ~(lane_bits)TW_OPEN);
}

/* Labels off the map are other rows' cells, which another thread may be writing. So rows that
 * overhang go through a copy, in which the rest reads as unreached. */
typedef struct label_rows {
    lane *rows[SIDE][LANES];
    lane copies[SIDE][LANES][SIDE];
} label_rows;

INLINE void gather_labels(vector *into, label_rows *labels, const group *blocks, lane *plane) {
    for (int y = 0; y < SIDE; y++) {
        for (int i = 0; i < LANES; i++) {
            tw_block_row row = blocks->rows[y][i];
            labels->rows[y][i] = plane + row.first;
            if (is_full(row))
                continue;
            lane *copy = labels->rows[y][i] = labels->copies[y][i];
            memset(copy, 0, SIDE * sizeof(lane));
            if (row.begin < row.end)
                memcpy(copy + row.begin, plane + row.first + row.begin,
                       (size_t)(row.end - row.begin) * sizeof(lane));
        }
    }
    for (int at = 0; at < AREA; at += LANES) {
        vector square[LANES];
        EACH_LANE (i)
            square[i] = load_lanes(labels->rows[at / SIDE][i] + at % SIDE);
        store_turned(into + at, square);
    }
}

INLINE void scatter_labels(const vector *from, const label_rows *labels, const group *blocks,
                           lane *plane) {
    for (int at = 0; at < AREA; at += LANES) {
        vector square[LANES];
        EACH_LANE (i)
            square[i] = from[at + i];
        transpose(square);
        EACH_LANE (i)
            memcpy(labels->rows[at / SIDE][i] + at % SIDE, &square[i], sizeof(vector));
    }
    for (int i = 0; i < LANES; i++) {
        for (int y = 0; blocks->overhangs[i] && y < SIDE; y++) {
            tw_block_row row = blocks->rows[y][i];
            if (!is_full(row) && row.begin < row.end)
                memcpy(plane + row.first + row.begin, labels->copies[y][i] + row.begin,
                       (size_t)(row.end - row.begin) * sizeof(lane));
        }
    }
}

#endif
