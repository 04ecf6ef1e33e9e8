/* The waves run from the goal, so that tracing them back gives the tiles in the order of travel.
 *
 * Take a tile's coordinates from the target, three of them on hexes. A step raises one and lowers
 * another, or changes just one on squares. Each that it moves away from 0 delays it by one wave. */
#include "jump/waves.h"

#include "base/error.h"
#include "jump/lines.h"

#define ALL_TILES UINT64_MAX
#define FIRST_COLUMN TW_EACH_BYTE
#define LAST_COLUMN (FIRST_COLUMN << 7)

enum { PROGRESS_PERIOD = 1 << 16 };

/* Bit 8 x row + q. All zero between queries. */
typedef struct board {
    uint64_t closed;          /* reached or blocked */
    uint64_t offered;         /* to this wave by neighbours; not 0 while the board is stacked */
    uint64_t fresh, previous; /* reached by this wave and the last; not 0 while it is active */
    uint64_t wave_bits[2];    /* the low bits of each reached tile's wave */
    uint64_t open;
    tw_point corner;
} board;

typedef TW_LIST(uint32_t) board_list;

typedef struct scratch {
    board *boards;
    board_list stack, active, loaded;
    uint64_t diagonals[16]; /* the tiles with q + row below the index */
} scratch;

typedef struct waves {
    const tw_rules *rules;
    scratch *memory;
    board *boards;
    uint32_t pitch, origin; /* boards lie as cells do, with a border */
    tw_point target;
    uint32_t wave;
    uint64_t visits, allowance;
} waves;

/* The tiles of a board from which a step in each direction is delayed by no wave, and by one at
 * most. Directions are the hexes'; squares lack the third and the sixth. */
typedef struct delays {
    uint64_t none[6], one[6];
} delays;

static void clean(void *block, const tw_allocator *allocator) {
    scratch *memory = block;
    tw_free(allocator, memory->boards);
    tw_free(allocator, memory->stack.items);
    tw_free(allocator, memory->active.items);
    tw_free(allocator, memory->loaded.items);
}

static TW_INLINE int32_t clamped(int32_t value, int32_t most) {
    value = TW_MAX(value, 0);
    return TW_MIN(value, most);
}

static TW_INLINE uint64_t columns_below(int32_t q) {
    return FIRST_COLUMN * ((1U << clamped(q, 8)) - 1);
}

static TW_INLINE uint64_t rows_below(int32_t row) {
    int half = 4 * clamped(row, 8);
    return ~(ALL_TILES << half << half);
}

static TW_INLINE delays delays_on(const waves *w, const board *b, bool hex) {
    tw_point to = tw_point_minus(w->target, b->corner);
    uint64_t left = columns_below(to.q), right = ~columns_below(to.q + 1);
    uint64_t above = rows_below(to.row), below = ~rows_below(to.row + 1);
    if (!hex)
        return (delays){{left, above, 0, right, below, 0},
                        {ALL_TILES, ALL_TILES, 0, ALL_TILES, ALL_TILES, 0}};
    uint64_t before = w->memory->diagonals[clamped(to.q + to.row, 15)];
    uint64_t after = ~w->memory->diagonals[clamped(to.q + to.row + 1, 15)];
    return (delays){
        {left & before, above & before, right & above, right & after, below & after, left & below},
        {left | before, above | before, right | above, right | after, below | after, left | below}};
}

/* Where steps from `from[direction]` end, within the board. */
static TW_INLINE uint64_t stepped(const uint64_t from[6]) {
    uint64_t down = from[1] | (from[2] & ~FIRST_COLUMN) >> 1;
    uint64_t up = from[4] | (from[5] & ~LAST_COLUMN) << 1;
    return (from[0] & ~LAST_COLUMN) << 1 | (from[3] & ~FIRST_COLUMN) >> 1 | down << 8 | up >> 8;
}

static TW_INLINE void offer(waves *w, uint32_t index, uint64_t tiles) {
    board *b = &w->boards[index];
    board_list *stack = &w->memory->stack;
    tiles &= ~b->closed;
    stack->items[stack->count] = index;
    stack->count += (size_t)(!b->offered & (tiles != 0));
    b->offered |= tiles;
}

/* Offers the neighbouring boards the steps that leave this one. */
static TW_INLINE void offer_around(waves *w, uint32_t index, const uint64_t from[6], bool hex) {
    uint64_t east = (from[0] | from[5] >> 8) & LAST_COLUMN;
    uint64_t west = (from[3] | from[2] << 8) & FIRST_COLUMN;
    if (hex) {
        offer(w, index + w->pitch - 1, (from[2] >> 56 & 1) << 7);
        offer(w, index - w->pitch + 1, (from[5] >> 7 & 1) << 56);
    }
    offer(w, index + 1, east >> 7);
    offer(w, index - 1, west << 7);
    offer(w, index + w->pitch, from[1] >> 56 | from[2] >> 57);
    offer(w, index - w->pitch, from[4] << 56 | from[5] << 57);
}

