#include "jump/census.h"

enum { SAMPLES = 1024, LEAST_SPACING = 7, LARGE_MAZE_CELLS = 1 << 17 };

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

/* The spacing shares no factor with the rows' or with small patterns, so every column is seen. */
void tw_census_init(tw_census *census, const tw_layout *layout) {
    uint32_t spacing = TW_MAX(layout->cells / SAMPLES, LEAST_SPACING);
    while (common_divisor(spacing, 30) > 1 ||
           common_divisor(spacing, 2 * (uint32_t)layout->stride - layout->hex) > 1)
        spacing++;
    *census = (tw_census){.spacing = spacing};
}

void tw_census_patch(tw_census *census, const tw_layout *layout, tw_cell cell) {
    for (int32_t row = -1; row <= 1; row++)
        if ((cell + (tw_cell)(row * layout->stride) + 1) % census->spacing <= 2)
            tw_atomic_store(&census->clutter, 0);
}

/* The bounds lie where the methods took equally long on generated maps of each kind. */
static tw_clutter judge(const tw_layout *layout, int open, int landings, int barred) {
    int directions = layout->directions;
    /* Landings for each barred move, in tenths of what a lone obstacle gives. */
    int looseness = landings * (directions == 8 ? 20 : 10) / TW_MAX(barred, 1);
    int density = landings * 100 / TW_MAX(open, 1);
    bool narrow = (directions * open - barred) * 10 < open * 23;
    if (narrow && density >= 25 && layout->cells >= LARGE_MAZE_CELLS)
        return TW_TUNNELS;
    if (density >= 30 && looseness >= 3)
        return density >= 85 ? TW_THICKET : TW_NOISE;
    return looseness < 6 ? TW_WALLS : density < 7 ? TW_SPECKS : TW_NOISE;
}

static tw_clutter take(const tw_census *census, const tw_rules *rules, const tw_turns *turns) {
    const tw_layout *layout = &rules->map->layout;
    int open = 0, landings = 0, barred = 0;
    for (tw_cell cell = 0; cell < layout->cells; cell += census->spacing) {
        if (!tw_is_open(rules, cell))
            continue;
        open++;
        for (int direction = 0; direction < layout->directions; direction++) {
            int arrives = rules->moves[0][cell] >> tw_opposite(direction, layout->directions) & 1;
            barred += !arrives;
            if (turns->forced[direction][0].moves)
                landings += arrives & (tw_forced_moves(turns, rules->open, cell, direction) != 0);
        }
    }
    return judge(layout, open, landings, barred);
}

tw_clutter tw_census_read(tw_census *census, const tw_rules *rules, const tw_turns *turns) {
    tw_clutter clutter = (tw_clutter)tw_atomic_load(&census->clutter);
    if (!clutter) {
        clutter = take(census, rules, turns);
        tw_atomic_store(&census->clutter, clutter);
    }
    return clutter;
}
