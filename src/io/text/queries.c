/* Lists of tiles: Moving AI scenarios, tables of queries, and paths. */
#include "scan.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 4, SCENARIO_NUMBERS = 7, HEADING_LINES = 8 };

/* ---- Tables of coordinates ---- */

typedef struct coordinate_table {
    const char *const *names; /* of the columns wanted */
    size_t count;
    const char *shape; /* those names, for messages */
    char separator;
    bool named; /* a header placed the columns, so there may be others */
    size_t column[MOST_COLUMNS];
} coordinate_table;

static bool is_row(const coordinate_table *table, tw_span line) {
    tw_cells cells = tw_cells_of(line, tw_find_separator(line));
    size_t numbers = 0;
    size_t others = 0;
    double value = 0;
    for (tw_span cell; tw_next_cell(&cells, &cell);) {
        bool number = tw_parse_number(cell.start, tw_span_size(cell), &value);
        numbers += number;
        others += !number && cell.start < cell.end;
    }
    /* "Level 2 queries" is a title, but "1,2,x,4" is a row with a slip. */
    if (cells.separator == ' ') {
        return numbers >= others;
    }
    return numbers > 1 || (numbers == 1 && (!others || numbers + others >= table->count));
}

static bool mentions(tw_span cell, const char *word) {
    for (size_t size = strlen(word); tw_span_size(cell) >= size; cell.start++) {
        if (tw_span_is((tw_span){cell.start, cell.start + size}, word)) {
            return true;
        }
    }
    return false;
}

/* Places the columns, if the line names them all. */
static coordinate_table find_columns(coordinate_table table, tw_span line, char separator) {
    coordinate_table placed = table;
    unsigned found = 0;
    tw_cells cells = tw_cells_of(line, separator);
    tw_span cell;
    for (size_t at = 0; tw_next_cell(&cells, &cell); at++) {
        for (size_t i = 0; i < table.count; i++) {
            if (tw_span_is(cell, table.names[i])) {
                placed.column[i] = at;
                found |= 1U << i;
            }
        }
    }
    placed.named = found + 1 == 1U << table.count;
    return placed.named ? placed : table;
}

static tw_status read_header(coordinate_table *table, const tw_lines *header, tw_error *error) {
    *table = find_columns(*table, header->line, table->separator);
    tw_cells cells = tw_cells_of(header->line, table->separator);
    tw_span leading[2];
    if (table->named || !tw_next_cell(&cells, &leading[0]) || !tw_next_cell(&cells, &leading[1])) {
        return TW_OK;
    }
    bool y_first = (mentions(leading[0], "y") && !mentions(leading[0], "x")) ||
                   mentions(leading[0], "row") || tw_span_is(leading[0], "r0");
    if (y_first && (mentions(leading[1], "x") || mentions(leading[1], "c"))) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "line %zu: the header puts rows before columns; name the columns %s, in "
                       "any order",
                       header->number, table->shape);
    }
    return TW_OK;
}

/* Leaves `lines` before the first row of numbers. */
static tw_status skip_heading(coordinate_table *table, tw_lines *lines, tw_error *error) {
    tw_lines next = *lines;
    bool has_header = false;
    for (int i = 0; tw_next_line(&next) && i < HEADING_LINES && !is_row(table, next.line); i++) {
        if (has_header && find_columns(*table, lines->line, tw_find_separator(lines->line)).named) {
            break;
        }
        *lines = next;
        has_header = true;
    }
    table->separator = tw_find_separator(next.line);
    for (size_t i = 0; i < table->count; i++) {
        table->column[i] = i;
    }
    tw_lines rest = *lines;
    if (has_header && !tw_next_line(&rest) &&
        tw_count_cells(lines->line, table->separator) < table->count) {
        return tw_fail(error, TW_ERROR_FORMAT, "line %zu: expected %s, found '%s'", lines->number,
                       table->shape, tw_excerpt_of(tw_trim(lines->line)).text);
    }
    return has_header ? read_header(table, lines, error) : TW_OK;
}

