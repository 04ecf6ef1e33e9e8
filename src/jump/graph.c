#include "jump/graph.h"

#include "base/error.h"

/* What a graph may take for each tile, and on top of that for any map. */
enum { TILES_A_NODE = 4, TILES_AN_EDGE = 2, WORK_A_TILE = 2, SPARE_NODES = 1 << 10 };
enum { TILES_A_LIVE_NODE = 6, SPARE_EDGES = 1 << 13, SPARE_WORK = 1 << 15 };
/* A node and an edge take about as long to make as so many loads of bits. */
enum { NODE_WORK = 14, EDGE_WORK = 2 };

/* Of the tiles from `position` on in the first bitmap, those where a path may land in `direction`.
 */
static uint64_t landing_bits(const tw_scan *scan, int64_t position, int direction) {
    const tw_line_layout *line = &scan->lines->along[0];
    const tw_turn *turn = scan->turns->forced[direction];
    if (!turn->moves)
        return 0;
    uint64_t forced = 0;
    for (int side = 0; side < 2; side++)
        forced |= ~tw_bits_at(scan->bits, position + tw_line_offset(line, turn[side].wall)) &
                  tw_bits_at(scan->bits, position + tw_line_offset(line, turn[side].gap));
    int64_t step = tw_line_offset(line, scan->rules->map->layout.delta[direction]);
    return forced & tw_bits_at(scan->bits, position - step);
}

/* Counts the nodes on up to TW_LINE_BITS tiles of a row, and stores them if there is an array. */
static void add_nodes(tw_jump_graph *graph, const tw_scan *scan, tw_point first, int32_t tiles) {
    int directions = scan->rules->map->layout.directions;
    int64_t position = tw_line_position(&scan->lines->along[0], first);
    uint64_t open = tw_bits_at(scan->bits, position) & ((UINT64_C(1) << tiles) - 1);
    uint64_t landings[8], any = 0;
    for (int direction = 0; direction < directions; direction++)
        any |= landings[direction] = open & landing_bits(scan, position, direction);
    if (!graph->nodes) {
        for (int direction = 0; any && direction < directions; direction++)
            graph->node_count += tw_count_bits(landings[direction]);
        return;
    }
    for (; any; any &= any - 1) {
        int along = tw_lowest_bit(any);
        unsigned arrivals = 0;
        for (int direction = 0; direction < directions; direction++)
            arrivals |= (unsigned)(landings[direction] >> along & 1) << direction;
        for (uint8_t elders = 0; arrivals; arrivals &= arrivals - 1, elders++)
            graph->nodes[graph->node_count++] = (tw_jump_node){.q = (int16_t)(first.q + along),
                                                               .row = (int16_t)first.row,
                                                               .direction = tw_lowest_bit(arrivals),
                                                               .elders = elders};
    }
}

/* Gives up once there are more than `most`. */
static void find_nodes(tw_jump_graph *graph, const tw_scan *scan, uint32_t most) {
    const tw_layout *layout = &scan->rules->map->layout;
    graph->node_count = 0;
    for (int32_t row = 0; row < layout->rows && graph->node_count <= most; row++)
        for (int32_t column = 0; column < layout->columns; column += TW_LINE_BITS)
            add_nodes(graph, scan, (tw_point){column - tw_row_skew(layout, row), row},
                      TW_MIN(layout->columns - column, TW_LINE_BITS));
}

static void index_nodes(tw_jump_graph *graph, const tw_layout *layout) {
    for (uint32_t i = graph->node_count; i--;) {
        uint64_t key = tw_key_of(graph, layout, tw_landing_of(&graph->nodes[i]));
        tw_key_span *span = &graph->spans[key / 64];
        span->first_node = i;
        span->present[key / 32 % 2] |= UINT32_C(1) << key % 32;
    }
}

static int coarse_shift(int32_t greatest) {
    return greatest < 256 ? 0 : tw_highest_bit((uint64_t)greatest) - 7;
}

