/* Reads an elevation or cost raster into a document. */
#include "base/team.h"
#include "gdal_calls.h"

/* ---- What the numbers mean ---- */

/* Before version 3.7, GDAL gives signed bytes as unsigned ones, with a remark. */
static void restore_signs(const tw_band *b, tw_stored_numbers *stored) {
    const char *remark = b->gdal->GDALGetMetadataItem(b->band, "PIXELTYPE", "IMAGE_STRUCTURE");
    if (b->type != GDT_Byte || !remark || strcmp(remark, "SIGNEDBYTE") != 0)
        return;
    uint8_t *bytes = (uint8_t *)stored->numbers.data;
    for (size_t i = 0, count = tw_document_tiles(b->document); i < count; i++)
        bytes[i] ^= 0x80;
    stored->no_data += 128;
    stored->offset -= 128 * stored->factor;
}

/* In metres; 0 for a name that is not known. */
static double unit_named(const char *name) {
    if (tw_files_among("m metre metres meter meters ", name))
        return 1;
    if (tw_files_among("ft foot feet ", name))
        return 0.3048;
    if (tw_files_among("us-ft ftUS foot_us ", name) ||
        tw_files_same(tw_files_span("US survey foot"), name))
        return 1200.0 / 3937;
    return tw_files_among("cm centimetre centimeter ", name) ? 0.01 : 0;
}

static void choose_height_unit(const tw_band *b, tw_raster_units units, tw_stored_numbers *stored) {
    const char *name = b->gdal->GDALGetRasterUnitType(b->band);
    double unit = *name ? unit_named(name) : units.vertical;
    stored->height_unit = unit ? unit : 1;
    if (unit || b->options->ignores_height)
        return;
    /* Heights on a grid in feet are sometimes feet and sometimes metres. */
    if (*name || (units.level && units.level != 1))
        stored->question = "the raster does not say whether its heights are metres or feet: add "
                           "--height-scale 1 for metres, or --height-scale 0.3048 for feet";
    else if (!b->document->georeference.present && stored->white)
        stored->question = tw_files_scale_question(b->options);
}

static tw_status take_cells(const tw_band *b, void *cells, tw_raster_units units, tw_error *error) {
    const tw_gdal *gdal = b->gdal;
    int has_no_data = false;
    tw_stored_numbers stored = {.numbers = {cells, b->cell_type},
                                .white = b->cell_type == TW_U8    ? UINT8_MAX
                                         : b->cell_type == TW_U16 ? UINT16_MAX
                                                                  : 0,
                                .no_data = gdal->GDALGetRasterNoDataValue(b->band, &has_no_data),
                                .factor = gdal->GDALGetRasterScale(b->band, NULL),
                                .offset = gdal->GDALGetRasterOffset(b->band, NULL)};
    stored.has_no_data = has_no_data;
    /* SRTM's mark for a void outlives conversions that lose its declaration. */
    if (!has_no_data && b->cell_type == TW_I16 && !stored.offset && stored.factor == 1) {
        stored.has_no_data = true;
        stored.no_data = INT16_MIN;
    }
    if (stored.has_no_data)
        tw_document_note(b->document, "Cells with the no-data value %g are blocked.",
                         stored.no_data);
    if (b->mask)
        tw_document_note(b->document, "Masked cells are blocked.");
    restore_signs(b, &stored);
    choose_height_unit(b, units, &stored);
    return tw_files_take_numbers(b->document, &stored, b->options, error);
}

/* ---- The two halves of the work ---- */

enum { MEASURING, DECODING, HALVES };
/* Up to this size, looking up the coordinate system takes a good share of the time, and reading is
 * too brief to need progress. */
enum { SMALL_RASTER = 1 << 24 };

typedef struct halves {
    const tw_raster *raster;
    tw_band band;
    tw_raster_units units;
    void *cells;
    tw_status status[HALVES];
    tw_error error[HALVES];
} halves;

