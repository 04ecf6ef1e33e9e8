/* 2,000 units cross a 512 x 512 building while its doors open and shut. One field to the exit
 * serves them all, and is repaired each frame. */
#include <stdio.h>
#include <stdlib.h>
#include <tileway/tileway.h>
#include <time.h>

enum { SIDE = 512, ROOM = 32, DOOR_WIDTH = 2, SHUT_DOORS = 40, UNITS = 2000, MOST_FRAMES = 5000 };

typedef struct door {
    tw_tile first;
    bool upright;
} door;

typedef struct world {
    tw_map *map;
    tw_rules *rules;
    tw_searcher *searcher;
    tw_field *to_exit;
    tw_error error;
    uint32_t seed;
    door shut[SHUT_DOORS];
    tw_tile units[UNITS];
} world;

static void check(const world *w, tw_status status) {
    if (status < 0) {
        (void)fprintf(stderr, "%s\n", w->error.message);
        exit(1);
    }
}

static int32_t below(world *w, int32_t bound) {
    w->seed = w->seed * 1664525 + 1013904223;
    return (int32_t)(w->seed >> 8) % bound;
}

static bool is_doorway(int along) {
    return along % ROOM >= ROOM / 2 && along % ROOM < ROOM / 2 + DOOR_WIDTH;
}

static door any_door(world *w) {
    int32_t wall = ROOM * (1 + below(w, SIDE / ROOM - 1));
    int32_t along = ROOM * below(w, SIDE / ROOM) + ROOM / 2;
    return below(w, 2) ? (door){{wall, along}, true} : (door){{along, wall}, false};
}

static void set_door(world *w, door which, bool shut) {
    for (int i = 0; i < DOOR_WIDTH; i++) {
        tw_tile tile = {which.first.x + i * !which.upright, which.first.y + i * which.upright};
        check(w, tw_map_set(w->map, TW_LAYER_BLOCKED, tile, shut, &w->error));
    }
}

static void build(world *w) {
    static uint8_t walls[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            walls[y][x] =
                (x && x % ROOM == 0 && !is_doorway(y)) || (y && y % ROOM == 0 && !is_doorway(x));
    tw_map_options options = {
        .width = SIDE, .height = SIDE, .grid = TW_SQUARE8, .blocked = {walls, TW_U8}};
    check(w, tw_map_create(&options, &w->map, &w->error));
    check(w, tw_rules_create(w->map, NULL, &w->rules, &w->error));
    check(w, tw_searcher_create(w->map, NULL, &w->searcher, &w->error));
    for (int i = 0; i < SHUT_DOORS; i++)
        set_door(w, w->shut[i] = any_door(w), true);
    for (int i = 0; i < UNITS; i++)
        w->units[i] =
            (tw_tile){below(w, ROOM), ROOM * below(w, SIDE / ROOM) + 1 + below(w, ROOM - 1)};
}

/* Moves each unit one tile, and counts those at the exit. A unit that is shut in waits. */
static int move_units(world *w) {
    int arrived = 0;
    for (int i = 0; i < UNITS; i++) {
        tw_tile next[8];
        size_t choices;
        check(w, tw_field_next(w->to_exit, w->units[i], next, 8, &choices, &w->error));
        if (choices) /* all are equally good, so the crowd spreads out */
            w->units[i] = next[below(w, (int32_t)choices)];
        arrived += w->units[i].x == SIDE - 1 && w->units[i].y == SIDE / 2 + 1;
    }
    return arrived;
}

int main(void) {
    static world w;
    build(&w);
    tw_tile exit_tile = {SIDE - 1, SIDE / 2 + 1};
    tw_field_query query = {.sources = {&exit_tile, 1}};
    check(&w, tw_field_create(w.rules, &w.to_exit, &w.error));
    check(&w, tw_field_fill(w.to_exit, w.searcher, &query, &w.error));

    int frames = 0, arrived = 0;
    clock_t began = clock();
    for (; arrived < UNITS && frames < MOST_FRAMES; frames++) {
        door *oldest = &w.shut[frames % SHUT_DOORS];
        set_door(&w, *oldest, false);
        set_door(&w, *oldest = any_door(&w), true);
        check(&w, tw_field_repair(w.to_exit, w.searcher, &w.error));
        arrived = move_units(&w);
    }
    printf("%d of %d units arrived in %d frames, at %.3f ms a frame\n", arrived, UNITS, frames,
           1000.0 * (double)(clock() - began) / CLOCKS_PER_SEC / frames);

    tw_field_destroy(w.to_exit);
    tw_searcher_destroy(w.searcher);
    tw_rules_destroy(w.rules);
    tw_map_destroy(w.map);
    return 0;
}
