/* Paths that look right. */
#include "properties.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef struct point {
    double x, y;
} point;

static point centre_of(const world *w, tw_tile tile) {
    point p;
    tw_tile_centre(w->grid, tile, &p.x, &p.y);
    return p;
}

void check_straight_paths(rng *r, uint64_t seed) {
    recipe plan = random_recipe(r, seed, 2, 90, 0);
    plan.model = UNIFORM;
    plan.layout = EMPTY;
    scene *s = scene_create(r, plan);
    graph g = plain_graph(s);
    request q;
    random_query(r, s, 0, &q);
    q.query.shape = TW_SHAPE_STRAIGHT;
    answer expected = oracle_answer(&g, &q.query);
    point a = centre_of(&s->world, q.query.start), b = centre_of(&s->world, q.query.goal);
    for (int algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        q.query.algorithm = (tw_algorithm)algorithm;
        tw_path path;
        CHECK(find_path(s->searcher, s, &q.query, &path));
        verify_path(&g, &q.query, expected, &path);
        current = (case_context){s, &q.query, NULL, &path};
        for (size_t i = 0; i < path.count; i++) {
            point p = centre_of(&s->world, path.tiles[i]);
            double area = (p.x - a.x) * (b.y - a.y) - (p.y - a.y) * (b.x - a.x);
            CHECK_THAT(fabs(area) <= hypot(b.x - a.x, b.y - a.y),
                       "tile %zu is more than a tile from the straight line", i);
        }
    }
    graph_destroy(&g);
    scene_destroy(s);
}

/* Relaxes (tile, direction of arrival) over the steps that lie on cheapest paths. */
static int least_turns(const graph *g, const tw_query *query) {
    const world *w = g->world;
    tw_field_query flood = {.sources = {&query->start, 1}, .from = true};
    double *costs = expected_field(g, &flood);
    int(*turns)[MAX_DIRECTIONS] = zeroed(w->count, sizeof *turns), least = INT_MAX / 2;
    for (int t = 0; t < w->count; t++)
        for (int d = 0; d < MAX_DIRECTIONS; d++)
            turns[t][d] = costs[t] == 0 ? 0 : INT_MAX / 2;
    for (bool changed = true; changed;) {
        changed = false;
        for (const graph_step *s = g->steps; s < g->steps + g->first_out[w->count]; s++) {
            if (costs[s->from] + s->cost > costs[s->to] * (1 + 1e-13) ||
                (g->stop[s->from] && costs[s->from] > 0))
                continue;
            for (int d = 0; d < MAX_DIRECTIONS; d++) {
                int count = turns[s->from][d] + (d != s->direction);
                if (count < turns[s->to][s->direction]) {
                    turns[s->to][s->direction] = count;
                    changed = true;
                }
            }
        }
    }
    for (int d = 0; d < MAX_DIRECTIONS; d++)
        if (turns[index_of(w, query->goal)][d] < least)
            least = turns[index_of(w, query->goal)][d];
    free(turns);
    free(costs);
    return least;
}

static int count_turns(const world *w, const tw_path *path) {
    int turns = 0, heading = 0;
    for (size_t i = 1; i < path->count; i++) {
        int d = 0;
        while (neighbour_of(w, index_of(w, path->tiles[i - 1]), d) != index_of(w, path->tiles[i]))
            d++;
        turns += i > 1 && d != heading;
        heading = d;
    }
    return turns;
}

void check_fewest_turns(rng *r, uint64_t seed) {
    scene *s = scene_create(r, random_recipe(r, seed, 3, 26, ALL_FEATURES & ~LINKS));
    for (int i = 0; i < 4 && s->world.width > 2 && s->world.height > 2; i++) {
        request q;
        random_query(r, s, OVERLAYS, &q);
        q.query.shape = TW_SHAPE_FEWEST_TURNS;
        q.query.algorithm = (tw_algorithm)below(r, ALGORITHM_COUNT);
        graph g = query_graph(s, &q.query);
        tw_path path;
        if (find_path(s->searcher, s, &q.query, &path)) {
            verify_path(&g, &q.query, oracle_answer(&g, &q.query), &path);
            current = (case_context){s, &q.query, NULL, &path};
            /* Where steps vanish in the sum, "equally cheap" has no sharp meaning. */
            if (path.status == TW_FOUND && s->recipe.model != EXTREME) {
                int turns = count_turns(&s->world, &path), least = least_turns(&g, &q.query);
                CHECK_THAT(turns <= least, "%d turns, not %d", turns, least);
            }
        }
        graph_destroy(&g);
    }
    scene_destroy(s);
}

