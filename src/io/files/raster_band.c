/* Chooses a raster's band, checks that the file holds it, and reads its cells. */
#include "gdal_calls.h"

#include <math.h>

enum {
    STRIP_CELLS = 1 << 20,
    TRUSTED_BYTES = 1 << 25 /* a header may claim this much without proof */
};

static tw_status choose_band(const tw_raster *raster, tw_band *b, tw_error *error) {
    const tw_gdal *gdal = b->gdal;
    int count = gdal->GDALGetRasterCount(raster->dataset), chosen = b->options->band;
    bool with_alpha = count == 2 && gdal->GDALGetRasterColorInterpretation(gdal->GDALGetRasterBand(
                                        raster->dataset, 2)) == GCI_AlphaBand;
    if (chosen < 0 || chosen > count || (!chosen && count != 1 && !with_alpha))
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the raster has %d bands: choose one of them with --band N", count);
    b->band = gdal->GDALGetRasterBand(raster->dataset, chosen ? chosen : 1);
    b->type = gdal->GDALGetRasterDataType(b->band);
    if (gdal->GDALDataTypeIsComplex(b->type))
        return tw_fail(error, TW_ERROR_FORMAT, "the raster holds complex numbers");
    gdal->GDALGetBlockSize(b->band, &b->block_width, &b->block_height);
    /* Only this driver keeps to the list of side files when it looks for a mask. */
    if (strcmp(raster->driver, "GTiff") == 0 && gdal->GDALGetMaskFlags(b->band) & GMF_PER_DATASET)
        b->mask = gdal->GDALGetMaskBand(b->band);
    return TW_OK;
}

/* Finds out, before much time or memory is spent, whether a TIFF holds what it promises. */
static tw_status check_contents(const tw_raster *raster, const tw_band *b, size_t file_size,
                                tw_error *error) {
    const tw_gdal *gdal = b->gdal;
    double cell_bytes = gdal->GDALGetDataTypeSizeBytes(b->type);
    double block_bytes = (double)b->block_width * b->block_height * cell_bytes *
                         gdal->GDALGetRasterCount(raster->dataset);
    bool holds = block_bytes <= fmax(TRUSTED_BYTES, (double)file_size * TW_MAX_DEFLATE_RATIO);
    if (holds && (double)b->width * b->height * cell_bytes > TRUSTED_BYTES) {
        /* A sparse file may leave out blocks, but one that lacks nearly all has a false size. */
        double percent = 100, last;
        int coverage = gdal->GDALGetDataCoverageStatus(b->band, 0, 0, b->width, b->height,
                                                       GDAL_DATA_COVERAGE_STATUS_EMPTY, &percent);
        if (coverage & GDAL_DATA_COVERAGE_STATUS_EMPTY)
            holds = (double)b->width * b->height <= (double)file_size * TW_MAX_DEFLATE_RATIO;
        holds = holds && gdal->GDALRasterIO(b->band, GF_Read, b->width - 1, b->height - 1, 1, 1,
                                            &last, 1, 1, GDT_Float64, 0, 0) == CE_None;
    }
    return holds ? TW_OK
                 : tw_fail(error, TW_ERROR_FORMAT,
                           "the header promises %d x %d cells in blocks of %d x %d, more than the "
                           "file holds",
                           b->width, b->height, b->block_width, b->block_height);
}

/* Keeps the file's own type where the core has it, which saves memory. */
static tw_type choose_type(tw_band *b) {
    switch (b->type) {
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
        b->type = GDT_Float64;
        return TW_F64;
    }
}

static bool read_strip(const tw_band *b, GDALRasterBandH band, GDALDataType type, int top, int rows,
                       void *cells) {
    size_t row_bytes = (size_t)b->width * (size_t)b->gdal->GDALGetDataTypeSizeBytes(type);
    /* Each block is needed once, so GDAL's cache would only hold a second copy of the raster. */
    return b->gdal->GDALRasterIO(band, GF_Read, 0, top, b->width, rows,
                                 (char *)cells + (size_t)top * row_bytes, b->width, rows, type, 0,
                                 0) == CE_None &&
           b->gdal->GDALFlushRasterCache(band) == CE_None;
}

tw_status tw_band_open(tw_band *b, const tw_raster *raster, size_t file_size, tw_error *error) {
    b->gdal = &raster->gdal;
    b->width = b->document->map.width;
    b->height = b->document->map.height;
    TW_TRY(choose_band(raster, b, error));
    if (strcmp(raster->driver, "GTiff") == 0)
        TW_TRY(check_contents(raster, b, file_size, error));
    b->cell_type = choose_type(b);
    return TW_OK;
}

tw_status tw_band_read(const tw_band *b, void *cells, tw_error *error) {
    uint8_t *mask = b->mask ? tw_files_mask(b->document, error) : NULL;
    if (b->mask && !mask)
        return TW_ERROR_MEMORY;
    int64_t strip = (int64_t)b->block_height * (1 + STRIP_CELLS / b->width / b->block_height);
    for (int64_t top = 0; top < b->height; top += strip) {
        int rows = (int)(b->height - top < strip ? b->height - top : strip);
        if (!read_strip(b, b->band, b->type, (int)top, rows, cells) ||
            (mask && !read_strip(b, b->mask, GDT_Byte, (int)top, rows, mask)))
            return tw_gdal_fail(b->gdal, TW_ERROR_FORMAT, "the raster is damaged or cut short",
                                error);
        if (b->options->progress &&
            !b->options->progress(b->options->context, (double)(top + rows) / b->height))
            return tw_fail(error, TW_ERROR_CANCELLED, "cancelled");
    }
    for (size_t i = 0, count = mask ? tw_document_tiles(b->document) : 0; i < count; i++)
        mask[i] = !mask[i];
    return TW_OK;
}
