/* Small maps with known answers: four from Yogatama's paper, the rest for common faults of
 * pathfinders. They vouch for the oracle as well as for the library. */
#include "support/verify.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum notation { HEIGHT_DIGITS, COST_DIGITS, NUMBERS } notation;

typedef struct known_case {
    const char *name;
    notation notation;
    const char *rows; /* each ends in a slash */
    tw_tile start, goal;
    tw_status status;
    double cost;
    tw_grid grid;
    tw_corners corners;
    tw_wrap wrap;
} known_case;

static const known_case cases[] = {
    {"first paper, figure 3",
     HEIGHT_DIGITS,
     "000*00/000*00/00**00/00**00/000000/000000/",
     {0, 0},
     {5, 0},
     .status = TW_FOUND,
     .cost = 13},
    {"first paper, figure 5",
     HEIGHT_DIGITS,
     "000*99/111*90/28**99/28**09/340099/956780/",
     {0, 0},
     {5, 0},
     .status = TW_FOUND,
     .cost = 17},
    {"first paper, figure 12",
     HEIGHT_DIGITS,
     "276*0/1*590/0*432/",
     {0, 2},
     {4, 0},
     .status = TW_FOUND,
     .cost = 15},
    {"first paper, figure 14",
     HEIGHT_DIGITS,
     "676*0*0/50678*0/43009*0/*20*000/01***0*/",
     {0, 4},
     {6, 0},
     .status = TW_FOUND,
     .cost = 26},
    {"two searches that stop at first touch return a longer path",
     HEIGHT_DIGITS,
     "..*..*/.*...*/.*.*../....*./",
     {0, 0},
     {5, 3},
     .status = TW_FOUND,
     .cost = 9,
     .grid = TW_HEX_ODD_R},
    {"the same on squares",
     HEIGHT_DIGITS,
     "...#./.#.../....#/",
     {0, 1},
     {4, 0},
     .status = TW_FOUND,
     .cost = 6.414213562,
     .grid = TW_SQUARE8},
    {"joining two halves must not repeat a tile",
     HEIGHT_DIGITS,
     "../",
     {0, 0},
     {1, 0},
     .status = TW_FOUND,
     .cost = 1},
    {"costs below 1 must not make the estimate too high",
     NUMBERS,
     "1 1 1 1 1/0.1 0.1 0.1 0.1 0.1/",
     {0, 0},
     {4, 0},
     .status = TW_FOUND,
     .cost = 1.5},
    {"the first sight of the goal is not the cheapest",
     COST_DIGITS,
     "../.9/",
     {0, 0},
     {1, 1},
     .status = TW_FOUND,
     .cost = 10,
     .grid = TW_SQUARE8},
    {"the estimate must count a diagonal once",
     HEIGHT_DIGITS,
     "..../.#../..../",
     {0, 0},
     {3, 2},
     .status = TW_FOUND,
     .cost = 4.414213562,
     .grid = TW_SQUARE8},
    {"a fast path must not ignore tile costs",
     COST_DIGITS,
     "..9../...../",
     {0, 0},
     {4, 0},
     .status = TW_FOUND,
     .cost = 6},
    {"a jump must not cross a wall",
     HEIGHT_DIGITS,
     "#.#/#.#/###/#.#/",
     {1, 0},
     {1, 3},
     .status = TW_NO_PATH,
     .cost = INFINITY,
     .grid = TW_SQUARE8,
     .corners = TW_CORNERS_ALWAYS},
    {"no squeezing between two walls",
     HEIGHT_DIGITS,
     ".#/#./",
     {0, 0},
     {1, 1},
     .status = TW_NO_PATH,
     .cost = INFINITY,
     .grid = TW_SQUARE8,
     .corners = TW_CORNERS_ONE},
    {"no cutting a corner",
     HEIGHT_DIGITS,
     ".#/../",
     {0, 0},
     {1, 1},
     .status = TW_FOUND,
     .cost = 2,
     .grid = TW_SQUARE8},
    {"start equals goal", HEIGHT_DIGITS, ".../.../", {1, 0}, {1, 0}, .status = TW_FOUND, .cost = 0},
    {"blocked start",
     HEIGHT_DIGITS,
     "..#../",
     {2, 0},
     {4, 0},
     .status = TW_START_BLOCKED,
     .cost = INFINITY},
    {"x and y must not be swapped",
     HEIGHT_DIGITS,
     ".#.../...#./",
     {0, 0},
     {4, 1},
     .status = TW_FOUND,
     .cost = 7},
    {"sums past 32 bits",
     NUMBERS,
     "1 2e9 2e9 2e9/",
     {0, 0},
     {3, 0},
     .status = TW_FOUND,
     .cost = 6000000000},
    {"NaN is a wall",
     NUMBERS,
     "1 nan 1/1 nan 1/",
     {0, 0},
     {2, 1},
     .status = TW_NO_PATH,
     .cost = INFINITY,
     .grid = TW_SQUARE8,
     .corners = TW_CORNERS_ALWAYS},
    {"hex parity, odd rows shifted",
     HEIGHT_DIGITS,
     "../../",
     {0, 0},
     {1, 1},
     .status = TW_FOUND,
     .cost = 2,
     .grid = TW_HEX_ODD_R},
    {"hex parity, even rows shifted",
     HEIGHT_DIGITS,
     "../../",
     {0, 0},
     {1, 1},
     .status = TW_FOUND,
     .cost = 1,
     .grid = TW_HEX_EVEN_R},
    {"the estimate must know about wrap-around",
     HEIGHT_DIGITS,
     "......./",
     {2, 0},
     {6, 0},
     .status = TW_FOUND,
     .cost = 3,
     .wrap = TW_WRAP_X},
    {"a backward search pays for the tile entered going forward",
     COST_DIGITS,
     "152/",
     {0, 0},
     {2, 0},
     .status = TW_FOUND,
     .cost = 7},
};

static world read_world(const known_case *c) {
    double values[64];
    int count = 0, height = 0;
    for (const char *at = c->rows; *at;) {
        if (*at == '/') {
            height++;
            at++;
        } else if (c->notation == NUMBERS) {
            char *end;
            values[count++] = strtod(at, &end);
            at = end;
        } else {
            char mark = *at++;
            int plain = c->notation == COST_DIGITS;
            values[count++] = strchr("*#", mark) ? NAN : (double)(mark == '.' ? plain : mark - '0');
        }
    }
    CHECK(height > 0);
    world w = world_create(count / height, height, c->grid, c->wrap);
    for (int t = 0; t < count; t++) {
        w.blocked[t] = isnan(values[t]) != 0;
        if (!w.blocked[t])
            (c->notation == HEIGHT_DIGITS ? w.heights : w.costs)[t] = values[t];
    }
    return w;
}

int main(void) {
    on_failure = print_case;
    for (const known_case *c = cases; c < cases + COUNT_OF(cases); c++) {
        puts(c->name);
        scene model = {.world = read_world(c), .options = tw_default_rules()};
        model.options.corners = c->corners;
        model.recipe.model = c->notation == HEIGHT_DIGITS ? STEEP : REAL;
        scene *s = scene_rebuild(&model);
        current.scene = s;
        graph g = plain_graph(s);
        tw_query query = {.start = c->start, .goal = c->goal};
        answer expected = oracle_answer(&g, &query);
        CHECK_STATUS(expected.status, c->status);
        CHECK(same_cost(&g, expected.cost, c->cost));
        verify_algorithms(s->searcher, s, &g, query);
        graph_destroy(&g);
        scene_destroy(s);
        world_destroy(&model.world);
    }
    return 0;
}
