#include "scan.h"

#include <stdio.h>
#include <string.h>

/* Only titles hold characters outside ASCII, so one stand-in letter serves for them all. */
static void narrow(const unsigned char *bytes, size_t count, size_t low_byte, char *text) {
    for (size_t i = 0; i < count; i++) {
        unsigned char low = bytes[2 * i + low_byte];
        text[i] = (char)(bytes[2 * i + 1 - low_byte] || low > 127 ? 0xFF : low);
    }
}

tw_status tw_lines_open(const char *text, size_t size, const tw_allocator *allocator,
                        tw_lines *lines, char **copy, tw_error *error) {
    *copy = NULL;
    if (size == 0) {
        text = "";
    } else if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        size -= 3;
    } else if (size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2))) {
        size = size / 2 - 1;
        *copy = tw_alloc(allocator, size + 1, 1);
        if (!*copy) {
            return tw_fail(error, TW_ERROR_MEMORY, "out of memory for %zu characters", size);
        }
        narrow((const unsigned char *)text + 2, size, text[0] == '\xFE', *copy);
        text = *copy;
    } else if (memchr(text, 0, size < 4096 ? size : 4096)) {
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the file is not text, nor another format that can be read here; save a "
                       "spreadsheet as CSV, and unpack an archive");
    }
    if (size > 0 && text[size - 1] == '\x1A') { /* the DOS end of file */
        size--;
    }
    /* A final line feed says nothing: editors add one to any file. */
    bool has_line_feed = size > 0 && memchr(text, '\n', size - 1);
    if (!has_line_feed && size > 0 && text[size - 1] == '\n') {
        size--;
    }
    *lines = (tw_lines){
        .rest = {text, text + size}, .line = {text, text}, .line_end = has_line_feed ? '\n' : '\r'};
    return TW_OK;
}

static bool is_empty_line(tw_span line, bool keep_empty_cells) {
    for (const char *at = line.start; at < line.end; at++) {
        bool separator = *at == ',' || *at == ';' || *at == '\t';
        if (*at == '"' && at + 1 < line.end && at[1] == '"') {
            at++;
        } else if (separator ? keep_empty_cells : !tw_is_blank(*at)) {
            return false;
        }
    }
    return true;
}

bool tw_next_line(tw_lines *lines) {
    while (lines->rest.start < lines->rest.end) {
        const char *end = memchr(lines->rest.start, lines->line_end, tw_span_size(lines->rest));
        lines->line = (tw_span){lines->rest.start, end ? end : lines->rest.end};
        lines->rest.start = end ? end + 1 : lines->rest.end;
        lines->number++;
        if (!is_empty_line(lines->line, lines->keep_empty_cells)) {
            return true;
        }
    }
    return false;
}

char tw_find_separator(tw_span line) {
    line = tw_trim(line);
    size_t size = tw_span_size(line);
    if (memchr(line.start, ';', size)) {
        return ';';
    }
    /* Beside tabs, a comma is a decimal mark, unless the tabs only pad what the commas part. */
    const char *comma = memchr(line.start, ',', size);
    bool padded_comma = comma && comma + 1 < line.end && tw_is_blank(comma[1]);
    if (!padded_comma && memchr(line.start, '\t', size)) {
        return '\t';
    }
    if (comma) {
        return ',';
    }
    return memchr(line.start, ' ', size) ? ' ' : 0;
}

tw_cells tw_cells_of(tw_span line, char separator) {
    return (tw_cells){separator == ' ' ? tw_trim(line) : line, separator, false};
}

bool tw_next_cell(tw_cells *cells, tw_span *cell) {
    if (cells->done) {
        return false;
    }
    const char *at = cells->rest.start;
    const char *end = cells->rest.end;
    bool blanks = cells->separator == ' ';
    while (blanks && at < end && tw_is_blank(*at)) {
        at++;
    }
    const char *start = at;
    for (bool quoted = false; at < end; at++) {
        quoted ^= *at == '"';
        if (!quoted && (blanks ? tw_is_blank(*at) : *at == cells->separator)) {
            break;
        }
    }
    *cell = tw_unquote((tw_span){start, at});
    cells->done = at == end;
    cells->rest.start = cells->done ? end : at + 1;
    return true;
}

size_t tw_count_cells(tw_span line, char separator) {
    tw_cells cells = tw_cells_of(line, separator);
    size_t count = 0;
    tw_span cell;
    for (size_t seen = 1; tw_next_cell(&cells, &cell); seen++) {
        count = cell.start < cell.end ? seen : count;
    }
    return count;
}

tw_span tw_trim(tw_span span) {
    while (span.start < span.end && tw_is_blank(*span.start)) {
        span.start++;
    }
    while (span.start < span.end && tw_is_blank(span.end[-1])) {
        span.end--;
    }
    return span;
}

tw_span tw_unquote(tw_span span) {
    span = tw_trim(span);
    bool quoted = tw_span_size(span) >= 2 && *span.start == '"' && span.end[-1] == '"';
    return quoted ? tw_trim((tw_span){span.start + 1, span.end - 1}) : span;
}

bool tw_span_is(tw_span span, const char *word) {
    for (; span.start < span.end && *word; span.start++, word++) {
        char c = *span.start;
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != *word) {
            return false;
        }
    }
    return span.start == span.end && !*word;
}

size_t tw_longest_word(tw_span span) {
    size_t longest = 0;
    for (size_t run = 0; span.start < span.end; span.start++) {
        run = tw_is_letter(*span.start) ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

tw_excerpt tw_excerpt_of(tw_span span) {
    tw_excerpt excerpt = {{0}};
    size_t size = 0;
    for (; span.start < span.end && size < sizeof excerpt.text - 10; span.start++) {
        unsigned char c = (unsigned char)*span.start;
        if (c >= ' ' && c < 127) {
            excerpt.text[size++] = (char)c;
        } else {
            size += (size_t)snprintf(excerpt.text + size, 5, "\\x%02X", c);
        }
    }
    if (span.start < span.end) {
        memcpy(excerpt.text + size, "...", 4);
    }
    return excerpt;
}
