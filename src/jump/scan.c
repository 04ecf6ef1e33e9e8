#include "jump/scan.h"

typedef enum scan_kind { BY_TILES, BY_BITS, SURVEY } scan_kind;

/* One straight, as seen from a tile that moves along a sweep. */
typedef struct ray {
    int direction;
    tw_point step;
    int64_t ahead; /* the bit of the first tile on it */
    int64_t wall[2], goal;
} ray;

typedef struct run {
    int32_t steps;
    bool lands; /* it ends on a jump point rather than before a wall */
} run;

/* What a scan changes as it goes. Kept apart from tw_scan, so that it can stay in registers. */
typedef struct progress {
    tw_landing *next;
    uint64_t work;
    tw_point least, most;
} progress;

void tw_scan_aim(tw_scan *scan, tw_point goal) {
    const tw_layout *layout = &scan->rules->map->layout;
    scan->goal = tw_cell_of_point(layout, goal);
    for (int i = 0; i < layout->directions / 2; i++)
        scan->goal_position[i] = tw_line_position(&scan->lines->along[i], goal);
}

static TW_INLINE ray ray_from(const tw_scan *scan, tw_point from, int direction) {
    const tw_line_layout *line = &scan->lines->along[direction / 2];
    return (ray){.direction = direction,
                 .step = scan->rules->map->layout.delta[direction],
                 .ahead = tw_line_position(line, from) + 1,
                 .wall = {line->wall[0], line->wall[1]},
                 .goal = scan->goal_position[direction / 2]};
}

static TW_INLINE run run_by_tiles(tw_scan *scan, progress *made, tw_point from, int direction) {
    const tw_rules *rules = scan->rules;
    const tw_layout *layout = &rules->map->layout;
    tw_cell cell = tw_cell_of_point(layout, from);
    run found = {0};
    while (!found.lands && tw_is_open(rules, cell += (tw_cell)layout->offset[direction])) {
        if (found.steps == scan->reach) {
            scan->cut_short = true;
            break;
        }
        found.steps++;
        found.lands = tw_forced_moves(scan->turns, rules->open, cell, direction);
    }
    made->work += (uint64_t)found.steps + 1;
    return found;
}

/* A straight's gap is the tile after its wall, so one load shows both. */
static TW_INLINE run run_by_bits(tw_scan *scan, progress *made, const ray *along, scan_kind kind) {
    for (int32_t steps = 0;; steps += TW_LINE_BITS) {
        int64_t position = along->ahead + steps;
        uint64_t open = tw_bits_at(scan->bits, position);
        uint64_t left = tw_bits_at(scan->bits, position + along->wall[0]);
        uint64_t right = tw_bits_at(scan->bits, position + along->wall[1]);
        uint64_t stops = (~open | (~left & left >> 1) | (~right & right >> 1)) & TW_LINE_MASK;
        made->work++;
        if (stops) {
            int stop = tw_lowest_bit(stops);
            bool lands = open >> stop & 1;
            return (run){steps + stop + lands, lands};
        }
        if (kind != SURVEY && steps + TW_LINE_BITS >= scan->reach) {
            scan->cut_short = true;
            return (run){steps + TW_LINE_BITS, false};
        }
    }
}

static TW_INLINE void note_passed(progress *made, tw_point point) {
    made->least = (tw_point){TW_MIN(made->least.q, point.q), TW_MIN(made->least.row, point.row)};
    made->most = (tw_point){TW_MAX(made->most.q, point.q), TW_MAX(made->most.row, point.row)};
}

/* True if it meets the goal. */
static TW_INLINE bool cast(tw_scan *scan, progress *made, tw_point from, const ray *along,
                           scan_kind kind) {
    run found = kind == BY_TILES ? run_by_tiles(scan, made, from, along->direction)
                                 : run_by_bits(scan, made, along, kind);
    tw_point end = {from.q + along->step.q * found.steps, from.row + along->step.row * found.steps};
    *made->next = (tw_landing){end, along->direction};
    made->next += found.lands;
    if (kind == SURVEY) {
        note_passed(made, end);
    } else if (TW_UNLIKELY((uint64_t)(along->goal - along->ahead) < (uint64_t)found.steps)) {
        scan->goal_direction = along->direction;
        return true;
    }
    return false;
}

