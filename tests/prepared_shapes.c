/* Maps that drive an index into forms which small random ones seldom reach. They have more links
 * than the oracle holds, so a plain search is the reference. */
#include "prepared/index.h"
#include "support/verify.h"

#include <math.h>

enum { ENDS = 12 };

typedef struct shape {
    tw_grid grid;
    cost_model model;
    int width, height;
    int wall_odds; /* one tile in so many; 0 for none */
    int links;     /* from each tile */
    bool has_core, has_table;
} shape;

static const shape shapes[] = {
    /* Scattered walls on open ground: a core too dense to contract, and many gates. */
    {TW_SQUARE8, UNIFORM, 200, 150, 120, 0, true, true},
    /* One-way links everywhere: a core with a square table, and one too large for any. */
    {TW_HEX_EVEN_Q, DIGITS, 24, 24, 20, 1, true, true},
    {TW_SQUARE4, REAL, 48, 40, 20, 12, true, false},
    /* Long climbs through the bottom. */
    {TW_SQUARE8, TOBLER, 90, 90, 0, 0, false, true},
    /* Loops that cost nothing measurable. */
    {TW_SQUARE4, EXTREME, 14, 14, 0, 0, false, true},
    /* Bends too long for one way. */
    {TW_HEX_ODD_R, UNIFORM, 60000, 3, 40000, 0, false, true},
};

static scene *scene_of(rng *r, const shape *plan) {
    scene *s = scene_create(r, (recipe){.grid = plan->grid,
                                        .model = plan->model,
                                        .layout = EMPTY,
                                        .width = plan->width,
                                        .height = plan->height});
    for (int i = 0; i < plan->width * plan->height; i++) {
        tw_tile tile = {i % plan->width, i / plan->width};
        if (plan->wall_odds && one_in(r, plan->wall_odds))
            CHECK_OK(apply_edit(s, (edit){SET_TILE, TW_LAYER_BLOCKED, {tile, tile, 1}, false}));
        for (int made = 0; made < plan->links; made++) {
            tw_connection link = {tile, random_place(r, s), 0};
            link.cost = random_cost(r, plan->model);
            if (link.to.x != tile.x)
                CHECK_OK(tw_map_set_link(s->map, link, false, &last_error));
        }
    }
    return s;
}

static bool has_downward_arc(const tw_prepared *index) {
    for (uint32_t node = 0; node < index->node_count; node++)
        for (tw_stored_arcs arcs = tw_index_arcs(index, node, 0, index->wide); arcs.at < arcs.end;
             arcs.at += TW_ARC_WORDS + index->wide)
            if (tw_word(arcs.at[TW_ARC_NODE]) < node)
                return true;
    return false;
}

static bool is_near(double cost, double expected) {
    return cost == expected || fabs(cost - expected) <= 1e-6 * TW_MIN(cost, expected);
}

static void verify_answers(rng *r, const scene *s, tw_searcher *searcher,
                           const tw_prepared *index) {
    tw_tile starts[ENDS], goals[ENDS];
    double costs[ENDS * ENDS];
    for (int i = 0; i < ENDS; i++) {
        starts[i] = random_place(r, s);
        goals[i] = random_place(r, s);
    }
    CHECK_OK(tw_cost_matrix(searcher, s->rules, index, (tw_tiles){starts, ENDS},
                            (tw_tiles){goals, ENDS}, costs, &last_error));
    for (int i = 0; i < ENDS * ENDS; i += 3) {
        tw_query query = {.start = starts[i / ENDS], .goal = goals[i % ENDS], .algorithm = TW_DP};
        tw_path expected, path;
        CHECK(tw_find_path(searcher, s->rules, &query, &expected, &last_error) >= 0);
        CHECK(is_near(costs[i], expected.cost));
        query.algorithm = TW_AUTO;
        query.prepared = index;
        CHECK_STATUS(tw_find_path(searcher, s->rules, &query, &path, &last_error), expected.status);
        if (path.count < 2)
            continue;
        double cost;
        CHECK_OK(
            tw_price_path(searcher, s->rules, NULL, tiles_of(&path), &cost, NULL, &last_error));
        CHECK(path.prepared && is_near(cost, expected.cost));
        for (size_t later = 1; index->wide && later < path.count; later++)
            for (size_t earlier = 0; earlier < later; earlier++)
                CHECK(memcmp(&path.tiles[earlier], &path.tiles[later], sizeof(tw_tile)) != 0);
        CHECK(memcmp(&path.tiles[path.count - 1], &query.goal, sizeof query.goal) == 0);
    }
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        rng r = {.state = i};
        scene *s = scene_of(&r, &shapes[i]);
        tw_searcher *threaded = searcher_with_threads(s, 3);
        tw_prepared *built, *twin, *loaded;
        size_t size, twin_size;
        CHECK_OK(tw_prepare(s->searcher, s->rules, &built, &last_error));
        CHECK_OK(tw_prepare(threaded, s->rules, &twin, &last_error));
        const void *bytes = tw_prepared_bytes(built, &size);
        const void *twin_bytes = tw_prepared_bytes(twin, &twin_size);
        CHECK(size == twin_size && memcmp(bytes, twin_bytes, size) == 0);
        CHECK_OK(tw_prepared_load(s->rules, bytes, size, &loaded, &last_error));
        CHECK_THAT(has_downward_arc(loaded) == shapes[i].has_core &&
                       !(loaded->flags & TW_INDEX_NO_TABLE) == shapes[i].has_table,
                   "shape %zu no longer gives the form that it is here for", i);
        verify_answers(&r, s, threaded, loaded);
        tw_prepared_destroy(built);
        tw_prepared_destroy(twin);
        tw_prepared_destroy(loaded);
        tw_searcher_destroy(threaded);
        scene_destroy(s);
    }
    return 0;
}
