/* Cost matrices: one climb for each start and each goal, and a short scan for each pair. */
#include "base/error.h"
#include "prepared/climb.h"
#include "prepared/prepared.h"

/* Goals are taken this many at a time, to bound memory; starts, to report progress. */
enum { GOALS_AT_ONCE = 2048, STARTS_PER_JOB = 16 };

typedef struct target {
    tw_point point;
    bool open;
    size_t end; /* of its entries, which follow those of the goal before */
} target;

typedef struct hub {
    double cost;
    uint32_t node;
} hub;

typedef struct worker {
    tw_climber climber;
    tw_status status;
} worker;

typedef struct matrix {
    tw_searcher *searcher;
    const tw_prepared *index;
    tw_tiles starts;
    size_t row_length;
    double *costs; /* of the first goal at hand */
    target *targets;
    size_t target_count;
    TW_LIST(hub) entries; /* nodes that lead down to each goal, and at what cost */
    uint32_t gates[TW_MAX_TABLE], gate_count; /* the top nodes among them */
    size_t first_start, end_start;
    worker *workers;
    int jobs;
} matrix;

static tw_status climb_goals(matrix *m, const tw_tile *goals) {
    const tw_prepared *index = m->index;
    const tw_layout *layout = &m->searcher->map->layout;
    tw_climber *climber = &m->workers[0].climber;
    bool listed[TW_MAX_TABLE] = {false};
    m->entries.count = m->gate_count = 0;
    for (size_t i = 0; i < m->target_count; i++) {
        tw_cell cell = tw_cell_of(layout, goals[i]);
        bool open = tw_is_open(index->rules, cell);
        if (open) {
            tw_climb_from(climber, index, cell, 1);
            if (!TW_RESERVE(m->searcher->allocator, &m->entries, climber->reached_count))
                return TW_ERROR_MEMORY;
            for (uint32_t j = 0; j < climber->reached_count; j++) {
                uint32_t node = climber->reached[j];
                m->entries.items[m->entries.count++] = (hub){tw_node_cost(climber, node), node};
            }
            for (const tw_gate *gate = climber->gates; gate < climber->gates + climber->gate_count;
                 gate++) {
                if (!listed[gate->place.column])
                    m->gates[m->gate_count++] = gate->node;
                listed[gate->place.column] = true;
            }
        }
        m->targets[i] = (target){tw_point_of_tile(layout, goals[i]), open, m->entries.count};
    }
    return TW_OK;
}

/* Gives the goals' gates their true cost from the start. */
static void label_gates(const matrix *m, tw_climber *climber) {
    for (uint32_t i = 0; i < m->gate_count; i++) {
        uint32_t node = m->gates[i];
        tw_place far = tw_place_of(m->index, node, 1);
        double least = INFINITY;
        for (uint32_t j = 0; j < climber->gate_count; j++) {
            tw_gate in = climber->gates[j];
            double cost = in.cost + tw_table_cost(m->index, in.place, far, m->index->wide);
            least = TW_MIN(cost, least);
        }
        if (!climber->labels[node].merit)
            climber->reached[climber->reached_count++] = node;
        climber->labels[node].merit = ~tw_bits_of(least);
    }
}

static tw_status fill_row(const matrix *m, tw_climber *climber, tw_tile start, double *row) {
    const tw_prepared *index = m->index;
    const tw_layout *layout = &m->searcher->map->layout;
    tw_point from = tw_point_of_tile(layout, start);
    tw_cell cell = tw_cell_of_point(layout, from);
    bool open = tw_is_open(index->rules, cell);
    if (open) {
        tw_climb_from(climber, index, cell, 0);
        tw_thin_gates(climber, index, 0);
        label_gates(m, climber);
        if (index->flags & TW_INDEX_NO_TABLE)
            TW_TRY(tw_search_top(climber, index, NULL, TW_NO_CELL, NULL, NULL));
    }
    for (size_t i = 0, entry = 0; i < m->target_count; entry = m->targets[i++].end) {
        double least = INFINITY;
        if (open && m->targets[i].open) {
            tw_bend bend = tw_bend_of(layout, tw_point_minus(m->targets[i].point, from));
            least = tw_bend_cost(&index->ground, cell, bend);
            for (; entry < m->targets[i].end; entry++) {
                hub down = m->entries.items[entry];
                double cost = tw_node_cost(climber, down.node) + down.cost;
                least = TW_MIN(cost, least);
            }
        }
        row[i] = tw_true_cost(&index->ground, least, cell,
                              tw_cell_of_point(layout, m->targets[i].point));
    }
    return TW_OK;
}

static void fill_rows(void *argument, int job) {
    const matrix *m = argument;
    worker *w = &m->workers[job];
    for (size_t i = m->first_start + (size_t)job; w->status == TW_OK && i < m->end_start;
         i += (size_t)m->jobs)
        w->status = fill_row(m, &w->climber, m->starts.tiles[i], m->costs + i * m->row_length);
}

static tw_status fill(matrix *m, tw_tiles goals, double *costs) {
    for (int job = 0; job < m->jobs; job++)
        TW_TRY(tw_climber_reserve(&m->workers[job].climber, m->index));
    for (size_t first = 0; first < goals.count; first += GOALS_AT_ONCE) {
        m->target_count = TW_MIN(goals.count - first, GOALS_AT_ONCE);
        m->costs = costs + first;
        TW_TRY(climb_goals(m, goals.tiles + first));
        for (m->end_start = 0; m->end_start < m->starts.count;) {
            m->first_start = m->end_start;
            m->end_start = TW_MIN(m->end_start + (size_t)m->jobs * STARTS_PER_JOB, m->starts.count);
            TW_TRY(tw_team_run(&m->searcher->team, fill_rows, m, m->jobs));
            for (int job = 0; job < m->jobs; job++)
                TW_TRY(m->workers[job].status);
            double rows_done = (double)m->end_start / (double)m->starts.count;
            double goals_done = (double)first + rows_done * (double)m->target_count;
            TW_TRY(tw_report_progress(m->searcher, goals_done / (double)goals.count));
        }
    }
    return TW_OK;
}

tw_status tw_prepared_matrix(tw_searcher *searcher, const tw_prepared *prepared, tw_tiles starts,
                             tw_tiles goals, double *costs) {
    const tw_allocator *allocator = searcher->allocator;
    matrix m = {.searcher = searcher,
                .index = prepared,
                .starts = starts,
                .row_length = goals.count,
                .jobs = tw_team_width(&searcher->team)};
    m.targets = tw_alloc(allocator, GOALS_AT_ONCE, sizeof *m.targets);
    m.workers = tw_alloc_zeroed(allocator, (size_t)m.jobs, sizeof *m.workers);
    tw_status status = m.targets && m.workers ? fill(&m, goals, costs) : TW_ERROR_MEMORY;
    for (int job = 0; m.workers && job < m.jobs; job++)
        tw_climber_destroy(&m.workers[job].climber, allocator);
    tw_free(allocator, m.workers);
    tw_free(allocator, m.targets);
    tw_free(allocator, m.entries.items);
    return status;
}