/* `point` may be up to a tile off the map. */
static TW_INLINE uint32_t board_at(const waves *w, tw_point point) {
    return w->origin + (uint32_t)(point.row >> 3) * w->pitch + (uint32_t)(point.q >> 3);
}

static TW_INLINE int bit_at(tw_point point) {
    return (point.row & 7) * 8 + (point.q & 7);
}

/* On hexes each row of boards begins half a board further left than the one above. */
static tw_point corner_of(const waves *w, uint32_t index) {
    uint32_t hex = w->rules->map->layout.hex;
    uint32_t row = (2 * index + 1) / (2 * w->pitch - hex);
    return (tw_point){8 * ((int32_t)(index - row * w->pitch) - (int32_t)(w->origin - w->pitch)),
                      8 * ((int32_t)row - 1)};
}

static void load(waves *w, uint32_t index) {
    board *b = &w->boards[index];
    b->corner = corner_of(w, index);
    b->open = tw_open_board(w->rules, b->corner, (tw_point){0, 1});
    b->closed = ~b->open;
    w->memory->loaded.items[w->memory->loaded.count++] = index;
}

/* Spreads the wave through a board as far as it goes without delay. */
static TW_INLINE void flood(waves *w, uint32_t index, bool hex) {
    board *b = &w->boards[index];
    if (!b->closed) /* a loaded board has a reached tile or a blocked one */
        load(w, index);
    uint64_t left = ~b->closed, front = b->offered & left, from[6];
    b->offered = 0;
    if (!front)
        return;
    delays delay = delays_on(w, b, hex);
    while (front) {
        left &= ~front;
        TW_UNROLL
        for (int direction = 0; direction < 6; direction++)
            from[direction] = front & delay.none[direction];
        front = stepped(from) & left;
    }
    uint64_t reached = ~(b->closed | left);
    board_list *active = &w->memory->active;
    active->items[active->count] = index;
    active->count += !(b->fresh | b->previous);
    b->closed |= reached;
    b->fresh |= reached;
    b->wave_bits[0] |= w->wave & 1 ? reached : 0;
    b->wave_bits[1] |= w->wave & 2 ? reached : 0;
    TW_UNROLL
    for (int direction = 0; direction < 6; direction++)
        from[direction] = reached & delay.none[direction];
    offer_around(w, index, from, hex);
}

/* Offers the steps whose delay is over. */
static TW_INLINE void begin_next_wave(waves *w, bool hex) {
    board_list *active = &w->memory->active;
    size_t kept = 0;
    for (size_t i = 0; i < active->count; i++) {
        uint32_t index = active->items[i];
        board *b = &w->boards[index];
        delays delay = delays_on(w, b, hex);
        uint64_t from[6];
        TW_UNROLL
        for (int direction = 0; direction < 6; direction++)
            from[direction] = (b->fresh & delay.one[direction]) | (hex ? b->previous : 0);
        offer(w, index, stepped(from));
        offer_around(w, index, from, hex);
        b->previous = hex ? b->fresh : 0;
        b->fresh = 0;
        active->items[kept] = index;
        kept += b->previous != 0;
    }
    active->count = kept;
    w->wave++;
}

static TW_INLINE tw_status spread(waves *w, tw_searcher *searcher, bool hex) {
    scratch *memory = w->memory;
    const board *last = &w->boards[board_at(w, w->target)];
    uint64_t target = UINT64_C(1) << bit_at(w->target);
    while (!(last->fresh & target)) {
        if (memory->stack.count) {
            flood(w, memory->stack.items[--memory->stack.count], hex);
            if (TW_UNLIKELY(++w->visits % PROGRESS_PERIOD == 0))
                TW_TRY(tw_report_progress(searcher, 64.0 * (double)memory->loaded.count /
                                                        w->rules->map->layout.cells));
        } else if (!memory->active.count) {
            return TW_NO_PATH;
        } else if (w->visits > w->allowance) {
            return TW_LIMIT;
        } else {
            begin_next_wave(w, hex);
        }
    }
    return TW_FOUND;
}

/* Whether `point` is so many steps from the source, given that it is within two of that. */
static TW_INLINE bool lies_at(const waves *w, tw_point point, int32_t steps, int32_t least,
                              bool hex) {
    const board *b = &w->boards[board_at(w, point)];
    int32_t delay = steps + tw_steps_across(hex ? 6 : 4, tw_point_minus(w->target, point)) - least;
    uint64_t wave = (uint32_t)(hex ? delay : delay >> 1);
    uint64_t wrong =
        (b->wave_bits[0] ^ (0 - (wave & 1))) | (b->wave_bits[1] ^ (0 - (wave >> 1 & 1)));
    return (b->closed & b->open & ~wrong) >> bit_at(point) & 1;
}

