#include "prepared/unpack.h"

#include "base/error.h"

/* Real ways are far shallower. */
enum { MAX_DEPTH = 1024 };
/* Runs are written this many tiles at a time, past their end if need be. */
enum { STRIDE = 8 };

/* Writes points where the route's tiles go. Unsigned, since a damaged way may lead anywhere. */
typedef struct pen {
    tw_route *route;
    const tw_allocator *allocator;
    const tw_layout *layout;
    size_t limit; /* on the route's count */
    uint32_t at[2];
    uint32_t deltas[2][8][2]; /* for each direction, walked forward and backward */
} pen;

static size_t longest_path(const tw_layout *layout) {
    return (size_t)layout->width * (size_t)layout->height;
}

/* Splits all pairs one level at a time, which lets their cache misses overlap. */
static tw_status split_pairs(const tw_prepared *index, tw_index_scratch *scratch, int *list) {
    const tw_map *map = index->rules->map;
    for (int depth = 0; depth < MAX_DEPTH; depth++, *list = !*list) {
        const tw_way *ways = scratch->ways[*list].items;
        size_t count = scratch->ways[*list].count, split = 0;
        scratch->ways[!*list].count = 0;
        if (count > longest_path(&map->layout))
            break;
        if (!TW_RESERVE(&map->allocator, &scratch->ways[!*list], 2 * count))
            return TW_ERROR_MEMORY;
        tw_way *halves = scratch->ways[!*list].items;
        const uint32_t *pairs = index->pairs;
        uint32_t pair_count = index->pair_count;
        for (size_t i = 0; i < count; i++) {
            tw_way way = ways[i];
            uint32_t backward = way & TW_WAY_BACKWARD;
            uint32_t is_pair =
                (tw_kind_of_way(way) == TW_WAY_PAIR) & (tw_way_content(way) < pair_count);
            const uint32_t *pair = pairs + 2 * (size_t)(tw_way_content(way) & (0 - is_pair));
            tw_way first = tw_word(pair[backward]) ^ backward;
            halves[split] = way ^ ((way ^ first) & (0 - is_pair));
            halves[split + 1] = tw_word(pair[!backward]) ^ backward;
            split += 1 + is_pair;
        }
        scratch->ways[!*list].count = split;
        if (split == count)
            return TW_OK;
    }
    return TW_ERROR_UNSUPPORTED;
}

static TW_INLINE tw_status make_room(pen *p, size_t tiles) {
    if (p->route->count + tiles > p->limit)
        return TW_ERROR_UNSUPPORTED;
    return TW_RESERVE(p->allocator, p->route, tiles + STRIDE + 1) ? TW_OK : TW_ERROR_MEMORY;
}

static TW_INLINE void advance(pen *p, size_t tiles) {
    p->route->count += tiles;
    memcpy(p->at, &p->route->items[p->route->count - 1], sizeof p->at);
}

static TW_INLINE void draw_run(pen *p, const uint32_t delta[2], int32_t steps) {
    tw_tile *tiles = p->route->items + p->route->count;
    uint32_t q = p->at[0], row = p->at[1], dq = delta[0], drow = delta[1];
    int32_t done = 0;
    do {
        TW_UNROLL
        for (int i = 0; i < STRIDE; i++)
            tiles[done + i] = (tw_tile){(int32_t)(q += dq), (int32_t)(row += drow)};
        done += STRIDE;
    } while (done < steps);
    advance(p, (size_t)steps);
}

static TW_INLINE tw_status draw_bend(pen *p, tw_bend bend, uint32_t backward) {
    TW_TRY(make_room(p, (size_t)bend.steps[0] + (size_t)bend.steps[1]));
    /* The whole parallelogram is free, so the order does not matter. */
    draw_run(p, p->deltas[backward][bend.direction], bend.steps[0]);
    draw_run(p, p->deltas[backward][tw_turn(p->layout, bend.direction, 1)], bend.steps[1]);
    return TW_OK;
}

static TW_INLINE tw_status draw_steps(pen *p, tw_way way) {
    uint32_t backward = way & TW_WAY_BACKWARD, content = tw_way_content(way);
    uint32_t count = (uint32_t)tw_way_step_count(way), q = p->at[0], row = p->at[1];
    TW_TRY(make_room(p, count));
    tw_tile *tiles = p->route->items + p->route->count;
    uint32_t shift = backward * 3 * (count - 1), next = 3 - 6 * backward;
    _Pragma("GCC unroll 9") for (int i = 0; i < TW_WAY_MAX_STEPS; i++, shift += next) {
        const uint32_t *delta = p->deltas[backward][content >> shift % 32 & 7];
        tiles[i] = (tw_tile){(int32_t)(q += delta[0]), (int32_t)(row += delta[1])};
    }
    advance(p, count);
    return TW_OK;
}

