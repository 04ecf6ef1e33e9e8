/* The open tiles as one bitmap for each straight, laid out so that a step along it is the next bit.
 * One load then shows many tiles ahead, whatever the direction. */
#ifndef TW_JUMP_LINES_H
#define TW_JUMP_LINES_H

#include "base/bits.h"
#include "jump/turns.h"

/* How many of the bits that tw_bits_at gives can be used, after one more shift too. */
#define TW_LINE_BITS 56
#define TW_LINE_MASK ((UINT64_C(1) << TW_LINE_BITS) - 1)

/* A point's bit is at origin + q x per_q + row x per_row. */
typedef struct tw_line_layout {
    int64_t origin, per_q, per_row;
    int64_t wall[2]; /* from a tile to the walls of its two forced turns */
} tw_line_layout;

typedef struct tw_lines {
    tw_line_layout along[4]; /* by direction / 2 */
    uint64_t bytes;          /* of all the bitmaps, which share one block */
} tw_lines;

void tw_lines_init(tw_lines *lines, const tw_layout *layout, const tw_turns *turns);
/* NULL if memory runs out. */
uint8_t *tw_lines_fill(const tw_lines *lines, const tw_rules *rules);
/* Brings one cell's bits up to date, and tells whether they changed. */
bool tw_lines_patch(const tw_lines *lines, uint8_t *bits, const tw_rules *rules, tw_cell cell);

static TW_INLINE int64_t tw_line_offset(const tw_line_layout *line, tw_point way) {
    return way.q * line->per_q + way.row * line->per_row;
}

static TW_INLINE int64_t tw_line_position(const tw_line_layout *line, tw_point point) {
    return line->origin + tw_line_offset(line, point);
}

static TW_INLINE uint64_t tw_bits_at(const uint8_t *bits, int64_t position) {
    return tw_eight_bytes(bits + (position >> 3)) >> (position & 7);
}

/* A board of 8 x 8 tiles: bit 8 x i + j tells whether corner + i x `down` + (j, 0) is open. It may
 * reach off the map. */
uint64_t tw_open_board(const tw_rules *rules, tw_point corner, tw_point down);

#endif
