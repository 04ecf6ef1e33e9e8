/* Reads one band of an elevation or cost raster into a document. */
#include "gdal_calls.h"

#include <math.h>

enum {
    STRIP_CELLS = 1 << 20,
    TRUSTED_BYTES = 1 << 25 /* a header may claim this much without proof */
};

typedef struct band_reader {
    const tw_gdal *gdal;
    const tw_file_options *options;
    tw_document *document;
    GDALRasterBandH band, mask; /* the mask is NULL unless it says more than the no-data value */
    GDALDataType type;          /* as which the band is read */
    int width, height, block_width, block_height;
} band_reader;

static tw_status choose_band(const tw_raster *raster, band_reader *r, tw_error *error) {
    const tw_gdal *gdal = r->gdal;
    int count = gdal->GDALGetRasterCount(raster->dataset), chosen = r->options->band;
    bool with_alpha = count == 2 && gdal->GDALGetRasterColorInterpretation(gdal->GDALGetRasterBand(
                                        raster->dataset, 2)) == GCI_AlphaBand;
    if (chosen < 0 || chosen > count || (!chosen && count != 1 && !with_alpha))
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the raster has %d bands: choose one of them with --band N", count);
    r->band = gdal->GDALGetRasterBand(raster->dataset, chosen ? chosen : 1);
    r->type = gdal->GDALGetRasterDataType(r->band);
    if (gdal->GDALDataTypeIsComplex(r->type))
        return tw_fail(error, TW_ERROR_FORMAT, "the raster holds complex numbers");
    gdal->GDALGetBlockSize(r->band, &r->block_width, &r->block_height);
    /* Only this driver keeps to the list of side files when it looks for a mask. */
    if (strcmp(raster->driver, "GTiff") == 0 && gdal->GDALGetMaskFlags(r->band) & GMF_PER_DATASET)
        r->mask = gdal->GDALGetMaskBand(r->band);
    return TW_OK;
}

/* Finds out, before much time or memory is spent, whether a TIFF holds what it promises. */
static tw_status check_contents(const tw_raster *raster, const band_reader *r, size_t file_size,
                                tw_error *error) {
    const tw_gdal *gdal = r->gdal;
    double cell_bytes = gdal->GDALGetDataTypeSizeBytes(r->type);
    double block_bytes = (double)r->block_width * r->block_height * cell_bytes *
                         gdal->GDALGetRasterCount(raster->dataset);
    bool holds = block_bytes <= fmax(TRUSTED_BYTES, (double)file_size * TW_MAX_DEFLATE_RATIO);
    if (holds && (double)r->width * r->height * cell_bytes > TRUSTED_BYTES) {
        /* A sparse file may leave out blocks, but one that lacks nearly all has a false size. */
        double percent = 100, last;
        int coverage = gdal->GDALGetDataCoverageStatus(r->band, 0, 0, r->width, r->height,
                                                       GDAL_DATA_COVERAGE_STATUS_EMPTY, &percent);
        if (coverage & GDAL_DATA_COVERAGE_STATUS_EMPTY)
            holds = (double)r->width * r->height <= (double)file_size * TW_MAX_DEFLATE_RATIO;
        holds = holds && gdal->GDALRasterIO(r->band, GF_Read, r->width - 1, r->height - 1, 1, 1,
                                            &last, 1, 1, GDT_Float64, 0, 0) == CE_None;
    }
    return holds ? TW_OK
                 : tw_fail(error, TW_ERROR_FORMAT,
                           "the header promises %d x %d cells in blocks of %d x %d, more than the "
                           "file holds",
                           r->width, r->height, r->block_width, r->block_height);
}

/* Keeps the file's own type where the core has it, which saves memory. */
static tw_type choose_type(band_reader *r) {
    switch (r->type) {
    case GDT_Byte:
        return TW_U8;
    case GDT_Int16:
        return TW_I16;
    case GDT_UInt16:
        return TW_U16;
    case GDT_Int32:
        return TW_I32;
    case GDT_Float32:
        return TW_F32;
    default:
        r->type = GDT_Float64;
        return TW_F64;
    }
}

static bool read_strip(const band_reader *r, GDALRasterBandH band, GDALDataType type, int top,
                       int rows, void *cells) {
    size_t row_bytes = (size_t)r->width * (size_t)r->gdal->GDALGetDataTypeSizeBytes(type);
    /* Each block is needed once, so GDAL's cache would only hold a second copy of the raster. */
    return r->gdal->GDALRasterIO(band, GF_Read, 0, top, r->width, rows,
                                 (char *)cells + (size_t)top * row_bytes, r->width, rows, type, 0,
                                 0) == CE_None &&
           r->gdal->GDALFlushRasterCache(band) == CE_None;
}

