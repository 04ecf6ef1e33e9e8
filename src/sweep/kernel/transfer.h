/* Copies blocks between the map's planes and the lanes of a workspace plane. */
#ifndef TW_SWEEP_KERNEL_TRANSFER_H
#define TW_SWEEP_KERNEL_TRANSFER_H

#include "sweep/kernel/lanes.h"

enum { SIDE = TW_BLOCK_SIDE, AREA = SIDE * SIDE };

/* The blocks that one vector holds. A spare lane has nothing on the map. */
typedef struct group {
    tw_block_row rows[SIDE][LANES];
} group;

typedef enum source { FROM_BYTES, FROM_SHORTS, FROM_DOUBLES, FROM_LABELS } source;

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

/* Labels off the map are other rows' cells, which another thread may be writing: they read as 0.
 * Bytes keep their bits; other values keep their number. */
INLINE void read_row(lane *restrict row, const void *restrict plane, source kind, tw_block_row at) {
    lane_bits raw[SIDE];
    if (kind == FROM_SHORTS) {
        for (int x = 0; x < SIDE; x++)
            row[x] = (lane)((const int16_t *)plane + at.first)[x];
    } else if (kind == FROM_BYTES) {
        for (int x = 0; x < SIDE; x++)
            raw[x] = ((const uint8_t *)plane + at.first)[x];
        memcpy(row, raw, sizeof raw);
    } else if (kind == FROM_DOUBLES || is_full(at)) {
        memcpy(row, (const lane *)plane + at.first, sizeof raw);
    } else {
        memset(row, 0, sizeof raw);
        memcpy(row + at.begin, (const lane *)plane + at.first + at.begin,
               (size_t)(at.end - at.begin) * sizeof(lane));
    }
}

INLINE void gather(vector *restrict into, const group *blocks, const void *plane, source kind) {
    for (int y = 0; y < SIDE; y++) {
        union {
            lane cells[SIDE];
            vector parts[SIDE / LANES];
        } rows[LANES];
        for (int i = 0; i < LANES; i++)
            read_row(rows[i].cells, plane, kind, blocks->rows[y][i]);
        for (int part = 0; part < SIDE / LANES; part++) {
            vector square[LANES];
            TW_UNROLL
            for (int i = 0; i < LANES; i++)
                square[i] = rows[i].parts[part];
            transpose(square);
            TW_UNROLL
            for (int i = 0; i < LANES; i++)
                *into++ = square[i];
        }
    }
}

static TARGET void gather_bytes(vector *into, const group *blocks, const uint8_t *plane) {
    gather(into, blocks, plane, FROM_BYTES);
}

/* The values must have an array. */
static TARGET void gather_values(vector *into, const group *blocks, const tw_values *values) {
    if (!WHOLE && values->real)
        gather(into, blocks, values->real, FROM_DOUBLES);
    else
        gather(into, blocks, values->whole, FROM_SHORTS);
}

INLINE void scatter_labels(const vector *from, const group *blocks, lane *plane) {
    for (int y = 0; y < SIDE; y++) {
        vector rows[LANES][SIDE / LANES];
        for (int part = 0; part < SIDE / LANES; part++) {
            vector square[LANES];
            TW_UNROLL
            for (int i = 0; i < LANES; i++)
                square[i] = *from++;
            transpose(square);
            TW_UNROLL
            for (int i = 0; i < LANES; i++)
                rows[i][part] = square[i];
        }
        for (int i = 0; i < LANES; i++) {
            tw_block_row at = blocks->rows[y][i];
            if (is_full(at)) {
                for (size_t part = 0; part < SIDE / LANES; part++)
                    memcpy(plane + at.first + part * LANES, &rows[i][part], sizeof(vector));
            } else {
                memcpy(plane + at.first + at.begin, (const lane *)rows[i] + at.begin,
                       (size_t)(at.end - at.begin) * sizeof(lane));
            }
        }
    }
}

#endif
