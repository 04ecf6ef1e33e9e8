/* The tiles found must not depend on which tables exist. They do not, because whether and when an
 * arrival on a cheapest path is queued depends on other such arrivals alone: a tile keeps every
 * direction that ties, and the buckets are fixed. Whatever lies on no cheapest path, such as a
 * dead end or the far part of a scan, can then be left out freely. */
#include "jump/search.h"

#include "base/error.h"
#include "jump/legs.h"

enum {
    BUCKETS = 1024,
    NEAR_BUCKETS = BUCKETS - 64, /* so that the ring's two ends never share a word of bits */
    ARRIVAL_WORK = 8,            /* an expansion, in a scan's units */
    PROGRESS_PERIOD = 1 << 15,
    START = 1 /* arrival 0 is no arrival, and worse than any */
};

typedef struct arrival {
    /* The length so far, above a bit for each direction that has not yet reached the tile with it.
     */
    uint64_t score;
    uint32_t node; /* the graph's, or else the cell */
    uint32_t parent, next;
    uint8_t direction;
} arrival;

/* A ring of buckets by estimate, each last in, first out. An arrival beyond the ring waits at its
 * far end and is filed again from there. */
typedef struct ring {
    uint64_t occupied[BUCKETS / 64];
    uint32_t heads[BUCKETS];
} ring;

typedef struct scratch {
    TW_LIST(arrival) arrivals;
    tw_landings landings;
    ring queue;
} scratch;

typedef struct search {
    tw_searcher *searcher;
    const tw_layout *layout;
    scratch *memory;
    uint32_t *labels; /* each tile's latest arrival: by its first node, or else by its cell */
    tw_scan scan;
    tw_jump_graph graph;
    tw_point start, goal;
    tw_box goal_box;
    int bucket_shift;
    uint64_t bucket;
    uint32_t waiting;
    uint64_t horizon; /* no path through a part cut from a scan is shorter */
    uint64_t best;    /* the shortest path found, and its last jump */
    uint32_t last;
    int last_direction;
    uint64_t expanded;
} search;

static void clean(void *block, const tw_allocator *allocator) {
    scratch *memory = block;
    tw_free(allocator, memory->arrivals.items);
    tw_free(allocator, memory->landings.items);
}

static TW_INLINE uint64_t length_between(const search *s, tw_point from, tw_point to) {
    return tw_jump_length(s->scan.turns, tw_point_minus(to, from));
}

static TW_INLINE tw_point point_of(const search *s, uint32_t node, bool on_graph) {
    return on_graph ? tw_landing_of(&s->graph.nodes[node]).point : tw_point_of(s->layout, node);
}

static TW_INLINE uint32_t *label_of(const search *s, uint32_t node, bool on_graph) {
    return &s->labels[on_graph ? node - s->graph.nodes[node].elders : node];
}

static TW_INLINE void file(search *s, uint32_t index, uint64_t estimate) {
    ring *queue = &s->memory->queue;
    uint64_t bucket = TW_MIN(estimate >> s->bucket_shift, s->bucket + NEAR_BUCKETS) % BUCKETS;
    s->memory->arrivals.items[index].next = queue->heads[bucket];
    queue->heads[bucket] = index;
    queue->occupied[bucket / 64] |= UINT64_C(1) << bucket % 64;
    s->waiting++;
}

static TW_INLINE uint32_t take(search *s) {
    ring *queue = &s->memory->queue;
    uint64_t ahead;
    while (!(ahead = queue->occupied[s->bucket % BUCKETS / 64] >> s->bucket % 64))
        s->bucket = (s->bucket | 63) + 1;
    s->bucket += (uint64_t)tw_lowest_bit(ahead);
    uint64_t bucket = s->bucket % BUCKETS;
    uint32_t index = queue->heads[bucket], next = s->memory->arrivals.items[index].next;
    queue->heads[bucket] = next;
    queue->occupied[bucket / 64] ^= (uint64_t)!next << bucket % 64;
    s->waiting--;
    return index;
}

/* Queues a landing unless its tile has a shorter arrival, or an equal one in that direction. */
static TW_INLINE void offer(search *s, uint32_t parent, uint64_t length, uint32_t node,
                            tw_landing landing, bool on_graph) {
    arrival *arrivals = s->memory->arrivals.items;
    uint32_t *label = label_of(s, node, on_graph);
    uint64_t bit = UINT64_C(1) << landing.direction, known = arrivals[*label].score;
    if ((known & (~UINT64_C(0xFF) | bit)) <= length << 8)
        return;
    uint32_t index = *label = (uint32_t)s->memory->arrivals.count++;
    arrivals[index] = (arrival){.score = TW_MIN(known, length << 8 | 0xFF) & ~bit,
                                .node = node,
                                .parent = parent,
                                .direction = (uint8_t)landing.direction};
    file(s, index, length + length_between(s, landing.point, s->goal));
}

