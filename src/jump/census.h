/* How cluttered a map is, from a fixed sample of its cells. It depends on the map's present
 * contents alone, so the choice of a method may rest on it. */
#ifndef TW_JUMP_CENSUS_H
#define TW_JUMP_CENSUS_H

#include "jump/turns.h"

typedef struct tw_census {
    uint32_t spacing;
    tw_atomic clutter; /* 0 until taken, and after an edit near a sampled cell */
} tw_census;

typedef enum tw_clutter {
    TW_WALLS = 1, /* long walls, whose ends are few: jumps are best */
    TW_SPECKS,    /* a few small obstacles, which could hide longer walls from the sample */
    TW_NOISE,     /* so many small ones that jumps are short and have no dead ends */
    TW_THICKET,   /* about as many jump points as tiles */
    TW_TUNNELS    /* a large maze of winding passages one tile wide */
} tw_clutter;

void tw_census_init(tw_census *census, const tw_layout *layout);
void tw_census_patch(tw_census *census, const tw_layout *layout, tw_cell cell);
/* Safe from any thread. */
tw_clutter tw_census_read(tw_census *census, const tw_rules *rules, const tw_turns *turns);

#endif