static tw_status read_cells(const band_reader *r, void *cells, tw_error *error) {
    uint8_t *mask = r->mask ? tw_files_mask(r->document, error) : NULL;
    if (r->mask && !mask)
        return TW_ERROR_MEMORY;
    int64_t strip = (int64_t)r->block_height * (1 + STRIP_CELLS / r->width / r->block_height);
    for (int64_t top = 0; top < r->height; top += strip) {
        int rows = (int)(r->height - top < strip ? r->height - top : strip);
        if (!read_strip(r, r->band, r->type, (int)top, rows, cells) ||
            (mask && !read_strip(r, r->mask, GDT_Byte, (int)top, rows, mask)))
            return tw_gdal_fail(r->gdal, TW_ERROR_FORMAT, "the raster is damaged or cut short",
                                error);
        if (r->options->progress &&
            !r->options->progress(r->options->context, (double)(top + rows) / r->height))
            return tw_fail(error, TW_ERROR_CANCELLED, "cancelled");
    }
    for (size_t i = 0, count = mask ? tw_document_tiles(r->document) : 0; i < count; i++)
        mask[i] = !mask[i];
    return TW_OK;
}

/* Before version 3.7, GDAL gives signed bytes as unsigned ones, with a remark. */
static void restore_signs(const band_reader *r, tw_stored_numbers *stored) {
    const char *remark = r->gdal->GDALGetMetadataItem(r->band, "PIXELTYPE", "IMAGE_STRUCTURE");
    if (r->type != GDT_Byte || !remark || strcmp(remark, "SIGNEDBYTE") != 0)
        return;
    uint8_t *bytes = (uint8_t *)stored->numbers.data;
    for (size_t i = 0, count = tw_document_tiles(r->document); i < count; i++)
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

static void choose_height_unit(const band_reader *r, tw_raster_units units,
                               tw_stored_numbers *stored) {
    const char *name = r->gdal->GDALGetRasterUnitType(r->band);
    double unit = *name ? unit_named(name) : units.vertical;
    stored->height_unit = unit ? unit : 1;
    if (unit || r->options->ignores_height)
        return;
    /* Heights on a grid in feet are sometimes feet and sometimes metres. */
    if (*name || (units.level && units.level != 1))
        stored->question = "the raster does not say whether its heights are metres or feet: add "
                           "--height-scale 1 for metres, or --height-scale 0.3048 for feet";
    else if (!r->document->georeference.present && stored->white)
        stored->question = tw_files_scale_question(r->options);
}

static tw_status read_band(band_reader *r, tw_raster_units units, tw_error *error) {
    const tw_gdal *gdal = r->gdal;
    tw_type type = choose_type(r);
    void *cells = tw_document_allocate(r->document, tw_document_tiles(r->document),
                                       (size_t)gdal->GDALGetDataTypeSizeBytes(r->type), error);
    tw_status status = cells ? read_cells(r, cells, error) : TW_ERROR_MEMORY;
    if (status != TW_OK) {
        tw_document_discard(r->document, cells);
        return status;
    }
    int has_no_data = false;
    tw_stored_numbers stored = {.numbers = {cells, type},
                                .white = type == TW_U8    ? UINT8_MAX
                                         : type == TW_U16 ? UINT16_MAX
                                                          : 0,
                                .no_data = gdal->GDALGetRasterNoDataValue(r->band, &has_no_data),
                                .factor = gdal->GDALGetRasterScale(r->band, NULL),
                                .offset = gdal->GDALGetRasterOffset(r->band, NULL)};
    stored.has_no_data = has_no_data;
    if (has_no_data)
        tw_document_note(r->document, "Cells with the no-data value %g are blocked.",
                         stored.no_data);
    if (r->mask)
        tw_document_note(r->document, "Masked cells are blocked.");
    restore_signs(r, &stored);
    choose_height_unit(r, units, &stored);
    return tw_files_take_numbers(r->document, &stored, r->options, error);
}

static tw_status read_dataset(const tw_raster *raster, const tw_file *file,
                              const tw_file_options *options, tw_document *document,
                              tw_error *error) {
    const tw_gdal *gdal = &raster->gdal;
    band_reader r = {.gdal = gdal,
                     .options = options,
                     .document = document,
                     .width = gdal->GDALGetRasterXSize(raster->dataset),
                     .height = gdal->GDALGetRasterYSize(raster->dataset)};
    bool tiff = strcmp(raster->driver, "GTiff") == 0;
    double transform[6];
    bool placed = gdal->GDALGetGeoTransform(raster->dataset, transform) == CE_None;
    const char *format =
        !tiff    ? strcmp(raster->driver, "AAIGrid") == 0 ? "Esri ASCII grid" : "SRTM tile"
        : placed ? "GeoTIFF"
                 : "TIFF image";
    const tw_grid grid = TW_SQUARE8;
    tw_raster_units units = {0};
    tw_status status = tw_document_start_rows(document, format, (size_t)r.width, (size_t)r.height,
                                              placed ? &grid : NULL, &options->read, error);
    if (status == TW_OK)
        status = choose_band(raster, &r, error);
    if (status == TW_OK && tiff)
        status = check_contents(raster, &r, file->size, error);
    if (status == TW_OK && placed) {
        document->georeference.present = true;
        memcpy(document->georeference.transform, transform, sizeof transform);
        status = tw_raster_measure(raster, options, document, &units, error);
    } else if (status == TW_OK && (options->crs || options->units)) {
        status = tw_fail(error, TW_ERROR_ARGUMENT,
                         "the TIFF has no coordinates for --crs or --units; use --cell-size");
    }
    return status == TW_OK ? read_band(&r, units, error) : status;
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