/* Marks each node that it scans as a dead end, for find_dead_ends to disprove. */
static tw_status find_edges(tw_jump_graph *graph, tw_scan *scan, uint32_t edge_room) {
    const tw_layout *layout = &scan->rules->map->layout;
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < graph->node_count && scan->work <= scan->allowance; i++) {
        tw_jump_node *node = &graph->nodes[i];
        tw_landing landing = tw_landing_of(node);
        tw_status status = tw_survey(scan, landing.point, tw_moves_after(scan, landing));
        size_t count = scan->landings->count;
        TW_TRY(status);
        if (status == TW_LIMIT || count > TW_MIN(edge_room - edge_count, UINT16_MAX))
            break;
        node->box = tw_box_round(graph, scan->least, scan->most);
        node->first_edge = edge_count;
        node->edge_count = (uint16_t)count;
        node->dead_end = true;
        for (size_t k = 0; k < count; k++)
            graph->edges[edge_count++] = tw_node_at(graph, layout, scan->landings->items[k]);
        scan->work += NODE_WORK + EDGE_WORK * count;
    }
    return TW_OK;
}

typedef struct visit {
    uint32_t node, next_edge;
} visit;

/* A proven dead end has no edges left. */
static bool is_undecided(const tw_jump_node *node) {
    return node->dead_end && node->edge_count;
}

/* Takes out the edges to dead ends, whose boxes the node takes in. */
static void absorb_dead_ends(tw_jump_graph *graph, tw_jump_node *node) {
    uint32_t *edges = &graph->edges[node->first_edge];
    uint16_t kept = 0;
    for (uint32_t k = 0; k < node->edge_count; k++) {
        const tw_jump_node *next = &graph->nodes[edges[k]];
        uint8_t ignored = next->dead_end ? 0 : UINT8_MAX;
        for (int i = 0; i < 4; i++)
            node->box.bound[i] = TW_MIN(node->box.bound[i], next->box.bound[i] | ignored);
        edges[kept] = edges[k];
        kept += !next->dead_end;
    }
    node->edge_count = kept;
}

static bool leads_to_live_node(const tw_jump_graph *graph, const tw_jump_node *node) {
    for (uint32_t k = 0; k < node->edge_count; k++)
        if (!graph->nodes[graph->edges[node->first_edge + k]].dead_end)
            return true;
    return false;
}

/* Depth first. A node counts as live while it is on the stack, and as a dead end once all its edges
 * have led to dead ends. Meeting a live node, as a loop does, leaves the whole stack live; so does
 * running out of room, which is always safe. */
static void decide(tw_jump_graph *graph, uint32_t root, visit *stack, uint32_t room) {
    uint32_t depth = 0;
    stack[depth++] = (visit){root, 0};
    graph->nodes[root].dead_end = false;
    while (depth) {
        visit *top = &stack[depth - 1];
        tw_jump_node *node = &graph->nodes[top->node];
        if (top->next_edge == node->edge_count) {
            absorb_dead_ends(graph, node);
            node->dead_end = true;
            depth--;
            continue;
        }
        /* Looking at every edge first keeps the walk from straying across the map. */
        if (!top->next_edge && leads_to_live_node(graph, node))
            return;
        uint32_t target = graph->edges[node->first_edge + top->next_edge++];
        tw_jump_node *next = &graph->nodes[target];
        if (!next->dead_end || depth == room)
            return;
        if (is_undecided(next)) {
            stack[depth++] = (visit){target, 0};
            next->dead_end = false;
        }
    }
}

static tw_status find_dead_ends(tw_jump_graph *graph, const tw_allocator *allocator) {
    uint32_t room = graph->node_count / 8 + 256;
    visit *stack = tw_alloc(allocator, room, sizeof *stack);
    if (!stack)
        return TW_ERROR_MEMORY;
    for (uint32_t i = 0; i < graph->node_count; i++)
        if (is_undecided(&graph->nodes[i]))
            decide(graph, i, stack, room);
    tw_free(allocator, stack);
    return TW_OK;
}

