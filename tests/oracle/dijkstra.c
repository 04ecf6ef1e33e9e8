#include "oracle.h"

#include <math.h>
#include <stdlib.h>

typedef struct entry {
    double cost;
    int tile;
} entry;

typedef struct heap {
    entry *entries;
    int count;
} heap;

static void push(heap *h, entry e) {
    int i = h->count++;
    for (; i > 0 && h->entries[(i - 1) / 2].cost > e.cost; i = (i - 1) / 2)
        h->entries[i] = h->entries[(i - 1) / 2];
    h->entries[i] = e;
}

static entry pop(heap *h) {
    entry top = h->entries[0], last = h->entries[--h->count];
    int i = 0;
    for (int child = 1; child < h->count; i = child, child = 2 * i + 1) {
        if (child + 1 < h->count && h->entries[child + 1].cost < h->entries[child].cost)
            child++;
        if (h->entries[child].cost >= last.cost)
            break;
        h->entries[i] = h->entries[child];
    }
    h->entries[i] = last;
    return top;
}

double *cheapest_costs(const graph *g, const uint8_t *is_source, bool from) {
    int count = g->world->count;
    double *costs = zeroed(count, sizeof(double));
    heap h = {zeroed((size_t)count + g->first_out[count], sizeof(entry)), 0};
    for (int t = 0; t < count; t++) {
        costs[t] = is_source[t] ? 0 : INFINITY;
        if (is_source[t])
            push(&h, (entry){0, t});
    }
    const int *first = from ? g->first_out : g->first_in;
    while (h.count > 0) {
        entry e = pop(&h);
        if (e.cost > costs[e.tile] || (g->stop[e.tile] && !is_source[e.tile]))
            continue;
        for (int i = first[e.tile]; i < first[e.tile + 1]; i++) {
            graph_step s = g->steps[from ? i : g->arrivals[i]];
            entry next = {e.cost + s.cost, from ? s.to : s.from};
            if (next.cost < costs[next.tile]) {
                costs[next.tile] = next.cost;
                push(&h, next);
            }
        }
    }
    free(h.entries);
    return costs;
}

tw_tiles goals_of(const tw_query *query) {
    return query->goals.count ? query->goals : (tw_tiles){&query->goal, 1};
}

bool satisfies_goal(const graph *g, const tw_query *query, int place) {
    tw_tiles goals = goals_of(query);
    for (size_t i = 0; may_end_on(g, place) && i < goals.count; i++) {
        int goal = index_of(g->world, goals.tiles[i]);
        if (query->within ? steps_between(g->world, place, goal) <= query->within : place == goal)
            return true;
    }
    return false;
}

int64_t gap_to_goals(const world *w, const tw_query *query, int place) {
    tw_tiles goals = goals_of(query);
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < goals.count; i++) {
        int64_t gap = centre_gap(w, place, index_of(w, goals.tiles[i]));
        least = gap < least ? gap : least;
    }
    return least;
}

static double *costs_of_leg(const graph *g, int start, bool has_moved) {
    uint8_t *is_source = zeroed(g->world->count, 1);
    is_source[start] = !(has_moved && g->stop[start]);
    double *costs = cheapest_costs(g, is_source, true);
    costs[start] = 0;
    free(is_source);
    return costs;
}

static answer best_end(const graph *g, const tw_query *query, const double *costs) {
    answer best = {TW_NO_PATH, INFINITY, -1};
    for (int t = 0; t < g->world->count; t++)
        if (costs[t] < best.cost && satisfies_goal(g, query, t))
            best = (answer){TW_FOUND, costs[t], t};
    if (best.status == TW_FOUND || !query->closest)
        return best;
    int64_t least = INT64_MAX;
    for (int t = 0; t < g->world->count; t++) {
        if (isinf(costs[t]) || !may_end_on(g, t))
            continue;
        int64_t gap = gap_to_goals(g->world, query, t);
        if (gap < least || (gap == least && costs[t] < best.cost)) {
            least = gap;
            best = (answer){TW_CLOSEST, costs[t], t};
        }
    }
    return best;
}

static bool has_blocked_goal(const graph *g, const tw_query *query) {
    for (size_t i = 0; i < query->via.count; i++)
        if (!g->open[index_of(g->world, query->via.tiles[i])])
            return true;
    for (int t = 0; t < g->world->count; t++)
        if (query->closest || satisfies_goal(g, query, t))
            return false;
    return true;
}

answer oracle_answer(const graph *g, const tw_query *query) {
    int at = index_of(g->world, query->start);
    if (!g->open[at])
        return (answer){TW_START_BLOCKED, INFINITY, -1};
    if (has_blocked_goal(g, query))
        return (answer){TW_GOAL_BLOCKED, INFINITY, -1};
    double spent = 0;
    for (size_t i = 0; i < query->via.count; i++) {
        double *costs = costs_of_leg(g, at, spent > 0);
        at = index_of(g->world, query->via.tiles[i]);
        spent += costs[at];
        free(costs);
        if (isinf(spent))
            return (answer){TW_NO_PATH, INFINITY, -1};
    }
    double *costs = costs_of_leg(g, at, spent > 0);
    answer best = best_end(g, query, costs);
    free(costs);
    best.cost += spent;
    return best;
}
