/* The tiles of one jump: a sweep, then a straight next to it. Either may have no steps. */
#ifndef TW_JUMP_LEGS_H
#define TW_JUMP_LEGS_H

#include "jump/turns.h"
#include "search/route.h"

typedef struct tw_legs {
    int direction[2];
    int32_t steps[2];
} tw_legs;

/* The legs that cover `way` and end in `direction`. The straight's steps are negative if none do.
 */
tw_legs tw_legs_of(const tw_turns *turns, const tw_layout *layout, tw_point way, int direction);
/* Whether one jump leads from `start` to `goal`, walls' ends aside. */
bool tw_find_clear_legs(const tw_turns *turns, const tw_rules *rules, tw_point start, tw_point goal,
                        tw_legs *legs);
tw_status tw_add_legs(tw_tile_list *route, const tw_map *map, tw_legs legs);
/* Marks their tiles as reached, `from` included. */
void tw_mark_legs(tw_labels *labels, const tw_layout *layout, tw_point from, tw_legs legs);

#endif