static tw_status read_coordinates(const coordinate_table *table, const tw_lines *lines,
                                  int32_t *values, tw_error *error) {
    tw_cells cells = tw_cells_of(lines->line, table->separator);
    size_t read = 0;
    bool valid = true;
    tw_span cell;
    for (size_t at = 0; valid && tw_next_cell(&cells, &cell); at++) {
        valid = table->named || at < table->count || cell.start == cell.end;
        for (size_t i = 0; i < table->count; i++) {
            read += table->column[i] == at && tw_span_whole(cell, &values[i]);
        }
    }
    if (!valid || read < table->count) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "line %zu: expected the whole numbers %s, found '%s'", lines->number,
                       table->shape, tw_excerpt_of(tw_trim(lines->line)).text);
    }
    return TW_OK;
}

/* ---- Scenarios ---- */

/* Leaves `lines` after the version, which may follow a title. */
static bool skip_version(tw_lines *lines) {
    tw_lines next = *lines;
    for (int i = 0; i < HEADING_LINES && tw_next_line(&next); i++) {
        tw_cells cells = tw_cells_of(next.line, ' ');
        tw_span word;
        double version = 0;
        if (tw_next_cell(&cells, &word) && tw_span_is(word, "version") &&
            tw_scan_number(tw_trim(cells.rest), '.', &version)) {
            *lines = next;
            return true;
        }
    }
    return false;
}

/* Half a unit of the last digit printed. */
static double rounding_of(tw_span number) {
    double half = 0.5;
    const char *at = memchr(number.start, '.', tw_span_size(number));
    for (at = at ? at + 1 : number.end; at < number.end && tw_is_digit(*at); at++) {
        half /= 10;
    }
    return half;
}

/* The numbers are taken from the end, since the map's name may hold spaces. */
static tw_status read_scenario_line(const tw_lines *lines, tw_query_list *list,
                                    tw_listed_query *query, tw_error *error) {
    tw_span rest = tw_trim(lines->line);
    int32_t whole[SCENARIO_NUMBERS - 1] = {0};
    bool valid = true;
    for (int i = SCENARIO_NUMBERS - 1; valid && i >= 0; i--) {
        tw_span cell = {rest.end, rest.end};
        while (cell.start > rest.start && !tw_is_blank(cell.start[-1])) {
            cell.start--;
        }
        rest = tw_trim((tw_span){rest.start, cell.start});
        cell = tw_unquote(cell);
        if (i < SCENARIO_NUMBERS - 1) {
            valid = tw_span_whole(cell, &whole[i]);
        } else {
            valid = tw_parse_number(cell.start, tw_span_size(cell), &query->length);
            query->tolerance = rounding_of(cell) + fabs(query->length) * 1e-5;
        }
    }
    if (!valid || rest.start == rest.end || isnan(query->length)) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "line %zu: expected bucket, map, width, height, x0, y0, x1, y1 and length "
                       "between tabs or spaces, found '%s'",
                       lines->number, tw_excerpt_of(tw_trim(lines->line)).text);
    }
    if (list->count > 0 && (whole[0] != list->map_width || whole[1] != list->map_height)) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "line %zu is for a map of %d x %d, but those before it are for %d x %d",
                       lines->number, whole[0], whole[1], list->map_width, list->map_height);
    }
    list->map_width = whole[0];
    list->map_height = whole[1];
    query->start = (tw_tile){whole[2], whole[3]};
    query->goal = (tw_tile){whole[4], whole[5]};
    return TW_OK;
}

/* ---- Queries ---- */

static tw_status read_queries(tw_lines lines, tw_query_list *list, tw_error *error) {
    static const char *const names[] = {"x0", "y0", "x1", "y1"};
    coordinate_table table = {.names = names, .count = 4, .shape = "x0,y0,x1,y1"};
    tw_lines first = lines;
    if (!tw_next_line(&first)) {
        return tw_fail(error, TW_ERROR_FORMAT, "the file is empty");
    }
    list->scenario = skip_version(&lines);
    tw_status status = list->scenario ? TW_OK : skip_heading(&table, &lines, error);
    for (size_t capacity = 0; status == TW_OK && tw_next_line(&lines);) {
        tw_listed_query query = {.length = NAN, .line = lines.number};
        if (list->scenario) {
            status = read_scenario_line(&lines, list, &query, error);
        } else {
            int32_t values[MOST_COLUMNS] = {0};
            status = read_coordinates(&table, &lines, values, error);
            query.start = (tw_tile){values[0], values[1]};
            query.goal = (tw_tile){values[2], values[3]};
        }
        if (status == TW_OK && list->count == capacity &&
            !tw_grow(&list->allocator, &list->queries, &capacity, list->count, list->count + 1,
                     sizeof query)) {
            status = tw_fail(error, TW_ERROR_MEMORY, "out of memory at line %zu", lines.number);
        }
        if (status == TW_OK) {
            list->queries[list->count++] = query;
        }
    }
    return status;
}