/* A list that has grown large takes at once what a search of a whole maze needs, since doubling
 * would hold the old and the new block together. */
static bool grow(search *s, size_t more) {
    size_t count = s->memory->arrivals.count;
    size_t ample = s->graph.nodes ? s->graph.live_count : s->layout->cells / 5;
    if (count > ample / 10 && count + more < ample)
        more = ample - count;
    return count + more <= UINT32_MAX &&
           TW_RESERVE(s->searcher->allocator, &s->memory->arrivals, more);
}

static TW_INLINE bool reserve(search *s, size_t more) {
    return s->memory->arrivals.count + more <= s->memory->arrivals.capacity || grow(s, more);
}

static TW_INLINE tw_status follow_edges(search *s, uint32_t index, uint64_t length,
                                        const tw_jump_node *node) {
    if (!reserve(s, node->edge_count))
        return TW_ERROR_MEMORY;
    tw_point from = tw_landing_of(node).point;
    const uint32_t *edge = &s->graph.edges[node->first_edge], *end = edge + node->edge_count;
    for (; edge < end; edge++) {
        tw_landing landing = tw_landing_of(&s->graph.nodes[*edge]);
        offer(s, index, length + length_between(s, from, landing.point), *edge, landing, true);
    }
    return TW_OK;
}

static TW_INLINE tw_status follow_scan(search *s, uint32_t index, uint64_t length, tw_point from,
                                       unsigned moves, bool on_graph) {
    tw_status status = tw_scan_from(&s->scan, from, moves);
    if (TW_UNLIKELY(status != TW_NO_PATH)) {
        if (status == TW_FOUND) {
            s->best = length + length_between(s, from, s->goal);
            s->last = index;
            s->last_direction = s->scan.goal_direction;
        }
        return status;
    }
    if (TW_UNLIKELY(s->scan.cut_short)) {
        uint64_t out = (uint64_t)s->scan.reach * TW_JUMP_UNIT;
        uint64_t back = out - TW_MIN(out, length_between(s, from, s->goal));
        s->horizon = TW_MIN(s->horizon, length + out + back);
    }
    const tw_landings *landings = s->scan.landings;
    if (!reserve(s, landings->count))
        return TW_ERROR_MEMORY;
    for (size_t i = 0; i < landings->count; i++) {
        tw_landing landing = landings->items[i];
        uint32_t node = on_graph ? tw_node_at(&s->graph, s->layout, landing)
                                 : tw_cell_of_point(s->layout, landing.point);
        if (on_graph &&
            s->graph.nodes[node].dead_end & !tw_box_holds(s->graph.nodes[node].box, s->goal_box))
            continue;
        offer(s, index, length + length_between(s, from, landing.point), node, landing, on_graph);
    }
    return TW_OK;
}

/* TW_OK when the queue has nothing better to give, TW_LIMIT if the scan's allowance is spent. */
static TW_INLINE tw_status expand_all(search *s, bool on_graph) {
    unsigned every_move = (1U << s->layout->directions) - 1;
    tw_status status = follow_scan(s, START, 0, s->start, every_move, on_graph);
    while (status == TW_OK && s->waiting) {
        uint32_t index = take(s);
        if (s->bucket << s->bucket_shift >= TW_MIN(s->best, s->horizon))
            break;
        arrival here = s->memory->arrivals.items[index];
        uint64_t length = here.score >> 8;
        if (s->memory->arrivals.items[*label_of(s, here.node, on_graph)].score >> 8 < length)
            continue;
        tw_landing landing = {point_of(s, here.node, on_graph), here.direction};
        uint64_t estimate = length + length_between(s, landing.point, s->goal);
        if (estimate >= s->best)
            continue;
        if (TW_UNLIKELY(estimate >> s->bucket_shift > s->bucket)) {
            file(s, index, estimate);
            continue;
        }
        if (TW_UNLIKELY(++s->expanded % PROGRESS_PERIOD == 0))
            TW_TRY(tw_report_progress(s->searcher, (double)length / (double)estimate));
        if (on_graph && !tw_box_holds(s->graph.nodes[here.node].box, s->goal_box))
            status = follow_edges(s, index, length, &s->graph.nodes[here.node]);
        else
            status = follow_scan(s, index, length, landing.point, tw_moves_after(&s->scan, landing),
                                 on_graph);
    }
    return status;
}

/* One search at one stage and reach. It leaves the labels and the queue empty. */
static tw_status attempt(search *s) {
    scratch *memory = s->memory;
    memory->arrivals.count = 0;
    if (!reserve(s, START + 1))
        return TW_ERROR_MEMORY;
    memory->arrivals.items[0].score = UINT64_MAX;
    memory->arrivals.count = START + 1;
    s->best = s->horizon = UINT64_MAX;
    s->waiting = 0;
    s->bucket = length_between(s, s->start, s->goal) >> s->bucket_shift;
    s->expanded++;
    tw_scan_aim(&s->scan, s->goal);

    bool on_graph = s->graph.nodes;
    tw_status status = on_graph ? expand_all(s, true) : expand_all(s, false);

    for (size_t i = START + 1; i < memory->arrivals.count; i++)
        *label_of(s, memory->arrivals.items[i].node, on_graph) = 0;
    if (s->waiting)
        memset(&memory->queue, 0, sizeof memory->queue);
    return status;
}

