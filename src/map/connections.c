#include "map/connections.h"

#include "map/plane.h"

/* The cell's slot, or the empty one where it belongs. */
static tw_junction *slot_of(const tw_connections *connections, tw_cell cell) {
    uint32_t slot = (uint32_t)((cell * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
    for (;; slot++) {
        tw_junction *junction = &connections->junctions[slot & (connections->junction_slots - 1)];
        if (junction->cell == cell || junction->cell == TW_NO_CELL)
            return junction;
    }
}

const tw_junction *tw_junction_of(const tw_connections *connections, tw_cell cell) {
    if (!connections->junctions || !connections->hints[cell])
        return NULL;
    const tw_junction *junction = slot_of(connections, cell);
    return junction->cell == TW_NO_CELL ? NULL : junction;
}

static tw_junction *claim_junction(tw_connections *connections, tw_cell cell) {
    tw_junction *junction = slot_of(connections, cell);
    connections->junction_count += junction->cell == TW_NO_CELL;
    junction->cell = cell;
    return junction;
}

static int side_of(const tw_layout *layout, int direction) {
    return layout->directions == 8 ? direction / 2 : direction;
}

double tw_side_cost(const tw_connections *connections, const tw_layout *layout, tw_cell cell,
                    int direction) {
    const tw_junction *junction = tw_junction_of(connections, cell);
    return junction ? junction->extra[side_of(layout, direction)] : 0;
}

static bool grow_junctions(tw_connections *connections, const tw_allocator *allocator) {
    tw_connections grown = {.junction_slots = TW_MAX(2 * connections->junction_slots, 16)};
    grown.junctions = tw_alloc_zeroed(allocator, grown.junction_slots, sizeof(tw_junction));
    if (!grown.junctions)
        return false;
    for (uint32_t i = 0; i < connections->junction_slots; i++)
        if (connections->junctions[i].cell != TW_NO_CELL)
            *slot_of(&grown, connections->junctions[i].cell) = connections->junctions[i];
    tw_free(allocator, connections->junctions);
    connections->junctions = grown.junctions;
    connections->junction_slots = grown.junction_slots;
    return true;
}

bool tw_connections_reserve(tw_connections *connections, const tw_layout *layout,
                            const tw_allocator *allocator) {
    if (!connections->hints)
        connections->hints = tw_alloc_zeroed(allocator, layout->cells, 1);
    if (!connections->hints || !TW_RESERVE(allocator, &connections->links, 3))
        return false;
    if (connections->links.count == 0)
        connections->links.items[connections->links.count++] = (tw_link){.cost = INFINITY};
    return connections->junction_count + 2 <= connections->junction_slots / 4 * 3 ||
           grow_junctions(connections, allocator);
}

/* `change` is 1, or -1 as an unsigned number. */
static void count_side(tw_connections *connections, double extra, double reverse, size_t change) {
    bool wall = extra == INFINITY;
    connections->wall_count += wall ? change : 0;
    connections->ledge_count += wall != (reverse == INFINITY) ? change : 0;
    connections->toll_count += !wall && extra > 0 ? change : 0;
    connections->awkward_count += !wall && !tw_is_small(extra) ? change : 0;
}

bool tw_connections_set_side(tw_connections *connections, const tw_layout *layout, tw_cell cell,
                             int direction, double extra) {
    double old = tw_side_cost(connections, layout, cell, direction);
    if (old == extra)
        return false;
    tw_point point = tw_point_of(layout, cell);
    tw_cell across = tw_cell_at(layout, tw_point_plus(point, layout->delta[direction]));
    double reverse =
        tw_side_cost(connections, layout, across, tw_opposite(direction, layout->directions));
    count_side(connections, old, reverse, SIZE_MAX);
    count_side(connections, extra, reverse, 1);
    claim_junction(connections, cell)->extra[side_of(layout, direction)] = extra;

    /* Diagonals that pass the side begin and end within a step of the cell. */
    connections->hints[cell] |= TW_NEAR_EDGE;
    for (int d = 0; d < layout->directions; d++)
        connections->hints[tw_cell_at(layout, tw_point_plus(point, layout->delta[d]))] |=
            TW_NEAR_EDGE;
    connections->hints[TW_NO_CELL] = 0;
    return true;
}

/* The place in the list of `owner` that holds, or should hold, the link to `end`. */
static uint32_t *find_link(tw_connections *connections, tw_cell owner, tw_cell end, int way) {
    connections->hints[owner] |= TW_HAS_LINK;
    uint32_t *place = &claim_junction(connections, owner)->first_link[way];
    while (*place && connections->links.items[*place].end[way] < end)
        place = &connections->links.items[*place].next[way];
    return place;
}

bool tw_connections_set_link(tw_connections *connections, tw_cell from, tw_cell to, double cost) {
    tw_link *links = connections->links.items;
    uint32_t *out = find_link(connections, from, to, 0), *in = find_link(connections, to, from, 1);
    uint32_t index = links[*out].end[0] == to ? *out : 0;
    if (links[index].cost == cost)
        return false;
    if (index) {
        connections->awkward_count -= !tw_is_small(links[index].cost);
    } else {
        index = connections->free_link;
        if (index)
            connections->free_link = links[index].next[0];
        else
            index = (uint32_t)connections->links.count++;
        links[index] = (tw_link){.end = {to, from}, .next = {*out, *in}};
        *out = *in = index;
        connections->link_count++;
    }
    links[index].cost = cost;
    if (cost == INFINITY) {
        *out = links[index].next[0];
        *in = links[index].next[1];
        links[index].next[0] = connections->free_link;
        connections->free_link = index;
        connections->link_count--;
    } else {
        connections->awkward_count += !tw_is_small(cost);
    }
    return true;
}

void tw_connections_destroy(tw_connections *connections, const tw_allocator *allocator) {
    tw_free(allocator, connections->hints);
    tw_free(allocator, connections->junctions);
    tw_free(allocator, connections->links.items);
}
