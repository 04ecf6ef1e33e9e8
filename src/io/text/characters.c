/* Maps of one character a tile: the text map and Moving AI's. */
#include "formats.h"

#include <string.h>

enum { SAMPLE_ROWS = 8 };

typedef struct alphabet {
    const char *tiles;
    const char *described;
} alphabet;

static const alphabet text_alphabet = {"0123456789.*#", "0-9, '.', '*' or '#'"};
static const alphabet moving_ai_alphabet = {".GS@OTW", "'.', G, S, '@', O, T or W"};

typedef struct character_map {
    tw_lines rows;
    bool spaced;
    size_t width, height;
    bool used[256]; /* by character */
} character_map;

static bool is_row_padding(char c) {
    return tw_is_blank(c) || c == ',' || c == ';';
}

tw_span tw_character_row(tw_span line) {
    while (line.start < line.end && is_row_padding(line.end[-1])) {
        line.end--;
    }
    return line.start < line.end && *line.start == '"' ? tw_unquote(line) : line;
}

static tw_status find_stranger(const character_map *map, const alphabet *known, size_t last_line,
                               tw_error *error) {
    tw_lines rows = map->rows;
    while (tw_next_line(&rows) && rows.number <= last_line) {
        tw_span row = tw_character_row(rows.line);
        for (const char *at = row.start; at < row.end; at++) {
            if ((!*at || !strchr(known->tiles, *at)) && !(map->spaced && *at == ' ')) {
                return tw_fail(error, TW_ERROR_FORMAT,
                               "line %zu, column %zu: unknown character '%s'; a tile is %s",
                               rows.number, (size_t)(at - rows.line.start) + 1,
                               tw_excerpt_of((tw_span){at, at + 1}).text, known->described);
            }
        }
    }
    return TW_OK;
}

static size_t survey_row(character_map *map, tw_span row) {
    size_t width = tw_span_size(row);
    for (const char *at = row.start; at < row.end; at++) {
        map->used[(unsigned char)*at] = true;
    }
    if (map->spaced) {
        for (const char *at = row.start; at < row.end; at++) {
            width -= *at == ' ';
        }
        map->used[' '] = false;
    }
    return width;
}

static bool has_stranger(const character_map *map, const alphabet *known) {
    for (int c = 0; c < 256; c++) {
        if (map->used[c] && (c == 0 || !strchr(known->tiles, c))) {
            return true;
        }
    }
    return false;
}

/* Judges by the rows so far, so that a file far too large is refused without reading it. */
static tw_status check_likely_size(const character_map *map, const tw_lines *rows,
                                   tw_error *error) {
    size_t row_bytes = (size_t)(rows->rest.start - map->rows.rest.start) / map->height;
    return tw_check_map_size(map->width, map->height + tw_span_size(rows->rest) / (row_bytes + 1),
                             error);
}

/* Checks every row before anything is allocated. A width of 0 is taken from the first row. */
static tw_status survey(character_map *map, const alphabet *known, tw_error *error) {
    const char *reference = map->width ? "the header says" : "the first row has";
    tw_lines rows = map->rows;
    while (tw_next_line(&rows)) {
        size_t width = survey_row(map, tw_character_row(rows.line));
        map->width = map->width ? map->width : width;
        if (width != map->width && has_stranger(map, known)) {
            break;
        }
        if (width != map->width) {
            return tw_fail(error, TW_ERROR_FORMAT, "line %zu: the row has %zu tiles, but %s %zu",
                           rows.number, width, reference, map->width);
        }
        if (++map->height == SAMPLE_ROWS) {
            if (has_stranger(map, known)) {
                break;
            }
            TW_TRY(check_likely_size(map, &rows, error));
        }
    }
    return has_stranger(map, known) ? find_stranger(map, known, rows.number, error) : TW_OK;
}

/* Makes a layer by looking up each tile's character. */
static tw_status translate(const character_map *map, const uint8_t *values, tw_document *document,
                           tw_array *layer, tw_error *error) {
    uint8_t *out = tw_document_allocate(document, tw_document_tiles(document), 1, error);
    if (!out) {
        return TW_ERROR_MEMORY;
    }
    *layer = (tw_array){out, TW_U8};
    for (tw_lines rows = map->rows; tw_next_line(&rows); out += map->width) {
        const unsigned char *row = (const unsigned char *)tw_character_row(rows.line).start;
        if (map->spaced) {
            for (size_t x = 0; x < map->width; row++) {
                out[x] = values[*row];
                x += *row != ' ';
            }
        } else {
            for (size_t x = 0; x < map->width; x++) {
                out[x] = values[row[x]];
            }
        }
    }
    return TW_OK;
}

static bool uses_any(const character_map *map, const char *characters) {
    while (*characters && !map->used[(unsigned char)*characters]) {
        characters++;
    }
    return *characters != 0;
}

static tw_status refuse_guess(const character_map *map, tw_error *error) {
    if (map->used['0'] && map->used['1'] && !uses_any(map, "23456789.*#")) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the map holds only 0s and 1s: add --blocked 1 or --blocked 0 to say which "
                       "are walls, or --values height");
    }
    if (uses_any(map, "123456789") && !uses_any(map, "0.")) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the map holds only the digits 1-9, which could be costs or heights: add "
                       "--values cost or --values height");
    }
    return TW_OK;
}

/* What each character of a text map stands for. */
typedef struct legend {
    uint8_t blocked[256], number[256];
    bool has_walls;
    int least, most; /* of the open tiles' numbers */
} legend;