static tw_point point_of_arrival(const search *s, uint32_t index) {
    return index == START ? s->start
                          : point_of(s, s->memory->arrivals.items[index].node, s->graph.nodes);
}

static tw_legs legs_between(const search *s, tw_point from, tw_point to, int direction) {
    return tw_legs_of(s->scan.turns, s->layout, tw_point_minus(to, from), direction);
}

static tw_status add_path(const search *s) {
    arrival *arrivals = s->memory->arrivals.items;
    tw_tile_list *route = &s->searcher->route;
    uint32_t first = 0;
    for (uint32_t index = s->last; index != START; index = arrivals[index].parent) {
        arrivals[index].next = first;
        first = index;
    }
    tw_point from = s->start;
    for (uint32_t index = first; index; index = arrivals[index].next) {
        tw_point to = point_of_arrival(s, index);
        TW_TRY(tw_add_legs(route, s->searcher->map,
                           legs_between(s, from, to, arrivals[index].direction)));
        from = to;
    }
    return tw_add_legs(route, s->searcher->map, legs_between(s, from, s->goal, s->last_direction));
}

/* Marks the tiles of every jump that was queued, and of the one to the goal. */
static void mark_jumps(const search *s, tw_labels *labels) {
    for (uint32_t index = START + 1; index < s->memory->arrivals.count; index++) {
        const arrival *to = &s->memory->arrivals.items[index];
        tw_point from = point_of_arrival(s, to->parent);
        tw_mark_legs(labels, s->layout, from,
                     legs_between(s, from, point_of_arrival(s, index), to->direction));
    }
    if (s->best < UINT64_MAX) {
        tw_point from = point_of_arrival(s, s->last);
        tw_mark_legs(labels, s->layout, from, legs_between(s, from, s->goal, s->last_direction));
    }
}

/* Scans reach a little past the goal at first, so that a short query costs the same on any map. */
static tw_status find_best(search *s, const tw_rules *rules, tw_jump_tables *tables,
                           bool may_prune) {
    int32_t steps = tw_steps_across(s->layout->directions, tw_point_minus(s->goal, s->start));
    int32_t reach = steps + steps / 2 + 12;
    for (;;) {
        tw_stage stage = (tw_stage)tw_atomic_load(&tables->stage);
        s->scan = tw_jump_tables_scan(tables, rules, stage, &s->memory->landings);
        s->scan.reach = reach;
        if (stage == TW_STAGE_GRAPH && may_prune) {
            s->graph = tables->graph;
            s->goal_box = tw_box_round(&s->graph, s->goal, s->goal);
        }
        uint64_t before = s->expanded;
        tw_status status = attempt(s);
        TW_TRY(status);
        TW_TRY(tw_jump_tables_earn(tables, rules, stage,
                                   s->scan.work + (s->expanded - before) * ARRIVAL_WORK));
        if (status == TW_LIMIT)
            continue;
        if (s->best < s->horizon || s->horizon == UINT64_MAX)
            return s->best < UINT64_MAX ? TW_FOUND : TW_NO_PATH;
        reach = TW_MIN(reach, TW_MAX_SIDE) * 4;
    }
}

tw_status tw_jump_search(tw_searcher *searcher, const tw_rules *rules, tw_jump_tables *tables,
                         tw_point start, tw_point goal, tw_effort *effort) {
    const tw_layout *layout = &rules->map->layout;
    tw_labels *labels = &searcher->sides[0].labels;
    TW_TRY(tw_labels_reset(labels, layout, searcher->allocator, true));
    searcher->explored[0] = effort->keep_explored;
    searcher->explored[1] = false;
    bool whole_steps = tables->turns.slant % TW_JUMP_UNIT == 0;
    search s = {.searcher = searcher,
                .layout = layout,
                .memory = tw_scratch(searcher, TW_SCRATCH_JUMP, sizeof(scratch), clean),
                .labels = labels->plane,
                .start = start,
                .goal = goal,
                .bucket_shift = TW_JUMP_UNIT_BITS - (whole_steps ? 0 : 2)};
    if (!s.memory)
        return TW_ERROR_MEMORY;
    /* A picture shows the dead ends too, whether or not there is a graph yet. */
    tw_status status = find_best(&s, rules, tables, !effort->keep_explored);
    TW_TRY(status);
    effort->expanded += s.expanded;
    if (effort->keep_explored)
        mark_jumps(&s, labels);
    return status == TW_FOUND ? add_path(&s) : status;
}
