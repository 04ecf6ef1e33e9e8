#include "jump/lines.h"

#include "base/memory.h"

/* The distance between neighbouring lines, which leaves zeros for the tiles round the map. A line
 * across hex rows leaves the map within two rows for each column. */
static int64_t pitch_of(const tw_layout *layout, tw_point step) {
    if (!layout->hex)
        return (step.row ? layout->rows : layout->columns) + 1;
    return (step.row ? TW_MIN(layout->rows, 2 * layout->columns) : layout->columns) + 6;
}

void tw_lines_init(tw_lines *lines, const tw_layout *layout, const tw_turns *turns) {
    lines->bytes = 0;
    for (int direction = 0; direction < layout->directions; direction += 2) {
        tw_point step = layout->delta[direction];
        int64_t pitch = pitch_of(layout, step);
        tw_line_layout *line = &lines->along[direction / 2];
        line->per_q = step.row ? -step.row * pitch : step.q;
        line->per_row = step.q * pitch + step.row;

        int64_t least = 0, most = 0;
        for (int corner = 1; corner < 4; corner++) {
            int32_t row = corner & 1 ? layout->rows - 1 : 0;
            int32_t q = (corner & 2 ? layout->columns - 1 : 0) - tw_row_skew(layout, row);
            int64_t offset = tw_line_offset(line, (tw_point){q, row});
            least = TW_MIN(least, offset);
            most = TW_MAX(most, offset);
        }
        int64_t margin = 2 * pitch + 128;
        line->origin = (int64_t)lines->bytes * 8 + margin - least;
        lines->bytes += (uint64_t)(most - least + 2 * margin) / 8;
        for (int side = 0; side < 2; side++)
            line->wall[side] = tw_line_offset(line, turns->forced[direction][side].wall);
    }
}

uint64_t tw_open_board(const tw_rules *rules, tw_point corner, tw_point down) {
    const tw_layout *layout = &rules->map->layout;
    uint64_t board = 0;
    tw_point at = corner;
    for (int i = 0; i < 8; i++, at = tw_point_plus(at, down)) {
        int32_t column = at.q + tw_row_skew(layout, at.row), room = layout->columns - column;
        if ((uint32_t)at.row >= (uint32_t)layout->rows || column <= -8 || room <= 0)
            continue;
        uint64_t row =
            tw_match_bytes(tw_eight_bytes(rules->open + tw_cell_of_point(layout, at)), TW_OPEN);
        if (TW_UNLIKELY(column < 0 || room < 8))
            row &= 0xFFU << TW_MAX(-column, 0) & 0xFFU >> TW_MAX(8 - room, 0);
        board |= row << 8 * i;
    }
    return board;
}

/* Swaps the bits of `mask` with those `distance` above them. */
static TW_INLINE uint64_t swap_bits(uint64_t board, uint64_t mask, int distance) {
    uint64_t differing = (board ^ board >> distance) & mask;
    return board ^ differing ^ differing << distance;
}

static uint64_t transposed(uint64_t board) {
    board = swap_bits(board, UINT64_C(0x00AA00AA00AA00AA), 7);
    board = swap_bits(board, UINT64_C(0x0000CCCC0000CCCC), 14);
    return swap_bits(board, UINT64_C(0x00000000F0F0F0F0), 28);
}

static uint64_t mirrored(uint64_t board) {
    board = swap_bits(board, 0x55 * TW_EACH_BYTE, 1);
    board = swap_bits(board, 0x33 * TW_EACH_BYTE, 2);
    return swap_bits(board, 0x0F * TW_EACH_BYTE, 4);
}

/* Sets the bits of each byte of `board`, the bytes `pitch` bits apart. */
static void scatter(uint8_t *bits, uint64_t board, int64_t position, int64_t pitch) {
    for (; board; board >>= 8, position += pitch) {
        unsigned run = (unsigned)(board & 0xFF) << (position & 7);
        if (run) { /* an empty run may lie outside the block */
            bits[position >> 3] |= (uint8_t)run;
            bits[(position >> 3) + 1] |= (uint8_t)(run >> 8);
        }
    }
}

/* One board serves every straight along a row or a column. The hexes' slanted one needs its own. */
static void fill_board(const tw_lines *lines, uint8_t *bits, const tw_rules *rules,
                       tw_point corner) {
    const tw_layout *layout = &rules->map->layout;
    uint64_t upright = tw_open_board(rules, corner, (tw_point){0, 1});
    for (int direction = 0; direction < layout->directions; direction += 2) {
        const tw_line_layout *line = &lines->along[direction / 2];
        tw_point step = layout->delta[direction];
        uint64_t board = step.q && step.row ? tw_open_board(rules, corner, step) : upright;
        board = step.row ? transposed(board) : board;
        bool backward = (step.row ? step.row : step.q) < 0;
        scatter(bits, backward ? mirrored(board) : board,
                tw_line_position(line, corner) - (backward ? 7 : 0),
                step.row ? line->per_q : line->per_row);
    }
}

uint8_t *tw_lines_fill(const tw_lines *lines, const tw_rules *rules) {
    const tw_layout *layout = &rules->map->layout;
    if (lines->bytes > SIZE_MAX / 2)
        return NULL;
    uint8_t *bits = tw_alloc_zeroed(&rules->map->allocator, (size_t)lines->bytes, 1);
    int32_t overhang = layout->hex ? 4 : 0; /* a board of hexes leans by half its width */
    for (int32_t row = 0; bits && row < layout->rows; row += 8)
        for (int32_t column = -overhang; column < layout->columns + overhang; column += 8)
            fill_board(lines, bits, rules, (tw_point){column - tw_row_skew(layout, row), row});
    return bits;
}

bool tw_lines_patch(const tw_lines *lines, uint8_t *bits, const tw_rules *rules, tw_cell cell) {
    const tw_layout *layout = &rules->map->layout;
    tw_point point = tw_point_of(layout, cell);
    bool was_open = tw_bits_at(bits, tw_line_position(&lines->along[0], point)) & 1;
    if (was_open == tw_is_open(rules, cell))
        return false;
    for (int i = 0; i < layout->directions / 2; i++) {
        int64_t position = tw_line_position(&lines->along[i], point);
        bits[position >> 3] ^= (uint8_t)(1 << (position & 7));
    }
    return true;
}
