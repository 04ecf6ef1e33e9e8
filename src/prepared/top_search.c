#include "prepared/top_search.h"

#include "base/error.h"
#include "search/estimate.h"

/* Taking this off the goal's side of a landmark's bound makes up for rounding on both sides. */
#define ROUNDING (1 - 0x1p-22)

typedef struct quest {
    const tw_climber *goal;
    tw_walk walk;
    tw_target target;
    double from_landmarks[TW_LANDMARKS]; /* to the goal */
    double best;
    uint32_t meeting;
} quest;

static TW_INLINE uint32_t *landmark_cost(const tw_prepared *index, uint32_t node, size_t landmark,
                                         bool wide) {
    return index->table + (((size_t)(node - index->first_top) * TW_LANDMARKS + landmark) << wide);
}

static TW_INLINE double bound_by_landmarks(const tw_prepared *index, const quest *q, uint32_t node,
                                           double bound, bool wide) {
    for (size_t i = 0; i < TW_LANDMARKS; i++) {
        double gap = q->from_landmarks[i] - tw_load_cost(landmark_cost(index, node, i, wide), wide);
        bound = TW_MAX(gap, bound);
    }
    return bound;
}

static uint64_t priority(const tw_prepared *index, const quest *q, uint32_t node, double cost) {
    if (!q)
        return tw_real_key(cost);
    double bound = tw_estimate(&q->walk, &q->target, tw_point_of_node(index, node));
    return tw_real_key(cost + (index->wide ? bound_by_landmarks(index, q, node, bound, true)
                                           : bound_by_landmarks(index, q, node, bound, false)));
}

static tw_status expand(tw_climber *climber, const tw_prepared *index, const quest *q,
                        uint32_t node) {
    double cost = tw_node_cost(climber, node);
    uint64_t limit = q ? tw_real_key(q->best) : UINT64_MAX;
    tw_stored_arcs arcs = tw_index_arcs(index, node, 0, index->wide);
    uint32_t room = (uint32_t)((arcs.end - arcs.at) / TW_ARC_WORDS);
    if (!tw_queue_reserve(&climber->queue, &index->rules->map->allocator, room, true))
        return TW_ERROR_MEMORY;
    for (; arcs.at < arcs.end; arcs.at += TW_ARC_WORDS + index->wide) {
        uint32_t next = tw_word(arcs.at[TW_ARC_NODE]);
        double sum = cost + tw_load_cost(arcs.at + TW_ARC_COST, index->wide);
        tw_node_label *label = &climber->labels[next];
        if (sum >= tw_node_cost(climber, next))
            continue;
        if (!label->merit)
            climber->reached[climber->reached_count++] = next;
        *label = (tw_node_label){.merit = ~tw_bits_of(sum), .parent = node};
        uint64_t key = priority(index, q, next, sum);
        if (key < limit)
            tw_queue_push_exact(&climber->queue, key, next);
    }
    return TW_OK;
}

/* Rounding can make a node come up again, but only a forged index makes many do so. */
static tw_status search(tw_climber *climber, const tw_prepared *index, quest *q) {
    tw_queue *queue = &climber->queue;
    tw_queue_clear(queue);
    if (!tw_queue_reserve(queue, &index->rules->map->allocator, climber->reached_count + 1, true))
        return TW_ERROR_MEMORY;
    for (uint32_t i = 0; i < climber->reached_count; i++) {
        uint32_t node = climber->reached[i];
        climber->labels[node].expanded = false;
        if (node >= index->first_top)
            tw_queue_push_exact(queue, priority(index, q, node, tw_node_cost(climber, node)), node);
    }
    uint32_t allowance = 4 * index->top_count;
    for (tw_entry entry; tw_queue_pop_exact(queue, &entry);) {
        uint32_t node = entry.cell;
        if (q && entry.key >= tw_real_key(q->best))
            break;
        if (climber->labels[node].expanded)
            continue;
        if (allowance-- == 0)
            return TW_ERROR_UNSUPPORTED;
        climber->labels[node].expanded = true;
        if (q && tw_node_cost(climber, node) + tw_node_cost(q->goal, node) < q->best) {
            q->best = tw_node_cost(climber, node) + tw_node_cost(q->goal, node);
            q->meeting = node;
        }
        TW_TRY(expand(climber, index, q, node));
    }
    return TW_OK;
}

tw_status tw_spread_over_top(tw_climber *climber, const tw_prepared *index) {
    return search(climber, index, NULL);
}

tw_status tw_search_top(tw_climber climbers[2], const tw_prepared *index, tw_cell goal,
                        double *best, uint32_t *meeting) {
    quest q = {.goal = &climbers[1],
               .walk = tw_ground_walk(&index->ground, false),
               .best = *best,
               .meeting = *meeting};
    q.target = tw_target_of(&q.walk, goal);
    for (size_t landmark = 0; landmark < TW_LANDMARKS; landmark++) {
        double least = INFINITY;
        for (uint32_t i = 0; i < q.goal->reached_count; i++) {
            uint32_t node = q.goal->reached[i];
            if (node < index->first_top)
                continue;
            double cost =
                tw_node_cost(q.goal, node) +
                tw_load_cost(landmark_cost(index, node, landmark, index->wide), index->wide);
            least = TW_MIN(cost, least);
        }
        q.from_landmarks[landmark] = least * ROUNDING;
    }
    tw_status status = search(&climbers[0], index, &q);
    *best = q.best;
    *meeting = q.meeting;
    return status;
}

/* The top node nearest to one of the points spaced evenly round the map's border. */
static uint32_t choose_landmark(const tw_prepared *index, int number) {
    const tw_layout *layout = &index->rules->map->layout;
    const int per_side = TW_LANDMARKS / 4, side = number / per_side, along = number % per_side;
    const int corners[5] = {0, along, per_side, per_side - along, 0};
    int64_t x = (int64_t)layout->width * corners[side + 1] / per_side;
    int64_t y = (int64_t)layout->height * corners[side] / per_side, least = INT64_MAX;
    uint32_t nearest = index->first_top;
    for (uint32_t node = index->first_top; node < index->node_count; node++) {
        tw_tile tile = tw_tile_of_node(index, node);
        int64_t apart = (tile.x - x) * (tile.x - x) + (tile.y - y) * (tile.y - y);
        nearest = apart < least ? node : nearest;
        least = TW_MIN(apart, least);
    }
    return nearest;
}

tw_status tw_store_landmarks(tw_prepared *index, tw_searcher *searcher) {
    tw_index_scratch *scratch = tw_index_scratch_for(searcher, index);
    if (!scratch)
        return TW_ERROR_MEMORY;
    tw_climber *climber = &scratch->climbers[0];
    for (int i = 0; i < TW_LANDMARKS; i++) {
        uint32_t landmark = choose_landmark(index, i);
        tw_climber_clear(climber);
        climber->reached[climber->reached_count++] = landmark;
        climber->labels[landmark].merit = ~tw_bits_of(0);
        TW_TRY(tw_spread_over_top(climber, index));
        for (uint32_t node = index->first_top; node < index->node_count; node++)
            tw_store_cost(landmark_cost(index, node, (size_t)i, index->wide), index->wide,
                          climber->labels[node].merit ? tw_node_cost(climber, node) : INFINITY);
        TW_TRY(tw_report_progress(searcher, 0.99 + 0.01 * i / TW_LANDMARKS));
    }
    return TW_OK;
}
