/* The pruning rules of jump point search (Harabor and Grastien, 2011), as one table for all grids.
 *
 * Even directions are straights and odd ones are sweeps. In open ground a path sweeps first and
 * then takes one of the two straights next to the sweep; only the end of a wall forces any other
 * turn. docs/jump-search.md argues why no cheapest path is lost. */
#ifndef TW_JUMP_TURNS_H
#define TW_JUMP_TURNS_H

#include "rules/rules.h"

/* A straight step's length. Lengths have 56 bits, which no path of 2^30 steps can overflow. */
#define TW_JUMP_UNIT_BITS 24
#define TW_JUMP_UNIT (UINT64_C(1) << TW_JUMP_UNIT_BITS)

/* With `wall` closed and `gap` open, both seen from the tile, `moves` are forced. */
typedef struct tw_turn {
    tw_point wall, gap;
    int32_t wall_offset, gap_offset;
    uint8_t moves;
} tw_turn;

typedef struct tw_turns {
    bool hex, sweeps_turn; /* sweeps are forced to turn only where corners may be cut */
    uint64_t slant;        /* on squares, what a step adds by also crossing the other axis */
    uint8_t natural[8];    /* by the direction of arrival */
    uint8_t beside[8][2];  /* the directions before and after */
    tw_turn forced[8][2];
} tw_turns;

void tw_turns_init(tw_turns *turns, const tw_rules *rules);

/* The moves forced on a path that arrives at `cell` in `direction`; not 0 at a jump point. */
static TW_INLINE unsigned tw_forced_moves(const tw_turns *turns, const uint8_t *open, tw_cell cell,
                                          int direction) {
    const uint8_t *here = open + cell;
    unsigned moves = 0;
    for (int side = 0; side < 2; side++) {
        const tw_turn *turn = &turns->forced[direction][side];
        moves |= turn->moves * (unsigned)((here[turn->wall_offset] != TW_OPEN) &
                                          (here[turn->gap_offset] == TW_OPEN));
    }
    return moves;
}

/* The length of a sweep and a straight that make up `way`: the least on an empty map. */
static TW_INLINE uint64_t tw_jump_length(const tw_turns *turns, tw_point way) {
    if (turns->hex)
        return (uint64_t)tw_steps_across(6, way) * TW_JUMP_UNIT;
    uint32_t across = (uint32_t)abs(way.q), down = (uint32_t)abs(way.row);
    return TW_MAX(across, down) * TW_JUMP_UNIT + TW_MIN(across, down) * turns->slant;
}

#endif
