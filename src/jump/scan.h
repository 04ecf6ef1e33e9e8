/* Finds the jump points that one tile leads to. */
#ifndef TW_JUMP_SCAN_H
#define TW_JUMP_SCAN_H

#include "base/memory.h"
#include "jump/lines.h"

/* A jump point, and the direction in which a path arrives there. */
typedef struct tw_landing {
    tw_point point;
    int direction;
} tw_landing;

typedef TW_LIST(tw_landing) tw_landings;

typedef struct tw_scan {
    const tw_rules *rules;
    const tw_turns *turns;
    const tw_lines *lines;
    const uint8_t *bits; /* NULL to go tile by tile, which finds the same */
    tw_landings *landings;
    tw_cell goal;
    int64_t goal_position[4];
    int32_t reach;            /* sweeps and straights may be cut short after so many steps */
    uint64_t work, allowance; /* in steps and loads of bits */

    /* Of the last scan. */
    bool cut_short;
    int goal_direction;
    tw_point least, most; /* tw_survey only: bounds on the tiles passed */
} tw_scan;

void tw_scan_aim(tw_scan *scan, tw_point goal);
/* Scans from a tile along `moves` and lists the landings, always in the same order. Gives TW_FOUND
 * as soon as it meets the goal, TW_LIMIT if the allowance is spent, else TW_NO_PATH or an error. */
tw_status tw_scan_from(tw_scan *scan, tw_point from, unsigned moves);
/* The same with bits, and with no goal or reach. */
tw_status tw_survey(tw_scan *scan, tw_point from, unsigned moves);

/* The moves that a path may go on with. */
static TW_INLINE unsigned tw_moves_after(const tw_scan *scan, tw_landing landing) {
    tw_cell cell = tw_cell_of_point(&scan->rules->map->layout, landing.point);
    return scan->turns->natural[landing.direction] |
           tw_forced_moves(scan->turns, scan->rules->open, cell, landing.direction);
}

#endif
