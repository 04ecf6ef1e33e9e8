/* Reads a Tiled map into a document, and says what was used. */
#include "tiled.h"

#include <stdlib.h>
#include <string.h>

static void read_layout(tiled_reader *reader) {
    static const char *const orientations[] = {"orthogonal", "isometric", "oblique", "staggered",
                                               "hexagonal"};
    const char *type = tw_tiled_text(reader->map, "type");
    const char *orientation = tw_tiled_text(reader->map, "orientation");
    if (tw_files_among("tileset template world ", type))
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "this is a Tiled %s; give a map instead", type);
    else if (*type ? strcmp(type, "map") != 0 : !json_object_get(reader->map, "layers"))
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "this is XML or JSON, but not a Tiled map");
    while (*orientation && strcmp(orientation, orientations[reader->orientation]) != 0) {
        if (reader->orientation == TILED_HEXAGONAL) {
            tw_tiled_fail(reader, TW_ERROR_FORMAT, "unknown orientation \"%s\"", orientation);
            break;
        }
        reader->orientation++;
    }
    const char *axis = tw_tiled_text(reader->map, "staggeraxis");
    const char *index = tw_tiled_text(reader->map, "staggerindex");
    if ((*axis && !tw_files_among("x y ", axis)) || (*index && !tw_files_among("odd even ", index)))
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "unknown staggeraxis \"%s\" or staggerindex \"%s\"",
                      axis, index);
    reader->stagger_x = tw_files_among("x ", axis);
    reader->stagger_even = tw_files_among("even ", index);
    reader->infinite = json_is_true(json_object_get(reader->map, "infinite")) ||
                       tw_files_among("1 true ", tw_tiled_text(reader->map, "infinite"));
}

static void start_document(tiled_reader *reader) {
    static const tw_grid hexes[2][2] = {{TW_HEX_ODD_R, TW_HEX_EVEN_R},
                                        {TW_HEX_ODD_Q, TW_HEX_EVEN_Q}};
    static const tw_stagger staggers[2][2] = {{TW_STAGGER_ODD_Y, TW_STAGGER_EVEN_Y},
                                              {TW_STAGGER_ODD_X, TW_STAGGER_EVEN_X}};
    tw_document *document = reader->document;
    tw_frame frame = tw_tiled_frame(reader);
    if (reader->status != TW_OK)
        return;
    if (reader->orientation == TILED_STAGGERED)
        frame.stagger = staggers[reader->stagger_x][reader->stagger_even];
    bool hexagonal = reader->orientation == TILED_HEXAGONAL;
    /* The layers have been looked at, and starting a document clears its question. */
    char question[sizeof document->question];
    memcpy(question, document->question, sizeof question);
    reader->status =
        tw_document_start(document, "Tiled map", frame,
                          hexagonal ? &hexes[reader->stagger_x][reader->stagger_even] : NULL,
                          &reader->options->read, reader->error);
    if (reader->status != TW_OK)
        return;
    memcpy(document->question, question, sizeof question);
    reader->cells = tw_document_allocate(document, tw_document_tiles(document), 1, NULL);
    document->map.blocked = (tw_array){reader->cells, TW_U8};
    tw_tiled_have(reader, reader->cells);
}

/* Leaves 1 in the blocked cells and 0 in the others, and a cost in each. */
static void settle_cells(tiled_reader *reader, bool empty_is_open) {
    tw_document *document = reader->document;
    const tw_frame *frame = &document->frame;
    size_t cell = 0, empty = 0;
    for (int32_t y = 0; y < document->map.height; y++) {
        for (int32_t x = 0; x < document->map.width; x++, cell++) {
            uint8_t bits = reader->cells[cell];
            tw_tile tile = {x, y};
            bool padding = frame->stagger != TW_STAGGER_NONE &&
                           !tw_frame_tile(frame, tw_frame_name(frame, tile), &tile);
            bool off_map = !bits && !empty_is_open && !padding;
            bool blocked = padding || off_map || bits & TILED_CELL_WALL;
            empty += off_map;
            if (bits != blocked)
                reader->cells[cell] = blocked;
            if (!reader->costs)
                continue;
            double cost = reader->costs[cell];
            bool priced = !blocked && bits & TILED_CELL_PRICED;
            if (priced && cost <= 0 && !*document->question) {
                tw_tile name = tw_frame_name(frame, tile);
                tw_files_ask(document,
                             "tile %d,%d costs %g, but a cost must be above 0; to mark it blocked, "
                             "give it a true property \"collides\", or use --wall-property NAME=%g",
                             (int)name.x, (int)name.y, cost, cost);
            }
            if (!priced || cost <= 0)
                reader->costs[cell] = 1;
        }
    }
    if (empty)
        tw_document_note(document, "Cells that are empty on every layer, and so blocked: %zu.",
                         empty);
}