/* Keeps the edges between live nodes, in a block of their own size, and counts those nodes. */
static tw_status pack_edges(tw_jump_graph *graph, const tw_allocator *allocator) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        absorb_dead_ends(graph, &graph->nodes[i]);
        count += graph->nodes[i].edge_count;
        graph->live_count += !graph->nodes[i].dead_end;
    }
    uint32_t *packed = tw_alloc(allocator, count, sizeof *packed);
    if (!packed)
        return TW_ERROR_MEMORY;
    for (uint32_t i = graph->node_count; i--;) {
        tw_jump_node *node = &graph->nodes[i];
        for (uint32_t k = node->edge_count; k--;)
            packed[--count] = graph->edges[node->first_edge + k];
        node->first_edge = count;
    }
    tw_free(allocator, graph->edges);
    graph->edges = packed;
    return TW_OK;
}

static tw_status fill(tw_jump_graph *graph, tw_scan *scan, uint32_t edge_room) {
    const tw_layout *layout = &scan->rules->map->layout;
    const tw_allocator *allocator = &scan->rules->map->allocator;
    graph->nodes = tw_alloc(allocator, graph->node_count, sizeof(tw_jump_node));
    graph->edges = tw_alloc(allocator, edge_room, sizeof(uint32_t));
    graph->spans =
        tw_alloc_zeroed(allocator, layout->cells / 8 >> graph->key_shift, sizeof(tw_key_span));
    if (!graph->nodes || !graph->edges || !graph->spans)
        return TW_ERROR_MEMORY;
    find_nodes(graph, scan, UINT32_MAX);
    index_nodes(graph, layout);
    TW_TRY(find_edges(graph, scan, edge_room));
    TW_TRY(find_dead_ends(graph, allocator));
    return pack_edges(graph, allocator);
}

tw_status tw_jump_graph_build(tw_jump_graph *graph, tw_scan *scan) {
    const tw_layout *layout = &scan->rules->map->layout;
    int32_t skew = tw_row_skew(layout, layout->rows - 1);
    *graph = (tw_jump_graph){.key_shift = !scan->turns->sweeps_turn,
                             .least_q = -skew,
                             .q_shift = coarse_shift(layout->columns - 1 + skew),
                             .row_shift = coarse_shift(layout->rows - 1)};
    if (layout->columns > INT16_MAX || layout->rows > INT16_MAX)
        return TW_OK;
    uint32_t tiles = (uint32_t)layout->columns * (uint32_t)layout->rows;
    /* A node's label is one of the searcher's, which has one for each cell. */
    uint32_t most = TW_MIN(tiles / TILES_A_NODE + SPARE_NODES, layout->cells);
    find_nodes(graph, scan, most);
    if (graph->node_count > most)
        return TW_OK;

    scan->work = 0;
    /* Work is faster on a map that fits the cache, so that gets twice as much. */
    scan->allowance =
        ((uint64_t)tiles + TW_MIN(tiles, UINT32_C(1) << 22)) * WORK_A_TILE + SPARE_WORK;
    tw_status status = fill(graph, scan, tiles / TILES_AN_EDGE + SPARE_EDGES);
    /* A search may queue every live node, and needs room for that beside the graph. */
    if (status != TW_OK || graph->live_count > tiles / TILES_A_LIVE_NODE + SPARE_NODES)
        tw_jump_graph_destroy(graph, &scan->rules->map->allocator);
    return status;
}

void tw_jump_graph_destroy(tw_jump_graph *graph, const tw_allocator *allocator) {
    tw_free(allocator, graph->nodes);
    tw_free(allocator, graph->edges);
    tw_free(allocator, graph->spans);
    *graph = (tw_jump_graph){0};
}
