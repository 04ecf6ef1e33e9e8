/* Opens a raster with its one driver, and lets GDAL see no files but those that describe it. */
#include "gdal_calls.h"

#include <stdlib.h>

/* Overviews are left out: they can name other files, and those can be addresses. */
static const struct side_file {
    bool replaces_ending;
    const char *ending;
} side_files[] = {{true, ".prj"},  {true, ".PRJ"}, {true, ".tfw"},      {true, ".TFW"},
                  {true, ".tifw"}, {true, ".wld"}, {false, ".aux.xml"}, {false, ".msk"}};

enum { SIDE_FILES = TW_COUNT_OF(side_files), NAME_SIZE = 272 };

typedef struct siblings {
    char names[SIDE_FILES][NAME_SIZE];
    const char *list[SIDE_FILES + 2];
    char projection[TW_GDAL_PATH_SIZE + 16]; /* the path of the .prj, or empty */
} siblings;

static void find_siblings(const char *local, const tw_file_options *options, siblings *found) {
    const char *name = strrchr(local, '/') + 1, *dot = strrchr(name, '.');
    size_t count = 0;
    found->list[count++] = name;
    for (size_t i = 0; i < SIDE_FILES; i++) {
        char path[sizeof found->projection];
        size_t stem = dot && side_files[i].replaces_ending ? (size_t)(dot - local) : strlen(local);
        snprintf(path, sizeof path, "%.*s%s", (int)stem, local, side_files[i].ending);
        if (!tw_files_is_regular(path))
            continue;
        snprintf(found->names[i], NAME_SIZE, "%.270s", path + (name - local));
        found->list[count++] = found->names[i];
        if (tw_files_has_ending(path, ".prj"))
            memcpy(found->projection, path, sizeof path);
        if (options->on_file)
            options->on_file(options->context, path);
    }
}

/* ---- Esri ASCII: GDAL reads a word as 0 and ignores extra numbers, so check before it does ----
 */

static bool is_grid_value(tw_span word) {
    double value;
    return tw_parse_number(word.start, tw_span_size(word), &value) ||
           tw_scan_number(word, ',', &value) == word.end;
}

static tw_status check_grid(tw_lines lines, uint64_t expected, tw_error *error) {
    uint64_t count = 0;
    while (tw_next_line(&lines)) {
        tw_cells words = tw_cells_of(lines.line, ' ');
        for (tw_span word; tw_next_cell(&words, &word); count++) {
            if (word.start < word.end && is_grid_value(word) && word.start[-1] != '"')
                continue;
            if (count == 0 && tw_longest_word(word) > 1)
                break; /* a line of the header */
            return tw_fail(error, TW_ERROR_FORMAT, "line %zu: \"%s\" is not a plain number",
                           lines.number, tw_excerpt_of(word).text);
        }
    }
    if (count != expected)
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the header promises %llu numbers, but the file holds %llu",
                       (unsigned long long)expected, (unsigned long long)count);
    return TW_OK;
}

/* ---- Opening ---- */

static const char *put_in_memory(tw_raster *raster, int slot, const char *ending, tw_span bytes) {
    char *name = raster->memory_name[slot];
    snprintf(name, sizeof raster->memory_name[slot], "/vsimem/tileway-%p/map%s", (void *)raster,
             ending);
    VSILFILE *handle =
        raster->gdal.VSIFileFromMemBuffer(name, (GByte *)bytes.start, tw_span_size(bytes), false);
    if (handle)
        raster->gdal.VSIFCloseL(handle);
    return name;
}

static void open_dataset(tw_raster *raster, const char *name, const siblings *found) {
    const char *const drivers[] = {raster->driver, NULL};
    const char *const as_written[] = {"DATATYPE=Float64", NULL};
    bool text = strcmp(raster->driver, "AAIGrid") == 0;
    raster->dataset = raster->gdal.GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers,
                                              text ? as_written : NULL, found->list);
}

/* For standard input, and for text that does not start as GDAL expects. */
static void open_from_memory(tw_raster *raster, tw_span bytes, siblings *found) {
    size_t size;
    if (*found->projection &&
        tw_files_read_all(found->projection, &raster->projection, &size, NULL) == TW_OK)
        put_in_memory(raster, 1, ".prj", (tw_span){raster->projection, raster->projection + size});
    found->list[0] = "map";
    found->list[1] = NULL;
    open_dataset(raster, put_in_memory(raster, 0, "", bytes), found);
}

tw_status tw_raster_open(tw_raster *raster, const tw_file *file, const tw_file_options *options,
                         tw_error *error) {
    const tw_gdal *gdal = &raster->gdal;
    raster->driver = tw_files_raster_driver(file);
    bool text = strcmp(raster->driver, "AAIGrid") == 0;
    bool on_disk = file->path && tw_files_is_regular(file->path);
    char local[TW_GDAL_PATH_SIZE];
    siblings found = {0};
    tw_lines lines = {.rest = {file->bytes, file->bytes + file->size}};
    tw_status status = on_disk ? tw_gdal_local_path(file->path, local, error) : TW_OK;
    if (status == TW_OK && text)
        status = tw_lines_open(file->bytes, file->size, &(tw_allocator){0}, &lines, &raster->text,
                               error);
    if (status != TW_OK)
        return status;
    while (text && (tw_is_blank(*lines.rest.start) || *lines.rest.start == '\n'))
        lines.number += *lines.rest.start++ == '\n';
    if (on_disk)
        find_siblings(local, options, &found);
    if (on_disk && lines.rest.start == file->bytes)
        open_dataset(raster, local, &found);
    else
        open_from_memory(raster, lines.rest, &found);

    if (!raster->dataset && strcmp(raster->driver, "SRTMHGT") == 0)
        return tw_fail(error, TW_ERROR_FORMAT,
                       "an SRTM tile must keep its name, such as N46E007.hgt, which gives its "
                       "place, and hold exactly 1201 x 1201 or 3601 x 3601 heights");
    if (!raster->dataset)
        return tw_gdal_fail(gdal, TW_ERROR_FORMAT, "the raster is damaged or too large", error);
    if (gdal->GDALGetMetadataItem(raster->dataset, "OVERVIEW_FILE", "OVERVIEWS"))
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the raster's metadata names another file to open (OVERVIEW_FILE), which is "
                       "not allowed");
    uint64_t cells = (uint64_t)gdal->GDALGetRasterXSize(raster->dataset) *
                     (uint64_t)gdal->GDALGetRasterYSize(raster->dataset);
    return text ? check_grid(lines, cells, error) : TW_OK;
}

void tw_raster_close(tw_raster *raster) {
    if (raster->dataset)
        raster->gdal.GDALClose(raster->dataset);
    for (int slot = 0; slot < 2; slot++)
        if (*raster->memory_name[slot])
            raster->gdal.VSIUnlink(raster->memory_name[slot]);
    free(raster->text);
    free(raster->projection);
}