static void run_half(void *argument, int half) {
    halves *h = argument;
    const tw_gdal *gdal = &h->raster->gdal;
    gdal->CPLPushErrorHandler(gdal->CPLQuietErrorHandler); /* each thread has its own */
    if (half == DECODING)
        h->status[half] = tw_band_read(&h->band, h->cells, &h->error[half]);
    else if (h->band.document->georeference.present)
        h->status[half] = tw_raster_measure(h->raster, h->band.options, h->band.document, &h->units,
                                            &h->error[half]);
    gdal->CPLPopErrorHandler();
}

/* A dataset serves one thread, so the cells are read through a second one. */
static tw_status run_halves_at_once(halves *h, const tw_file *file, tw_error *error) {
    tw_file_options quiet = *h->band.options;
    quiet.on_file = NULL;
    quiet.progress = NULL;
    tw_raster twin = {.gdal = h->raster->gdal};
    h->band = (tw_band){.options = &quiet, .document = h->band.document};
    tw_status status = tw_raster_open(&twin, file, &quiet, error);
    if (status == TW_OK)
        status = tw_band_open(&h->band, &twin, file->size, error);
    if (status == TW_OK) {
        tw_team team;
        tw_team_init(&team, &quiet.read.allocator, &(tw_searcher_options){.threads = HALVES});
        status = tw_explain(error, tw_team_run(&team, run_half, h, HALVES));
        tw_team_destroy(&team);
    }
    tw_raster_close(&twin);
    h->band = (tw_band){0};
    return status;
}

static tw_status read_band(const tw_raster *raster, const tw_file *file, const tw_band *band,
                           tw_error *error) {
    size_t count = tw_document_tiles(band->document);
    halves h = {.raster = raster, .band = *band};
    h.cells = tw_document_allocate(
        band->document, count, (size_t)raster->gdal.GDALGetDataTypeSizeBytes(band->type), error);
    if (!h.cells)
        return TW_ERROR_MEMORY;
    bool at_once =
        band->options->threads > 1 && count <= SMALL_RASTER && strcmp(raster->driver, "GTiff") == 0;
    tw_status status = at_once ? run_halves_at_once(&h, file, error) : TW_OK;
    for (int half = 0; half < HALVES && status == TW_OK; half++) {
        if (!at_once)
            run_half(&h, half);
        if (h.status[half] != TW_OK)
            status = tw_fail(error, h.status[half], "%s", h.error[half].message);
    }
    if (status == TW_OK)
        return take_cells(band, h.cells, h.units, error);
    tw_document_discard(band->document, h.cells);
    return status;
}

static const char *format_of(const tw_raster *raster, bool placed) {
    if (strcmp(raster->driver, "GTiff") == 0)
        return placed ? "GeoTIFF" : "TIFF image";
    return strcmp(raster->driver, "AAIGrid") == 0 ? "Esri ASCII grid" : "SRTM tile";
}

static tw_status read_dataset(const tw_raster *raster, const tw_file *file,
                              const tw_file_options *options, tw_document *document,
                              tw_error *error) {
    const tw_gdal *gdal = &raster->gdal;
    tw_georeference place = {0};
    place.present = gdal->GDALGetGeoTransform(raster->dataset, place.transform) == CE_None;
    if (!place.present && (options->crs || options->units))
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "the TIFF has no coordinates for --crs or --units; use --cell-size");
    const tw_grid grid = TW_SQUARE8;
    TW_TRY(tw_document_start_rows(document, format_of(raster, place.present),
                                  (size_t)gdal->GDALGetRasterXSize(raster->dataset),
                                  (size_t)gdal->GDALGetRasterYSize(raster->dataset),
                                  place.present ? &grid : NULL, &options->read, error));
    document->georeference = place;
    tw_band band = {.options = options, .document = document};
    TW_TRY(tw_band_open(&band, raster, file->size, error));
    return read_band(raster, file, &band, error);
}

tw_status tw_files_read_raster(const tw_file *file, const tw_file_options *options,
                               tw_document *document, tw_error *error) {
    tw_raster raster = {0};
    TW_TRY(tw_gdal_begin(&raster.gdal, error));
    tw_status status = tw_raster_open(&raster, file, options, error);
    if (status == TW_OK)
        status = read_dataset(&raster, file, options, document, error);
    tw_raster_close(&raster);
    tw_gdal_end(&raster.gdal);
    return status;
}