tw_status tw_parse_queries(const char *text, size_t size, const tw_allocator *allocator,
                           tw_query_list *list, tw_error *error) {
    *list = (tw_query_list){.allocator = allocator ? *allocator : (tw_allocator){0}};
    tw_lines lines;
    char *copy = NULL;
    tw_status status = tw_lines_open(text, size, &list->allocator, &lines, &copy, error);
    if (status == TW_OK) {
        status = read_queries(lines, list, error);
    }
    tw_free(&list->allocator, copy);
    if (status != TW_OK) {
        tw_query_list_release(list);
    }
    return status;
}

void tw_query_list_release(tw_query_list *list) {
    tw_free(&list->allocator, list->queries);
    *list = (tw_query_list){0};
}

/* ---- Paths ---- */

typedef struct tile_sink {
    tw_tile *tiles;
    size_t capacity, count;
} tile_sink;

static void add_tile(tile_sink *sink, const int32_t *values) {
    if (sink->count < sink->capacity) {
        sink->tiles[sink->count] = (tw_tile){values[0], values[1]};
    }
    sink->count++;
}

static tw_status read_path_table(tw_lines lines, tile_sink *sink, tw_error *error) {
    static const char *const names[] = {"x", "y"};
    coordinate_table table = {.names = names, .count = 2, .shape = "x,y"};
    tw_status status = skip_heading(&table, &lines, error);
    while (status == TW_OK && tw_next_line(&lines)) {
        int32_t values[MOST_COLUMNS] = {0};
        status = read_coordinates(&table, &lines, values, error);
        add_tile(sink, values);
    }
    return status;
}

/* Skips white space, and then `expected` if it is there. */
static bool take(tw_span *text, char expected) {
    while (text->start < text->end && (tw_is_blank(*text->start) || *text->start == '\n')) {
        text->start++;
    }
    bool found = text->start < text->end && *text->start == expected;
    text->start += found;
    return found;
}

static bool take_coordinate(tw_span *text, int32_t *value) {
    take(text, ' ');
    double number = 0;
    tw_span digits = {text->start, tw_scan_number(*text, '.', &number)};
    text->start = digits.end ? digits.end : text->start;
    return digits.end && tw_span_whole(digits, value);
}

static bool take_tiles(tw_span text, tile_sink *sink) {
    if (!take(&text, '[')) {
        return false;
    }
    for (bool first = true; !take(&text, ']'); first = false) {
        int32_t values[2];
        if (!((first || take(&text, ',')) && take(&text, '[') &&
              take_coordinate(&text, &values[0]) && take(&text, ',') &&
              take_coordinate(&text, &values[1]) && take(&text, ']'))) {
            return false;
        }
        add_tile(sink, values);
    }
    return true;
}

/* What follows the key "path", or the whole text if it has none. */
static tw_span find_path_key(tw_span text) {
    const char key[] = "\"path\"";
    const size_t size = sizeof key - 1;
    for (tw_span rest = text; tw_span_size(rest) >= size; rest.start++) {
        tw_span after = {rest.start + size, rest.end};
        if (memcmp(rest.start, key, size) == 0 && take(&after, ':')) {
            return after;
        }
    }
    return text;
}

tw_status tw_parse_path(const char *text, size_t size, const tw_allocator *allocator,
                        tw_tile *tiles, size_t capacity, size_t *count, tw_error *error) {
    const tw_allocator standard = {0};
    allocator = allocator ? allocator : &standard;
    tile_sink sink = {tiles, capacity, 0};
    tw_lines lines;
    char *copy = NULL;
    tw_status status = tw_lines_open(text, size, allocator, &lines, &copy, error);
    if (status != TW_OK) {
        return status;
    }
    tw_span start = lines.rest;
    if (!take(&start, '{') && !take(&start, '[')) {
        status = read_path_table(lines, &sink, error);
    } else if (!take_tiles(find_path_key(lines.rest), &sink)) {
        status =
            tw_fail(error, TW_ERROR_FORMAT,
                    "tile %zu of the path: expected a list like [[0,0],[0,1]]", sink.count + 1);
    }
    tw_free(allocator, copy);
    *count = status == TW_OK ? sink.count : 0;
    return status;
}