/* Keeps its direction while it can. */
static TW_INLINE tw_status trace(const waves *w, tw_tile_list *route, tw_point source, bool hex) {
    const tw_layout *layout = &w->rules->map->layout;
    int32_t least = tw_steps_across(layout->directions, tw_point_minus(w->target, source));
    int32_t steps = least + (int32_t)w->wave * (hex ? 1 : 2);
    if (!TW_RESERVE(&w->rules->map->allocator, route, (size_t)steps))
        return TW_ERROR_MEMORY;
    tw_point at = w->target;
    for (int heading = 0; steps--;) {
        int direction = heading;
        /* Tries the heading, then ever further to either side. */
        for (int tried = 1;
             !lies_at(w, tw_point_plus(at, layout->delta[direction]), steps, least, hex); tried++)
            direction = (heading + (tried & 1 ? (tried + 1) / 2 : 12 - tried / 2)) % (hex ? 6 : 4);
        heading = direction;
        at = tw_point_plus(at, layout->delta[heading]);
        route->items[route->count++] = tw_tile_of_point(layout, at);
    }
    return TW_FOUND;
}

static TW_INLINE tw_status run(waves *w, tw_searcher *searcher, tw_point source, bool hex) {
    offer(w, board_at(w, source), UINT64_C(1) << bit_at(source));
    tw_status status = spread(w, searcher, hex);
    return status == TW_FOUND ? trace(w, &searcher->route, source, hex) : status;
}

static bool prepare(scratch *memory, const tw_allocator *allocator, size_t boards) {
    if (memory->boards)
        return true;
    for (int bit = 0; bit < 64; bit++)
        for (int sum = bit / 8 + bit % 8 + 1; sum < 16; sum++)
            memory->diagonals[sum] |= UINT64_C(1) << bit;
    if (TW_RESERVE(allocator, &memory->stack, boards + 1) &&
        TW_RESERVE(allocator, &memory->active, boards + 1) &&
        TW_RESERVE(allocator, &memory->loaded, boards))
        memory->boards = tw_alloc_zeroed(allocator, boards, sizeof(board));
    return memory->boards;
}

static tw_status mark_reached(const waves *w, tw_searcher *searcher) {
    const tw_layout *layout = &w->rules->map->layout;
    tw_labels *labels = &searcher->sides[1].labels;
    TW_TRY(tw_labels_reset(labels, layout, searcher->allocator, true));
    for (size_t i = 0; i < w->memory->loaded.count; i++) {
        const board *b = &w->boards[w->memory->loaded.items[i]];
        for (uint64_t reached = b->closed & b->open; reached; reached &= reached - 1) {
            int bit = tw_lowest_bit(reached);
            tw_point point = tw_point_plus(b->corner, (tw_point){bit % 8, bit / 8});
            tw_set_label(labels, true, tw_cell_of_point(layout, point), 1);
        }
    }
    searcher->explored[1] = true;
    return TW_OK;
}

static void clear(board *boards, board_list *list) {
    for (; list->count; list->count--)
        boards[list->items[list->count - 1]] = (board){0};
}

tw_status tw_wave_search(tw_searcher *searcher, const tw_rules *rules, tw_point start,
                         tw_point goal, uint64_t allowance, tw_effort *effort) {
    const tw_layout *layout = &rules->map->layout;
    uint32_t border = layout->hex ? 3 : 1, pitch = ((uint32_t)layout->columns + 7) / 8 + 2 * border;
    scratch *memory = tw_scratch(searcher, TW_SCRATCH_WAVES, sizeof *memory, clean);
    if (!memory || !prepare(memory, searcher->allocator, ((size_t)layout->rows / 8 + 3) * pitch))
        return TW_ERROR_MEMORY;
    waves w = {.rules = rules,
               .memory = memory,
               .boards = memory->boards,
               .pitch = pitch,
               .origin = pitch + border - layout->hex,
               .target = start,
               .allowance = allowance};
    tw_status status = layout->hex ? run(&w, searcher, goal, true) : run(&w, searcher, goal, false);
    searcher->explored[0] = searcher->explored[1] = false;
    if (effort->keep_explored && status >= 0 && mark_reached(&w, searcher) != TW_OK)
        status = TW_ERROR_MEMORY;
    clear(memory->boards, &memory->loaded);
    clear(memory->boards, &memory->stack);
    memory->active.count = 0;
    effort->expanded += w.visits;
    return status;
}
