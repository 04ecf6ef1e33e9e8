/* What the readers of text share. Each may leave arrays in the document when it fails. */
#ifndef TILEWAY_IO_FORMATS_H
#define TILEWAY_IO_FORMATS_H

#include "scan.h"

/* The width and height of the map that holds the frame. */
tw_tile tw_frame_map_size(const tw_frame *frame);
/* The map's grid, given the grid by the frame's names. */
tw_grid tw_frame_grid(const tw_frame *frame, tw_grid named);

tw_status tw_check_map_size(size_t width, size_t height, tw_error *error);
/* tw_document_start for a plain rectangle of any size. */
tw_status tw_document_start_rows(tw_document *document, const char *format, size_t width,
                                 size_t height, const tw_grid *stated,
                                 const tw_read_options *options, tw_error *error);

static inline size_t tw_document_tiles(const tw_document *document) {
    return (size_t)document->map.width * (size_t)document->map.height;
}

/* Whether the character is a tile of a text map. */
static inline bool tw_is_text_tile(char c) {
    return tw_is_digit(c) || c == '.' || c == '*' || c == '#';
}

/* The tiles of a line of characters, without what spreadsheets put round them. */
tw_span tw_character_row(tw_span line);
/* Whether a table could hold this cell. */
bool tw_is_table_value(tw_span cell);

/* `rows` stands before the first row. `spaced` tiles have spaces between them. */
tw_status tw_read_text_map(tw_lines rows, bool spaced, const tw_read_options *options,
                           tw_document *document, tw_error *error);
/* `title` is the line of words that was skipped, or empty. */
tw_status tw_read_table(tw_lines rows, char separator, tw_span title,
                        const tw_read_options *options, tw_document *document, tw_error *error);
bool tw_is_moving_ai(tw_lines lines);
tw_status tw_read_moving_ai(tw_lines lines, const tw_read_options *options, tw_document *document,
                            tw_error *error);

#endif
