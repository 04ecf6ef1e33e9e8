/* The square blocks in which labels are relaxed.
 *
 * A block owns the cells inside its outer ring, and the ring overlaps its neighbours. So every step
 * from an owned cell stays in the block, and a neighbour has work only when the ring has changed.
 * Blocks are square in the layout's points, which makes them parallelograms of hexes. */
#ifndef TW_SWEEP_BLOCK_H
#define TW_SWEEP_BLOCK_H

#include "grid/layout.h"

enum { TW_BLOCK_SIDE = 16, TW_BLOCK_PITCH = TW_BLOCK_SIDE - 2 };

/* Where a block is, in blocks from the one whose first own cell is the layout's origin. */
typedef tw_point tw_block;

/* The part of a block's row that is on the map: `first + begin` up to `first + end`. All the row's
 * cells from `first` on are inside the planes, so they may be read. */
typedef struct tw_block_row {
    tw_cell first;
    uint8_t begin, end;
} tw_block_row;

static TW_INLINE tw_block tw_block_owning(tw_point point) {
    int32_t q = point.q < 0 ? point.q - (TW_BLOCK_PITCH - 1) : point.q;
    return (tw_block){q / TW_BLOCK_PITCH, point.row / TW_BLOCK_PITCH};
}

/* The first point of the ring. */
static TW_INLINE tw_point tw_block_corner(tw_block block) {
    return (tw_point){block.q * TW_BLOCK_PITCH - 1, block.row * TW_BLOCK_PITCH - 1};
}

static TW_INLINE tw_block_row tw_row_of_block(const tw_layout *layout, tw_block block, int y) {
    tw_point point = tw_point_plus(tw_block_corner(block), (tw_point){0, y});
    if ((uint32_t)point.row >= (uint32_t)layout->rows)
        return (tw_block_row){TW_NO_CELL, 0, 0};
    int32_t column = point.q + tw_row_skew(layout, point.row);
    int32_t begin = TW_MIN(TW_MAX(-column, 0), TW_BLOCK_SIDE);
    int32_t end = TW_MIN(layout->columns - column, TW_BLOCK_SIDE);
    return (tw_block_row){tw_cell_of_point(layout, point), (uint8_t)begin,
                          (uint8_t)TW_MAX(begin, end)};
}

#endif