static void paint(tiled_reader *reader) {
    bool only_walls = true;
    for (size_t i = 0; i < reader->layer_count && reader->status == TW_OK; i++) {
        if (reader->layers[i].has_tiles)
            only_walls &= tw_tiled_paint_tiles(reader, &reader->layers[i]);
        else
            tw_tiled_paint_objects(reader, &reader->layers[i]);
    }
    reader->document->map.costs = (tw_array){reader->costs, TW_F64};
    reader->document->map.heights = (tw_array){reader->heights, TW_F64};
    if (reader->status == TW_OK)
        settle_cells(reader, only_walls);
}

/* ---- Saying what was used ---- */

static bool has(const tiled_reader *reader, tiled_list list) {
    return json_object_size(reader->lists[list]) > 0;
}

static tw_listing listing(const tiled_reader *reader, tiled_list list) {
    tw_listing names = {.room = 380};
    const char *name;
    json_t *unused;
    json_object_foreach(reader->lists[list], name, unused) {
        tw_files_list(&names, tw_files_span(name));
    }
    if (!*names.text)
        tw_files_list(&names, tw_files_span("none"));
    return names;
}

static void require(tiled_reader *reader, bool found, const char *name, tiled_list choices) {
    bool layer = choices == TILED_LAYERS;
    if (!found)
        tw_tiled_fail(reader, TW_ERROR_ARGUMENT, "%s \"%s\"; choose from: %s",
                      layer ? "there is no layer" : "nothing in the map has the property", name,
                      listing(reader, choices).text);
}

static void require_all(tiled_reader *reader, tw_strings names, tiled_list matched,
                        tiled_list choices) {
    for (size_t i = 0; i < names.count; i++)
        require(reader, json_object_get(reader->lists[matched], names.items[i]), names.items[i],
                choices);
}

static bool note(tiled_reader *reader, tiled_list list, const char *lead) {
    if (has(reader, list))
        tw_document_note(reader->document, "%s: %s.", lead, listing(reader, list).text);
    return has(reader, list);
}

static void report(tiled_reader *reader) {
    const tw_tiled_options *options = &reader->options->tiled;
    require_all(reader, options->wall_layers, TILED_MATCHED_LAYERS, TILED_LAYERS);
    require_all(reader, options->skipped_layers, TILED_MATCHED_LAYERS, TILED_LAYERS);
    require_all(reader, options->wall_properties, TILED_MATCHED_PROPERTIES, TILED_PROPERTIES);
    require(reader, !options->cost_property || has(reader, TILED_COST_PROPERTIES),
            options->cost_property, TILED_PROPERTIES);
    require(reader, !options->height_property || has(reader, TILED_HEIGHT_PROPERTIES),
            options->height_property, TILED_PROPERTIES);

    note(reader, TILED_LAYERS, "Layers");
    note(reader, TILED_SKIPPED_LAYERS, "Layers left out");
    bool marked = note(reader, TILED_WALL_LAYERS, "Walls from layer");
    marked |= note(reader, TILED_WALL_PROPERTIES, "Walls from property");
    marked |=
        note(reader, TILED_SHAPED_TILESETS,
             options->wall_shapes ? "Walls from the collision shapes of tileset"
                                  : "Collision shapes not used (see --wall-shapes) in tileset") &&
        options->wall_shapes;
    marked |= note(reader, TILED_COST_PROPERTIES, "Costs from property");
    marked |= note(reader, TILED_HEIGHT_PROPERTIES, "Heights from property");
    if (reader->thin_objects)
        tw_document_note(reader->document, "Wall objects that cover no tile's centre: %zu.",
                         reader->thin_objects);
    if (!marked && !options->open)
        tw_files_ask(reader->document,
                     "nothing in the map marks a wall or a cost; choose with --wall-layer, "
                     "--wall-property%s or --cost-property, or accept an open map with --open. "
                     "Layers: %s. Properties: %s",
                     has(reader, TILED_SHAPED_TILESETS) ? ", --wall-shapes" : "",
                     listing(reader, TILED_LAYERS).text, listing(reader, TILED_PROPERTIES).text);
}

tw_status tw_files_read_tiled(const tw_file *file, const tw_file_options *options,
                              tw_document *document, tw_error *error) {
    static void (*const steps[])(tiled_reader *) = {
        read_layout, tw_tiled_index_tilesets, tw_tiled_collect_layers, start_document, paint,
        report};
    if (options->read.blocked_count)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "a Tiled map has no numbers for --blocked; use --wall-layer or "
                       "--wall-property");
    tiled_reader reader = {.options = options,
                           .path = file->path,
                           .document = document,
                           .error = error,
                           .files = json_object()};
    tw_tiled_have(&reader, reader.files);
    for (int i = 0; i < TILED_LIST_COUNT; i++) {
        reader.lists[i] = json_object();
        tw_tiled_have(&reader, reader.lists[i]);
    }
    reader.map = tw_tiled_parse(&reader, NULL, file->bytes, file->size);
    for (size_t i = 0; i < TW_COUNT_OF(steps) && reader.status == TW_OK; i++)
        steps[i](&reader);

    for (int i = 0; i < TILED_LIST_COUNT; i++)
        json_decref(reader.lists[i]);
    json_decref(reader.files);
    json_decref(reader.map);
    free(reader.layers);
    free(reader.tilesets);
    free(reader.cache);
    return reader.status;
}
