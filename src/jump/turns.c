#include "jump/turns.h"

static int rotated(const tw_layout *layout, int direction, int by) {
    return (direction + by + layout->directions) % layout->directions;
}

static tw_turn make_turn(const tw_rules *rules, int direction, int side, bool cuts_corners) {
    const tw_layout *layout = &rules->map->layout;
    bool square8 = layout->directions == 8, sweep = direction & 1;
    int toward = rotated(layout, direction, square8 && (sweep || !cuts_corners) ? 2 * side : side);
    tw_turn turn = {.gap = layout->delta[toward], .moves = (uint8_t)(1 << toward)};
    if (sweep) {
        turn.wall = layout->delta[rotated(layout, toward, side)];
        turn.moves = cuts_corners ? turn.moves : 0;
    } else {
        turn.wall = tw_point_minus(turn.gap, layout->delta[direction]);
        turn.moves |= (uint8_t)(1 << rotated(layout, direction, side));
    }
    turn.wall_offset = turn.wall.row * layout->stride + turn.wall.q;
    turn.gap_offset = layout->offset[toward];
    return turn;
}

void tw_turns_init(tw_turns *turns, const tw_rules *rules) {
    const tw_layout *layout = &rules->map->layout;
    bool square8 = layout->directions == 8;
    double slant = square8 ? rules->options.diagonal - 1 : 1;
    *turns = (tw_turns){.hex = layout->hex,
                        .sweeps_turn = square8 && rules->options.corners != TW_CORNERS_NEVER,
                        .slant = (uint64_t)(slant * (double)TW_JUMP_UNIT + 0.5)};
    for (int direction = 0; direction < layout->directions; direction++) {
        turns->natural[direction] = (uint8_t)(1 << direction);
        for (int i = 0; i < 2; i++) {
            int side = i ? 1 : -1, beside = rotated(layout, direction, side);
            turns->beside[direction][i] = (uint8_t)beside;
            turns->natural[direction] |= (uint8_t)((direction & 1) << beside);
            turns->forced[direction][i] = make_turn(rules, direction, side, turns->sweeps_turn);
        }
    }
}
