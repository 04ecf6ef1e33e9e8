/* Every property, as X(name, seeds in a default run). Each call checks one random case. */
#ifndef TESTS_PROPERTIES_H
#define TESTS_PROPERTIES_H

#include "support/verify.h"

#define FOR_EACH_PROPERTY(X)                                                                       \
    X(geometry, 156)                                                                               \
    X(number_types, 78)                                                                            \
    X(bad_arguments, 12)                                                                           \
    X(paths, 780)                                                                                  \
    X(large_paths, 78)                                                                             \
    X(uniform_paths, 240)                                                                          \
    X(game_rules, 1560)                                                                            \
    X(large_game_rules, 78)                                                                        \
    X(pricing, 390)                                                                                \
    X(resume, 234)                                                                                 \
    X(straight_paths, 120)                                                                         \
    X(fewest_turns, 312)                                                                           \
    X(sight_waypoints, 312)                                                                        \
    X(fields, 1560)                                                                                \
    X(large_fields, 78)                                                                            \
    X(path_counts, 390)                                                                            \
    X(edits, 312)                                                                                  \
    X(uniform_edits, 96)                                                                           \
    X(repair, 312)                                                                                 \
    X(large_repair, 26)                                                                            \
    X(stale, 24)                                                                                   \
    X(call_sequences, 390)                                                                         \
    X(batches, 156)                                                                                \
    X(matrices, 156)                                                                               \
    X(prepared, 234)                                                                               \
    X(history, 156)                                                                                \
    X(threads, 78)                                                                                 \
    X(shared_rules, 24)                                                                            \
    X(cancel, 6)                                                                                   \
    X(soak, 6)                                                                                     \
    X(warm_queries, 156)                                                                           \
    X(memory_bounds, 12)                                                                           \
    X(failing_resources, 24)

#define DECLARE_PROPERTY(name, count) void check_##name(rng *r, uint64_t seed);
FOR_EACH_PROPERTY(DECLARE_PROPERTY)

/* Makes a run of fewer seeds than there are grids and cost models still spread over both. */
static inline uint64_t spread(uint64_t seed) {
    return seed * 7;
}

/* A recipe on which jump search and bit waves apply. */
recipe uniform_recipe(rng *r, uint64_t seed, int min_side, int max_side);

#endif
