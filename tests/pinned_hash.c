/* Prints one hash of a few thousand paths and fields, which must be that in pinned_hash.txt on
 * every platform. Usage: pinned_hash [THREADS [each]]; `each` shows the scenes' own hashes. */
#include "support/verify.h"

#include <stdio.h>
#include <stdlib.h>

enum { SCENES = 4 * GRID_COUNT * COST_MODEL_COUNT, LARGE_EVERY = 11, UNIFORM_EVERY = 5 };

static uint64_t hash_paths(rng *r, const scene *s, tw_searcher *searcher, tw_prepared *prepared) {
    uint64_t digest = 0;
    for (int i = 0; i < 2 * ALGORITHM_COUNT; i++) {
        request q;
        tw_path path;
        random_query(r, s, s->recipe.features ? ALL_QUERY_FEATURES : 0, &q);
        q.query.algorithm = i < ALGORITHM_COUNT ? (tw_algorithm)i : TW_AUTO;
        q.query.shape = one_in(r, 3) ? (tw_shape)below(r, 3) : TW_SHAPE_ANY;
        q.query.prepared = i % 2 ? prepared : NULL;
        q.query.force_threads = true;
        if (find_path(searcher, s, &q.query, &path))
            digest = mix(digest, path_digest(&path));
    }
    return digest;
}

static uint64_t hash_scene(uint64_t seed, int threads) {
    rng r = {.state = seed};
    bool large = seed % LARGE_EVERY == 0;
    unsigned features = one_in(&r, 2) ? ALL_FEATURES : 0;
    recipe plan = random_recipe(&r, seed, large ? 120 : 4, large ? 300 : 40, features);
    if (seed % UNIFORM_EVERY == 0)
        plan.model = UNIFORM;
    scene *s = scene_create(&r, plan);
    tw_searcher *searcher = searcher_with_threads(s, threads);
    tw_prepared *prepared = NULL;
    tw_field *field;
    if (!large && one_in(&r, 4))
        CHECK_OK(tw_prepare(searcher, s->rules, &prepared, &last_error));
    uint64_t digest = hash_paths(&r, s, searcher, prepared);
    CHECK_OK(tw_field_create(s->rules, &field, &last_error));
    for (int i = 0; i < 2; i++) {
        request q;
        random_field_query(&r, s, features ? OVERLAYS : 0, &q);
        fill_field(field, searcher, s, &q.field);
        digest = mix(digest, field_digest(field, s));
    }
    tw_field_destroy(field);
    tw_prepared_destroy(prepared);
    tw_searcher_destroy(searcher);
    scene_destroy(s);
    return digest;
}

int main(int argc, char **argv) {
    int threads = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    uint64_t digest = 0;
    on_failure = print_case;
    for (int seed = 0; seed < SCENES; seed++) {
        uint64_t own = hash_scene((uint64_t)seed, threads);
        if (argc > 2)
            printf("%d %08x\n", seed, (unsigned)own);
        digest = mix(digest, own);
    }
    printf("%08x%08x\n", (unsigned)(digest >> 32), (unsigned)digest);
    return 0;
}