static legend make_legend(const character_map *map, const tw_read_options *options) {
    legend key = {.least = 9};
    for (const char *tile = text_alphabet.tiles; *tile; tile++) {
        unsigned char c = (unsigned char)*tile;
        bool blocked = c == '*' || c == '#';
        for (size_t i = 0; tw_is_digit(*tile) && i < options->blocked_count; i++) {
            blocked |= options->blocked[i] == c - '0';
        }
        int number = tw_is_digit(*tile) && !blocked ? c - '0' : options->values == TW_VALUES_COST;
        key.blocked[c] = blocked;
        key.number[c] = (uint8_t)number;
        key.has_walls |= map->used[c] && blocked;
        if (map->used[c] && !blocked) {
            key.least = number < key.least ? number : key.least;
            key.most = number > key.most ? number : key.most;
        }
    }
    return key;
}

static tw_status read_digits(const character_map *map, const legend *key,
                             const tw_read_options *options, tw_document *document,
                             tw_error *error) {
    bool costs = options->values == TW_VALUES_COST;
    bool plain = key->least == key->most && (!costs || key->most == 1);
    if (plain || key->least > key->most) {
        return TW_OK;
    }
    tw_array digits = {0};
    TW_TRY(translate(map, key->number, document, &digits, error));
    if (costs && key->least == 0) { /* refused there, with the tile */
        return tw_document_interpret(document, digits, options, error);
    }
    *(costs ? &document->map.costs : &document->map.heights) = digits;
    tw_document_note(document, "The digits are %s, from %d to %d.", costs ? "costs" : "heights",
                     key->least, key->most);
    return TW_OK;
}

tw_status tw_read_text_map(tw_lines rows, bool spaced, const tw_read_options *options,
                           tw_document *document, tw_error *error) {
    character_map map = {.rows = rows, .spaced = spaced};
    tw_status status = survey(&map, &text_alphabet, error);
    if (status == TW_OK && options->values == TW_VALUES_UNSTATED && !options->blocked_count) {
        status = refuse_guess(&map, error);
    }
    if (status == TW_OK) {
        status = tw_document_start_rows(document, "text map", map.width, map.height, NULL, options,
                                        error);
    }
    legend key = make_legend(&map, options);
    if (status == TW_OK && key.has_walls) {
        status = translate(&map, key.blocked, document, &document->map.blocked, error);
    }
    return status == TW_OK ? read_digits(&map, &key, options, document, error) : status;
}

/* ---- Moving AI ---- */

enum { HEADER_LINES = 5 }; /* a title, then type, height, width and map */

static tw_span split_header(tw_span line, tw_span *value) {
    tw_cells cells = tw_cells_of(tw_character_row(line), ' ');
    tw_span key = {line.start, line.start};
    tw_next_cell(&cells, &key);
    *value = tw_trim(cells.rest);
    return key;
}

bool tw_is_moving_ai(tw_lines lines) {
    for (int i = 0; i < HEADER_LINES && tw_next_line(&lines); i++) {
        if (tw_span_size(lines.line) > 1000) {
            return false;
        }
        tw_span value;
        tw_span key = split_header(lines.line, &value);
        if ((tw_span_is(key, "type") && tw_span_is(value, "octile")) ||
            (i > 0 && tw_span_is(key, "map") && value.start == value.end)) {
            return true;
        }
    }
    return false;
}

static tw_status read_header(tw_lines *lines, tw_frame *frame, tw_error *error) {
    for (int i = 0; tw_next_line(lines); i++) {
        tw_span value;
        tw_span key = split_header(lines->line, &value);
        bool valid = i == 0 && tw_longest_word(lines->line) > 0; /* as a title */
        if (tw_span_is(key, "map") && frame->width && frame->height) {
            return TW_OK;
        }
        if (tw_span_is(key, "type")) {
            valid = tw_span_is(value, "octile");
        } else if (tw_span_is(key, "width")) {
            valid |= tw_span_whole(value, &frame->width) && frame->width > 0;
        } else if (tw_span_is(key, "height")) {
            valid |= tw_span_whole(value, &frame->height) && frame->height > 0;
        }
        if (!valid) {
            break;
        }
    }
    return tw_fail(error, TW_ERROR_FORMAT,
                   "line %zu: found '%s', but a Moving AI map starts with the lines 'type octile', "
                   "'height H', 'width W' and 'map', with sides from 1 to %d",
                   lines->number, tw_excerpt_of(tw_trim(lines->line)).text, TW_MAX_SIDE);
}

tw_status tw_read_moving_ai(tw_lines lines, const tw_read_options *options, tw_document *document,
                            tw_error *error) {
    const tw_grid grid = TW_SQUARE8;
    tw_frame frame = {0};
    tw_status status = read_header(&lines, &frame, error);
    if (status == TW_OK) {
        status = tw_document_start(document, "Moving AI map", frame, &grid, options, error);
    }
    character_map map = {.rows = lines, .width = (size_t)frame.width};
    if (status == TW_OK) {
        status = survey(&map, &moving_ai_alphabet, error);
    }
    if (status != TW_OK) {
        return status;
    }
    if (map.height != (size_t)frame.height) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the file has %zu rows, but the header says height %d", map.height,
                       frame.height);
    }
    const uint8_t blocked[256] = {['@'] = 1, ['O'] = 1, ['T'] = 1, ['W'] = 1};
    return translate(&map, blocked, document, &document->map.blocked, error);
}
