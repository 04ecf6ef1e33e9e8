/* Paths so long that sums outgrow 32 bits, runs outgrow their tables, or `auto` changes method. */
#include "properties.h"

typedef enum course { DEAR_SERPENT, LONG_ROW, LARGE_MAZE, VAST_SERPENT } course;

/* Every other row is a wall with a gap at alternate ends. */
static void build_serpent(world *w) {
    for (int t = 0; t < w->count; t++) {
        tw_tile tile = tile_at(w, t);
        w->blocked[t] = tile.y % 2 == 1 && tile.x != (tile.y % 4 == 1 ? w->width - 1 : 0);
    }
}

/* If it is broad enough, an obstacle near each end gives an index two nodes far apart. */
static world build_row(rng *r, tw_grid grid) {
    int length = between(r, 40000, 70000), breadth = one_in(r, 3) ? 1 : 3;
    bool tall = one_in(r, 2);
    world w = world_create(tall ? breadth : length, tall ? length : breadth, grid, TW_WRAP_NONE);
    for (int along = 4; breadth > 1 && along < length; along += length - 9)
        w.blocked[index_of(&w, tall ? (tw_tile){1, along} : (tw_tile){along, 1})] = true;
    return w;
}

static world build_course(rng *r, course kind, tw_grid grid) {
    static const int sides[] = {[DEAR_SERPENT] = 301, [LARGE_MAZE] = 401, [VAST_SERPENT] = 1501};
    if (kind == LONG_ROW)
        return build_row(r, grid);
    world w = world_create(sides[kind], sides[kind], grid, TW_WRAP_NONE);
    if (kind == LARGE_MAZE)
        build_rooms(&w, r, 1, 1, false);
    else
        build_serpent(&w);
    for (int t = 1; kind == DEAR_SERPENT && t < w.count; t++)
        w.costs[t] = between(r, 30000, 32767);
    if (kind == DEAR_SERPENT && one_in(r, 2))
        world_set_link(&w, (tw_connection){{3, 0}, {5, 0}, 1});
    return w;
}

static void verify_repaired_field(rng *r, scene *s, tw_searcher *searcher, tw_tile goal) {
    tw_field *field;
    tw_field_query flood = {.sources = {&goal, 1}, .from = one_in(r, 2)};
    edit door = {.at = {.from = {s->world.width / 2, s->world.height / 4 * 2}, .cost = 1}};
    CHECK_OK(tw_field_create(s->rules, &field, &last_error));
    fill_field(field, searcher, s, &flood);
    verify_field(r, field, s, &flood);
    CHECK_OK(apply_edit(s, door));
    fill_field(field, searcher, s, &flood);
    door.at.cost = 0;
    CHECK_OK(apply_edit(s, door));
    CHECK_OK(tw_field_repair(field, searcher, &last_error));
    verify_field(r, field, s, &flood);
    tw_field_destroy(field);
}

static void verify_other_ways(const scene *s, tw_searcher *searcher, const graph *g,
                              tw_query query) {
    answer expected = oracle_answer(g, &query);
    tw_prepared *prepared;
    tw_path path;
    CHECK_OK(tw_prepare(searcher, s->rules, &prepared, &last_error));
    for (int indexed = 0; indexed < 2; indexed++) {
        double cost;
        query.prepared = indexed ? prepared : NULL;
        query.max_work = indexed ? 0 : 5000;
        find_path(searcher, s, &query, &path);
        while (path.status == TW_LIMIT)
            CHECK(tw_resume_path(searcher, query.max_work, &path, &last_error) >= 0);
        verify_path(g, &query, expected, &path);
        CHECK_OK(tw_cost_matrix(searcher, s->rules, query.prepared, (tw_tiles){&query.start, 1},
                                goals_of(&query), &cost, &last_error));
        CHECK(same_cost(g, cost, expected.cost));
    }
    tw_prepared_destroy(prepared);
}

void check_long_paths(rng *r, uint64_t seed) {
    static const course courses[] = {DEAR_SERPENT, LONG_ROW,     LARGE_MAZE, DEAR_SERPENT,
                                     LONG_ROW,     DEAR_SERPENT, LONG_ROW,   VAST_SERPENT,
                                     DEAR_SERPENT, LONG_ROW,     LONG_ROW};
    course kind = courses[seed % COUNT_OF(courses)];
    scene model = {.world = build_course(r, kind, (tw_grid)(seed % GRID_COUNT)),
                   .options = tw_default_rules(),
                   .recipe.model = kind == DEAR_SERPENT ? SHORT_WHOLE : UNIFORM};
    scene *s = scene_rebuild(&model);
    world_destroy(&model.world);
    current.scene = s;
    tw_searcher *searcher = searcher_with_threads(s, 2);
    graph g = plain_graph(s);
    tw_query query = {.goal = tile_at(&s->world, s->world.count - 1)};
    tw_path cold, warm;
    find_path(s->searcher, s, &query, &cold);
    CHECK_OK(tw_rules_warm(s->rules, TW_AUTO, &last_error));
    find_path(searcher, s, &query, &warm);
    CHECK(cold.status == TW_FOUND && path_digest(&cold) == path_digest(&warm));
    verify_algorithms(searcher, s, &g, query);
    if (kind < LARGE_MAZE) {
        verify_other_ways(s, searcher, &g, query);
        verify_repaired_field(r, s, searcher, query.goal);
    }
    graph_destroy(&g);
    tw_searcher_destroy(searcher);
    scene_destroy(s);
}
