/* The public calls use only the fastest kernel, and only where it pays. This runs every kernel that
 * the processor has, and the search from both ends, on any map, against the plain search. */
#include "support/scene.h"
#include "sweep/meet.h"

#include <stdio.h>

enum { SEEDS = 6 * GRID_COUNT * COST_MODEL_COUNT };

static bool pick_open_cell(rng *r, const scene *s, tw_cell *cell) {
    *cell = tw_cell_of(&s->map->layout, random_place(r, s));
    return tw_is_open(s->rules, *cell);
}

/* Returns the plain search's labels, or NULL if whole sums overflow. */
static const tw_labels *expand_plainly(tw_searcher *searcher, tw_walk walk, tw_cell source,
                                       double limit) {
    tw_search *search;
    uint64_t allowance = UINT64_MAX;
    CHECK_OK(tw_side_begin(searcher, walk, &search));
    search->limit = limit;
    CHECK_OK(tw_search_seed(search, source, 0));
    return tw_run_search(searcher, search, &allowance) == TW_NO_PATH ? search->labels : NULL;
}

static void drain(tw_flood *flood) {
    for (tw_batch batch; flood->frontier.heap.count;)
        CHECK_OK(tw_flood_step(flood, &batch, flood->workspace));
    tw_floods_end(&flood, 1, TW_OK);
}

static bool check_kernels(rng *r, const scene *s, tw_walk walk, tw_cell source) {
    const tw_layout *layout = &s->map->layout;
    double limit = one_in(r, 3) ? tw_least_step(&walk) * between(r, 1, 200) : INFINITY;
    const tw_labels *expected = expand_plainly(s->searcher, walk, source, limit);
    tw_flood *flood = tw_floods_of(s->searcher, 1)[0];
    tw_labels *labels = &s->searcher->sides[!walk.backward].labels;
    tw_kernel *kernels[3];
    uint64_t work = 0;
    for (int k = tw_list_kernels(walk.pricing->whole, kernels); expected && k-- > 0;) {
        CHECK_OK(tw_labels_reset(labels, layout, &s->map->allocator, walk.pricing->whole));
        CHECK_OK(tw_flood_begin(flood, &walk, labels, (tw_tilt){0}, limit));
        CHECK_OK(tw_flood_seed(flood, source));
        flood->kernel = kernels[k];
        drain(flood);
        if (flood->highest > flood->ceiling)
            return false;
        uint64_t reached = 0;
        for (tw_cell cell = 0; cell < layout->cells; cell++) {
            double sum = tw_sum_at(labels, cell), plain = tw_sum_at(expected, cell);
            CHECK_THAT(sum == plain, "kernel %d gives %a for %a at cell %u", k, sum, plain, cell);
            CHECK(sum == INFINITY || labels->is_touched[cell / TW_CHUNK]);
            reached += sum < INFINITY;
        }
        CHECK(reached == flood->reached + 1);
        CHECK(work == 0 || work == flood->work);
        work = flood->work;
    }
    return expected != NULL;
}

static bool check_meeting(const scene *s, tw_walk walk, tw_cell start, tw_cell goal) {
    const tw_labels *plain = expand_plainly(s->searcher, walk, start, INFINITY);
    if (!plain || start == goal)
        return false;
    double least = tw_cost_of_sum(walk.pricing, tw_sum_at(plain, goal));
    tw_route *route = &s->searcher->route;
    route->count = 0;
    CHECK_OK(tw_route_add(route, s->map, start));
    tw_status status = tw_meet_floods(s->searcher, &walk, start, goal, INFINITY, &(tw_effort){0});
    if (status == TW_ERROR_TOO_LARGE)
        return false;
    CHECK_STATUS(status, least < INFINITY ? TW_FOUND : TW_NO_PATH);
    if (status == TW_FOUND) {
        double cost;
        CHECK(tw_cell_of(&s->map->layout, route->items[route->count - 1]) == goal);
        CHECK_OK(tw_price_path(s->searcher, s->rules, NULL, (tw_tiles){route->items, route->count},
                               &cost, NULL, &last_error));
        CHECK_THAT(fabs(cost - least) <= 1e-6 * least, "cost %.17g, not %.17g", cost, least);
    }
    return true;
}

int main(void) {
    int fields = 0, paths = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        rng r = {.state = seed};
        unsigned features = TERRAIN | BIG_UNIT | CLIMB_LIMITS | ROW_SIZES;
        scene *s = scene_create(&r, random_recipe(&r, seed, TW_BLOCK_PITCH, 110, features));
        tw_walk walk = {.rules = s->rules, .pricing = tw_pricing_for(s->rules, one_in(&r, 3))};
        tw_cell start, goal;
        if (tw_can_flood(&walk) && pick_open_cell(&r, s, &start)) {
            fields += check_kernels(&r, s, walk, start);
            fields += check_kernels(&r, s, tw_reversed(walk), start);
            for (int i = 0; i < 3 && pick_open_cell(&r, s, &goal); i++)
                paths += check_meeting(s, walk, start, goal);
        }
        scene_destroy(s);
    }
    printf("%d fields and %d paths agree\n", fields, paths);
    CHECK(fields > SEEDS && paths > SEEDS);
    return 0;
}
