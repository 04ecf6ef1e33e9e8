/* The public calls use only the fastest kernel, and only where it pays. This runs every kernel that
 * the processor has, and the search from both ends, on any map, against the plain search. */
#include "sweep/meet.h"
#include "sweep/sweep.h"

#include "support/scene.h"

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
    const tw_layout *storage = &s->map->layout;
    double limit = one_in(r, 3) ? tw_least_step(&walk) * between(r, 1, 200) : INFINITY;
    const tw_labels *expected = expand_plainly(s->searcher, walk, source, limit);
    tw_flood *flood = tw_floods_of(s->searcher, 1)[0];
    tw_labels *labels = &s->searcher->sides[!walk.backward].labels;
    tw_kernel *kernels[3];
    uint64_t work = 0;
    for (int k = tw_list_kernels(walk.pricing->whole, kernels); expected && k-- > 0;) {
        CHECK_OK(tw_labels_reset(labels, storage, &s->map->allocator, walk.pricing->whole));
        CHECK_OK(tw_flood_begin(flood, &walk, labels, (tw_tilt){0}, limit));
        CHECK_OK(tw_flood_seed(flood, source));
        flood->kernel = kernels[k];
        drain(flood);
        if (flood->highest > flood->ceiling)
            return false;
        uint64_t reached = 0;
        for (tw_cell cell = 0; cell < storage->cells; cell++) {
            double sum = tw_sum_at(labels, cell), plain = tw_sum_at(expected, cell);
            CHECK_THAT(sum == plain, "kernel %d gives %a for %a at cell %u", k, sum, plain, cell);
            CHECK(sum == INFINITY || labels->touches[cell / TW_CHUNK]);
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
    tw_tile_list *route = &s->searcher->route;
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

static void run_backward(void *context, void (*job)(void *, int), void *argument, int count) {
    int *most_jobs = context;
    *most_jobs = TW_MAX(*most_jobs, count);
    while (count-- > 0)
        job(argument, count);
}

/* Many sources make a frontier wide enough to share. Returns the most jobs in a round. */
static int check_stripes(rng *r, const scene *s) {
    const tw_layout *storage = &s->map->layout;
    tw_walk walk = {s->rules, tw_pricing_for(s->rules, true), NULL, one_in(r, 2)};
    tw_cell sources[60];
    size_t count = 0;
    for (int i = between(r, 1, (int)COUNT_OF(sources)); i > 0; i--)
        count += pick_open_cell(r, s, &sources[count]);
    int most_jobs = 0;
    const tw_searcher_options teams[] = {
        {.threads = 1},
        {.threads = 2},
        {.threads = 3, .run_jobs = run_backward, .context = &most_jobs}};
    tw_labels labels[COUNT_OF(teams)] = {0};
    bool filled[COUNT_OF(teams)];
    for (size_t t = 0; t < COUNT_OF(teams); t++) {
        tw_searcher *searcher;
        CHECK_OK(tw_searcher_create(s->map, &teams[t], &searcher, &last_error));
        CHECK_OK(tw_labels_reset(&labels[t], storage, &s->map->allocator, walk.pricing->whole));
        filled[t] = tw_sweep_field(searcher, &walk, &labels[t], sources, count, INFINITY) == TW_OK;
        for (tw_cell cell = 0; cell < storage->cells; cell++) {
            double sum = tw_sum_at(&labels[t], cell);
            CHECK(sum == INFINITY || (filled[t] && labels[t].touches[cell / TW_CHUNK]));
            CHECK(!filled[0] || !filled[t] || sum == tw_sum_at(&labels[0], cell));
        }
        tw_searcher_destroy(searcher);
    }
    for (size_t t = 0; t < COUNT_OF(teams); t++)
        tw_labels_destroy(&labels[t], &s->map->allocator);
    return most_jobs;
}

int main(void) {
    int fields = 0, paths = 0, shared = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed += 11) {
        rng r = {.state = seed};
        scene *s = scene_create(&r, random_recipe(&r, seed, 200, 330, 0));
        shared += check_stripes(&r, s) == 3;
        scene_destroy(s);
    }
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
    printf("%d fields, %d shared fields and %d paths agree\n", fields, shared, paths);
    CHECK(fields > SEEDS && shared > 5 && paths > SEEDS);
    return 0;
}
