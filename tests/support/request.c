/* Random queries. */
#include "scene.h"

tw_tile random_place(rng *r, const scene *s) {
    tw_tile tile;
    int tries = one_in(r, 16) ? 1 : 20;
    do
        tile = tile_at(&s->world, below(r, s->world.count));
    while (--tries > 0 && !tw_rules_open(s->rules, tile));
    return tile;
}

/* Half of them lie a few steps from `near`, where they are likely to matter. */
static tw_tiles random_list(rng *r, const scene *s, tw_tile near, int most, tw_tile *tiles) {
    const world *w = &s->world;
    int count = between(r, 1, most);
    for (int i = 0; i < count; i++) {
        int tile = index_of(w, near);
        for (int steps = below(r, 6); steps > 0; steps--)
            tile = neighbour_of(w, tile, below(r, direction_count(w)));
        tiles[i] = tile >= 0 && one_in(r, 2) ? tile_at(w, tile) : random_place(r, s);
    }
    return (tw_tiles){tiles, (size_t)count};
}

static tw_overlay random_overlay(rng *r, const scene *s, unsigned features, tw_tile start,
                                 tw_tile goal, request *out) {
    int most = s->world.count / 6 + 1 < MAX_LISTED ? s->world.count / 6 + 1 : MAX_LISTED;
    tw_tiles lists[3] = {{0}};
    for (int i = 0; i < 3; i++)
        if (features & OCCUPIED_TILES << i)
            lists[i] = random_list(r, s, one_in(r, 2) ? start : goal, most, out->overlay[i]);
    return (tw_overlay){lists[0], lists[1], lists[2]};
}

void random_query(rng *r, const scene *s, unsigned features, request *out) {
    tw_query *query = &out->query;
    features = some_of(r, features);
    *query = (tw_query){.closest = (features & CLOSEST) != 0};
    query->start = random_place(r, s);
    query->goal = random_place(r, s);
    if (query->closest || one_in(r, 8))
        query->goal = tile_at(&s->world, below(r, s->world.count));
    else if (one_in(r, 8))
        query->goal = random_list(r, s, query->start, 1, out->goals).tiles[0];
    if (features & GOALS)
        query->goals = random_list(r, s, query->goal, MAX_LISTED, out->goals);
    if (features & VIA)
        query->via = random_list(r, s, query->start, 3, out->via);
    if (features & WITHIN)
        query->within = between(r, 1, one_in(r, 8) ? 40 : 4);
    query->overlay = random_overlay(r, s, features, query->start, query->goal, out);
}

void random_field_query(rng *r, const scene *s, unsigned features, request *out) {
    tw_field_query *query = &out->field;
    tw_tile centre = random_place(r, s);
    *query = (tw_field_query){.from = one_in(r, 2)};
    query->sources = random_list(r, s, centre, one_in(r, 3) ? 5 : 1, out->goals);
    query->overlay = random_overlay(r, s, some_of(r, features), centre, out->goals[0], out);
}