static TW_INLINE tw_status draw_way(pen *p, const tw_prepared *index, tw_way way) {
    uint32_t backward = way & TW_WAY_BACKWARD, content = tw_way_content(way);
    if (tw_kind_of_way(way) == TW_WAY_STEPS)
        return draw_steps(p, way);
    if (tw_kind_of_way(way) == TW_WAY_BEND) {
        tw_bend bend = {(int)(content & 7),
                        {(int32_t)(content >> 3 & TW_WAY_MAX_RUN), (int32_t)(content >> 16)}};
        return draw_bend(p, bend, backward);
    }
    /* Only irregular rules price a step between tiles that are not neighbours. */
    if (content >= index->pair_count || !index->rules->irregular)
        return TW_ERROR_UNSUPPORTED;
    TW_TRY(make_room(p, 1));
    const uint32_t *pair = index->pairs + 2 * (size_t)content;
    uint32_t sign = 1 - 2 * backward;
    draw_run(p, (uint32_t[]){tw_word(pair[0]) * sign, tw_word(pair[1]) * sign}, 1);
    return TW_OK;
}

static tw_status draw_bend_to(pen *p, tw_point target) {
    if (p->at[0] + TW_MAX_SIDE > 2 * TW_MAX_SIDE || p->at[1] > TW_MAX_SIDE)
        return TW_ERROR_UNSUPPORTED;
    tw_point from = {(int32_t)p->at[0], (int32_t)p->at[1]};
    return draw_bend(p, tw_bend_of(p->layout, tw_point_minus(target, from)), 0);
}

/* Turns points into tiles; false if any is off the map. */
static bool settle(const tw_layout *layout, tw_tile *tiles, size_t count) {
    uint32_t width = (uint32_t)layout->width, height = (uint32_t)layout->height;
    uint32_t even = (uint32_t)layout->even, off_map = 0;
    if (layout->hex)
        for (size_t i = 0; i < count; i++)
            tiles[i].x = (int32_t)((uint32_t)tiles[i].x + ((uint32_t)tiles[i].y + even) / 2);
    if (layout->transposed)
        for (size_t i = 0; i < count; i++)
            tiles[i] = (tw_tile){tiles[i].y, tiles[i].x};
    for (size_t i = 0; i < count; i++)
        off_map |= ((uint32_t)tiles[i].x >= width) | ((uint32_t)tiles[i].y >= height);
    return !off_map;
}

static tw_status draw(pen *p, const tw_prepared *index, tw_index_scratch *scratch,
                      tw_point first_node, tw_point goal) {
    int list = 0;
    if (index->pair_count)
        TW_TRY(split_pairs(index, scratch, &list));
    TW_TRY(draw_bend_to(p, first_node));
    for (size_t i = 0; i < scratch->ways[list].count; i++)
        TW_TRY(draw_way(p, index, scratch->ways[list].items[i]));
    return draw_bend_to(p, goal);
}

tw_status tw_unpack(tw_route *route, const tw_prepared *index, tw_index_scratch *scratch,
                    tw_point first_node, tw_point goal) {
    const tw_map *map = index->rules->map;
    const tw_layout *layout = &map->layout;
    size_t first = route->count - 1;
    tw_tile start = route->items[first];
    tw_point point = tw_point_of_tile(layout, start);
    route->items[first] = (tw_tile){point.q, point.row};
    pen p = {route, &map->allocator, layout, first + longest_path(layout), {0}, {{{0}}}};
    advance(&p, 0);
    /* Directions that the grid lacks become ones that it has, so that every step is a step. */
    for (int code = 0; code < 8; code++) {
        int direction = tw_turn(layout, code, 0);
        memcpy(p.deltas[0][code], &layout->delta[direction], sizeof(tw_point));
        memcpy(p.deltas[1][code], &layout->delta[tw_opposite(direction, layout->directions)],
               sizeof(tw_point));
    }
    tw_status status = draw(&p, index, scratch, first_node, goal);
    if (status == TW_OK && settle(layout, route->items + first, route->count - first))
        return TW_FOUND;
    route->items[first] = start;
    route->count = first + 1;
    return status == TW_OK ? TW_ERROR_UNSUPPORTED : status;
}
