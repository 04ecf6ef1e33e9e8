/* A* on hex-odd-r as a textbook has it, with a binary heap and hashed open and closed sets that are
 * made anew for each query. It is the unoptimised row of the second paper's table. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct node {
    tw_tile tile;
    int cost;
    bool closed;
    struct node *parent, *next_in_bucket;
} node;

typedef struct waiting {
    int priority;
    node *node;
} waiting;

typedef struct search {
    node **buckets;
    size_t bucket_count, node_count;
    waiting *heap;
    size_t heap_count, heap_room;
} search;

static node **bucket_of(const search *s, tw_tile tile) {
    return &s->buckets[((uint32_t)tile.x * 73856093U ^ (uint32_t)tile.y * 19349663U) %
                       s->bucket_count];
}

static void insert(search *s, node *added) {
    node **bucket = bucket_of(s, added->tile);
    added->next_in_bucket = *bucket;
    *bucket = added;
}

static void rehash(search *s) {
    search old = *s;
    s->bucket_count = 2 * old.bucket_count + 1;
    s->buckets = bench_allocate(s->bucket_count, sizeof(node *));
    for (size_t i = 0; i < old.bucket_count; i++)
        for (node *moved = old.buckets[i], *next; moved; moved = next) {
            next = moved->next_in_bucket;
            insert(s, moved);
        }
    free(old.buckets);
}

static node *node_at(search *s, tw_tile tile) {
    for (node *found = *bucket_of(s, tile); found; found = found->next_in_bucket)
        if (found->tile.x == tile.x && found->tile.y == tile.y)
            return found;
    if (++s->node_count > s->bucket_count)
        rehash(s);
    node *added = bench_allocate(1, sizeof *added);
    *added = (node){.tile = tile, .cost = INT32_MAX};
    insert(s, added);
    return added;
}

static void push(search *s, waiting entry) {
    if (s->heap_count == s->heap_room) {
        s->heap_room = 2 * s->heap_room + 16;
        waiting *grown = realloc(s->heap, s->heap_room * sizeof *grown);
        if (!grown)
            abort();
        s->heap = grown;
    }
    size_t hole = s->heap_count++;
    for (; hole > 0 && entry.priority < s->heap[(hole - 1) / 2].priority; hole = (hole - 1) / 2)
        s->heap[hole] = s->heap[(hole - 1) / 2];
    s->heap[hole] = entry;
}

static node *pop(search *s) {
    node *top = s->heap[0].node;
    waiting last = s->heap[--s->heap_count];
    size_t hole = 0;
    for (size_t child = 1; child < s->heap_count; hole = child, child = 2 * child + 1) {
        if (child + 1 < s->heap_count && s->heap[child + 1].priority < s->heap[child].priority)
            child++;
        if (last.priority <= s->heap[child].priority)
            break;
        s->heap[hole] = s->heap[child];
    }
    s->heap[hole] = last;
    return top;
}

static int distance(tw_tile a, tw_tile b) {
    int q = (b.x - b.y / 2) - (a.x - a.y / 2), r = b.y - a.y;
    return (abs(q) + abs(r) + abs(q + r)) / 2;
}

static void expand(search *s, const tw_map_info *map, const double *walls, node *from,
                   tw_tile goal) {
    static const tw_tile steps[2][6] = {{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}},
                                        {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {0, -1}, {1, -1}}};
    for (int d = 0; d < 6; d++) {
        tw_tile step = steps[from->tile.y % 2][d];
        tw_tile tile = {from->tile.x + step.x, from->tile.y + step.y};
        if (tile.x < 0 || tile.y < 0 || tile.x >= map->width || tile.y >= map->height ||
            walls[tile.y * map->width + tile.x] != 0)
            continue;
        node *next = node_at(s, tile);
        if (!next->closed && from->cost + 1 < next->cost) {
            next->cost = from->cost + 1;
            next->parent = from;
            push(s, (waiting){next->cost + distance(tile, goal), next});
        }
    }
}

static double find_path(const tw_map_info *map, const double *walls, tw_tile start, tw_tile goal,
                        tw_tile *path) {
    search s = {.bucket_count = 0};
    rehash(&s);
    node *current = node_at(&s, start);
    current->cost = 0;
    push(&s, (waiting){0, current});
    double cost = INFINITY;
    while (s.heap_count && cost == INFINITY) {
        current = pop(&s);
        if (distance(current->tile, goal) == 0)
            cost = current->cost;
        else if (!current->closed)
            expand(&s, map, walls, current, goal);
        current->closed = true;
    }
    for (; cost < INFINITY && current; current = current->parent)
        path[current->cost] = current->tile;
    for (size_t i = 0; i < s.bucket_count; i++)
        for (node *dropped = s.buckets[i], *next; dropped; dropped = next) {
            next = dropped->next_in_bucket;
            free(dropped);
        }
    free(s.buckets);
    free(s.heap);
    return cost;
}

int main(int argument_count, char **arguments) {
    bench b;
    bench_open(&b, argument_count, arguments);
    tw_map_info map = tw_map_describe(b.map);
    size_t tiles = (size_t)map.width * (size_t)map.height;
    double *walls = bench_allocate(tiles, sizeof *walls);
    double *costs = bench_allocate(b.list.count, sizeof *costs);
    tw_tile *path = bench_allocate(tiles, sizeof *path);
    bench_check(&b, tw_map_read(b.map, TW_LAYER_BLOCKED, (tw_tile){0, 0}, tiles, walls, &b.error));
    double began = bench_now_us();
    for (size_t i = 0; i < b.list.count; i++)
        costs[i] = find_path(&map, walls, b.list.queries[i].start, b.list.queries[i].goal, path);
    printf("{\"mean_us\":%f,", (bench_now_us() - began) / (double)b.list.count);
    bench_print_numbers("costs", costs, b.list.count);
    printf("}\n");
    free(walls);
    free(costs);
    free(path);
    bench_close(&b);
    return 0;
}