/* The tile that holds the point; -1 if it is off the map or too near a border to tell. */
static int tile_under(const world *w, point p) {
    double nearest = INFINITY, second = INFINITY;
    tw_tile found = {0, 0};
    for (int y = -1; y <= w->height; y++) {
        for (int x = -1; x <= w->width; x++) {
            point centre = centre_of(w, (tw_tile){x, y});
            double gap = (centre.x - p.x) * (centre.x - p.x) + (centre.y - p.y) * (centre.y - p.y);
            second = fmin(second, fmax(gap, nearest));
            if (gap < nearest) {
                nearest = gap;
                found = (tw_tile){x, y};
            }
        }
    }
    return second - nearest > 1e-6 ? index_of(w, found) : -1;
}

/* `replaced` is the stretch of path between two waypoints. */
static void verify_sight_line(const graph *g, tw_tiles replaced) {
    const world *w = g->world;
    tw_tile first = replaced.tiles[0], last = replaced.tiles[replaced.count - 1];
    point a = centre_of(w, first), b = centre_of(w, last);
    double dearest = 0;
    for (size_t i = 0; i < replaced.count; i++)
        dearest = fmax(dearest, w->costs[index_of(w, replaced.tiles[i])]);
    int samples = 7 * (int)replaced.count, previous = -1;
    for (int i = 0; i <= samples; i++) {
        double along = (double)i / samples;
        int t = tile_under(w, (point){a.x + (b.x - a.x) * along, a.y + (b.y - a.y) * along});
        CHECK_THAT(t < 0 || (g->open[t] && w->costs[t] <= dearest),
                   "the line from %d,%d to %d,%d crosses %d,%d", first.x, first.y, last.x, last.y,
                   t % w->width, t / w->width);
        CHECK_THAT(t < 0 || !g->stop[t] || t == index_of(w, first) || t == index_of(w, last),
                   "the line from %d,%d to %d,%d passes a stop", first.x, first.y, last.x, last.y);
        for (int d = 0; t >= 0 && previous >= 0 && w->grid == TW_SQUARE4 && d < 4; d++)
            CHECK_THAT(t == previous || neighbour_of(w, previous, d) != t ||
                           isfinite(step_cost(g, previous, t)),
                       "the line from %d,%d to %d,%d crosses a wall or a cliff", first.x, first.y,
                       last.x, last.y);
        previous = t;
    }
    /* A line at 45 degrees passes through corners, so each of its steps must be allowed. */
    int dx = last.x - first.x, dy = last.y - first.y, length = abs(dx);
    for (int i = 0; w->grid == TW_SQUARE8 && length == abs(dy) && i < length; i++) {
        int stride = dy / length * w->width + dx / length, from = index_of(w, first) + i * stride;
        CHECK_THAT(isfinite(step_cost(g, from, from + stride)),
                   "the line from %d,%d to %d,%d cuts a corner", first.x, first.y, last.x, last.y);
    }
}

static void verify_waypoints(rng *r, recipe plan, unsigned query_features) {
    if (limits.model < 0 && one_in(r, 2))
        plan.model = UNIFORM;
    scene *s = scene_create(r, plan);
    const world *w = &s->world;
    for (int attempt = 0; attempt < 3; attempt++) {
        request q;
        random_query(r, s, query_features, &q);
        tw_path path;
        if (!find_path(s->searcher, s, &q.query, &path) || path.status != TW_FOUND)
            continue;
        current = (case_context){s, &q.query, NULL, &path};
        graph g = query_graph(s, &q.query);
        tw_tile *waypoints = zeroed(path.count, sizeof(tw_tile));
        size_t count, at = 0;
        CHECK_OK(tw_sight_waypoints(s->searcher, s->rules, &q.query.overlay, tiles_of(&path),
                                    waypoints, &count, &last_error));
        CHECK(count > 0 && index_of(w, waypoints[0]) == index_of(w, q.query.start));
        for (size_t i = 1; i < count; i++) {
            size_t from = at;
            while (++at < path.count && index_of(w, path.tiles[at]) != index_of(w, waypoints[i]))
                ;
            CHECK_THAT(at < path.count, "waypoint %zu is not on the path", i);
            if (at > from + 1)
                verify_sight_line(&g, (tw_tiles){path.tiles + from, at - from + 1});
        }
        CHECK(at == path.count - 1);
        if (plan.layout == EMPTY && plan.model == UNIFORM && !plan.features && !query_features &&
            direction_count(w) != 6)
            CHECK(count <= 2);
        free(waypoints);
        graph_destroy(&g);
    }
    scene_destroy(s);
}

void check_sight_waypoints(rng *r, uint64_t seed) {
    verify_waypoints(r, random_recipe(r, seed, 2, 18, 0), 0);
}

void check_sight_limits(rng *r, uint64_t seed) {
    verify_waypoints(r, random_recipe(r, seed, 3, 16, ALL_FEATURES & ~TERRAIN), OVERLAYS);
}
