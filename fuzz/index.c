/* Damages a real index, mostly before it is sealed with a checksum, so that the loader's other
 * checks are reached. A forged index may give wrong costs, but must stay on the map and in memory.
 */
#include "prepared/index.h"
#include "fuzzer.h"
#include "support/scene.h"

#include <stdlib.h>
#include <string.h>

enum { SUBJECTS = 64 };

typedef struct subject {
    scene *scene;
    tw_prepared *index;
} subject;

static const subject *subject_for(int number) {
    static subject subjects[SUBJECTS];
    subject *made = &subjects[number];
    if (!made->scene) {
        rng r = {.state = (uint64_t)number};
        recipe plan = random_recipe(&r, 25 * r.state, 4, 24, number % 2 ? ALL_FEATURES : 0);
        plan.model = number % 3 ? plan.model : UNIFORM;
        made->scene = scene_create(&r, plan);
        CHECK_OK(tw_prepare(made->scene->searcher, made->scene->rules, &made->index, &last_error));
    }
    return made;
}

static void damage(rng *r, uint32_t *word) {
    uint32_t low = (uint32_t)below(r, 65536), high = (uint32_t)below(r, 65536);
    const uint32_t choices[] = {*word + 1, *word - 1, *word ^ 1U << low % 32, low % 600,
                                high << 16 | low};
    *word = PICK(r, choices);
}

static void forge(rng *r, tw_prepared *index) {
    uint32_t *counts[] = {&index->flags,      &index->node_count, &index->arc_count,
                          &index->pair_count, &index->top_count,  &index->middle_count};
    for (int i = between(r, 1, 12); i > 0; i--) {
        if (one_in(r, 16))
            damage(r, PICK(r, counts));
        else if (one_in(r, 32))
            index->ground.usual[below(r, 2)] = between(r, -1, 3);
        else
            damage(r, &index->words[below(r, (int)index->word_count)]);
    }
    tw_index_seal(index);
}

static void use_index(rng *r, const scene *s, const tw_prepared *index) {
    tw_tile ends[4];
    double costs[COUNT_OF(ends) * COUNT_OF(ends)];
    for (size_t i = 0; i < 12; i++) {
        request q;
        tw_path path;
        random_query(r, s, i % 4 ? 0 : GOALS | VIA | CLOSEST, &q);
        q.query.prepared = index;
        q.query.shape = i % 2 ? TW_SHAPE_STRAIGHT : TW_SHAPE_ANY;
        ends[i % COUNT_OF(ends)] = q.query.start;
        tw_status status = tw_find_path(s->searcher, s->rules, &q.query, &path, &last_error);
        CHECK_THAT(status >= 0 || status == TW_ERROR_FORMAT, "%s", last_error.message);
        for (size_t t = 0; status >= 0 && t < path.count; t++)
            CHECK(index_of(&s->world, path.tiles[t]) >= 0);
    }
    tw_tiles list = {ends, COUNT_OF(ends)};
    accepted(tw_cost_matrix(s->searcher, s->rules, index, list, list, costs, &last_error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rng r = {.bytes = data, .byte_count = size};
    const subject *original = subject_for(below(&r, SUBJECTS));
    tw_prepared copy = *original->index, *loaded;
    size_t length = copy.word_count * sizeof *copy.words;
    copy.words = memcpy(zeroed(length, 1), copy.words, length);
    if (one_in(&r, 8)) {
        damage(&r, &copy.words[below(&r, (int)copy.word_count)]);
        length = one_in(&r, 2) ? (size_t)below(&r, (int)length) : length;
    } else {
        forge(&r, &copy);
    }
    if (accepted(tw_prepared_load(copy.rules, copy.words, length, &loaded, &last_error))) {
        use_index(&r, original->scene, loaded);
        tw_prepared_destroy(loaded);
    }
    free(copy.words);
    return 0;
}
