/* A* on boards of 8 x 8 tiles, for square4 and hexes, where every step has length 1. All the tiles
 * with one estimate form a wave, which moves through a board in a few word operations however
 * cluttered the board is. It needs no tables. */
#ifndef TW_JUMP_WAVES_H
#define TW_JUMP_WAVES_H

#include "search/searcher.h"

/* As tw_jump_path, but it gives TW_LIMIT after `allowance` visits to boards, which it counts as
 * expansions. */
tw_status tw_wave_search(tw_searcher *searcher, const tw_rules *rules, tw_point start,
                         tw_point goal, uint64_t allowance, tw_effort *effort);

#endif