/* Sweeps check their room and allowance once in so many steps. */
enum { STRETCH = 16, ROOM = 2 * STRETCH + 8 };

static TW_INLINE bool make_room(tw_scan *scan, progress *made) {
    tw_landings *landings = scan->landings;
    landings->count = (size_t)(made->next - landings->items);
    bool enough = TW_RESERVE(&scan->rules->map->allocator, landings, ROOM);
    made->next = landings->items + landings->count;
    return enough;
}

static TW_INLINE tw_status sweep(tw_scan *scan, progress *made, tw_point at, int direction,
                                 scan_kind kind) {
    const tw_rules *rules = scan->rules;
    const tw_layout *layout = &rules->map->layout;
    const uint8_t *moves = rules->moves[0], *beside = scan->turns->beside[direction];
    tw_point step = layout->delta[direction];
    tw_cell cell = tw_cell_of_point(layout, at), offset = (tw_cell)layout->offset[direction];
    ray rays[2] = {ray_from(scan, at, beside[0]), ray_from(scan, at, beside[1])};
    int64_t shifts[2] = {tw_line_offset(&scan->lines->along[beside[0] / 2], step),
                         tw_line_offset(&scan->lines->along[beside[1] / 2], step)};

    for (int32_t steps = 0; moves[cell] >> direction & 1; steps++) {
        if (steps % STRETCH == 0) {
            if (!make_room(scan, made))
                return TW_ERROR_MEMORY;
            if (made->work > scan->allowance)
                return TW_LIMIT;
            if (kind != SURVEY && steps >= scan->reach) {
                scan->cut_short = true;
                break;
            }
        }
        cell += offset;
        at = tw_point_plus(at, step);
        if (kind != SURVEY && cell == scan->goal) {
            scan->goal_direction = direction;
            return TW_FOUND;
        }
        if (scan->turns->sweeps_turn &&
            tw_forced_moves(scan->turns, rules->open, cell, direction)) {
            *made->next++ = (tw_landing){at, direction};
            break;
        }
        rays[0].ahead += shifts[0];
        rays[1].ahead += shifts[1];
        if (cast(scan, made, at, &rays[0], kind) || cast(scan, made, at, &rays[1], kind))
            return TW_FOUND;
    }
    if (kind == SURVEY)
        note_passed(made, at);
    return TW_NO_PATH;
}

static TW_INLINE tw_status scan_from(tw_scan *scan, tw_point from, unsigned moves, scan_kind kind) {
    scan->landings->count = 0;
    if (!TW_RESERVE(&scan->rules->map->allocator, scan->landings, ROOM))
        return TW_ERROR_MEMORY;
    scan->cut_short = false;
    progress made = {scan->landings->items, scan->work, from, from};
    tw_status status = TW_NO_PATH;
    for (unsigned left = moves & 0x55; left && status == TW_NO_PATH; left &= left - 1) {
        ray along = ray_from(scan, from, tw_lowest_bit(left));
        status = cast(scan, &made, from, &along, kind) ? TW_FOUND : TW_NO_PATH;
    }
    for (unsigned left = moves & 0xAA; left && status == TW_NO_PATH; left &= left - 1)
        status = sweep(scan, &made, from, tw_lowest_bit(left), kind);
    scan->landings->count = (size_t)(made.next - scan->landings->items);
    scan->work = made.work;
    scan->least = made.least;
    scan->most = made.most;
    return status;
}

tw_status tw_scan_from(tw_scan *scan, tw_point from, unsigned moves) {
    if (scan->work > scan->allowance)
        return TW_LIMIT;
    return scan->bits ? scan_from(scan, from, moves, BY_BITS)
                      : scan_from(scan, from, moves, BY_TILES);
}

/* The same source is a quarter faster with these shifts and vector bounds. */
static TW_TARGET_AVX2 tw_status survey_avx2(tw_scan *scan, tw_point from, unsigned moves) {
    return scan_from(scan, from, moves, SURVEY);
}

tw_status tw_survey(tw_scan *scan, tw_point from, unsigned moves) {
    return tw_has_avx2() ? survey_avx2(scan, from, moves) : scan_from(scan, from, moves, SURVEY);
}
