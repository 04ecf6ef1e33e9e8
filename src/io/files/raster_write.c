/* Writes a field as a GeoTIFF, strip by strip, so that no copy of it is held. */
#include "gdal_calls.h"

#include <math.h>
#include <stdlib.h>

enum { STRIP_CELLS = 1 << 15 };

static tw_status write_strips(const tw_gdal *gdal, GDALRasterBandH band, const tw_map_options *map,
                              const tw_field *field, tw_error *error) {
    int width, rows;
    gdal->GDALGetBlockSize(band, &width, &rows);
    double *costs = calloc((size_t)width * (size_t)rows, sizeof *costs);
    tw_status status = costs ? TW_OK : tw_files_no_memory(error);
    for (int top = 0; top < map->height && status == TW_OK; top += rows) {
        size_t count =
            (size_t)width * (size_t)(map->height - top < rows ? map->height - top : rows);
        status = tw_field_read(field, (tw_tile){0, top}, count, costs, NULL, error);
        for (size_t i = 0; i < count; i++)
            costs[i] = costs[i] < INFINITY ? costs[i] : (double)NAN;
        if (status == TW_OK && gdal->GDALWriteBlock(band, 0, top / rows, costs) != CE_None)
            status = tw_gdal_fail(gdal, TW_ERROR_FILE, "could not write", error);
    }
    free(costs);
    return status;
}

static tw_status write_dataset(const tw_gdal *gdal, const tw_document *document,
                               const tw_field *field, const char *path, tw_error *error) {
    const tw_map_options *map = &document->map;
    char strip[32];
    snprintf(strip, sizeof strip, "BLOCKYSIZE=%d", 1 + STRIP_CELLS / (int)map->width);
    char *options[] = {strip, NULL};
    GDALDatasetH dataset = gdal->GDALCreate(gdal->GDALGetDriverByName("GTiff"), path, map->width,
                                            map->height, 1, GDT_Float64, (void *)options);
    if (!dataset)
        return tw_gdal_fail(gdal, TW_ERROR_FILE, "could not write", error);
    tw_georeference place = document->georeference;
    if (place.present)
        gdal->GDALSetGeoTransform(dataset, place.transform);
    if (place.wkt)
        gdal->GDALSetProjection(dataset, place.wkt);
    GDALRasterBandH band = gdal->GDALGetRasterBand(dataset, 1);
    gdal->GDALSetRasterNoDataValue(band, NAN);
    tw_status status = write_strips(gdal, band, map, field, error);
    /* Closing writes the last of the file, and tells of a failure only in this way. */
    gdal->CPLErrorReset();
    gdal->GDALClose(dataset);
    if (status == TW_OK && gdal->CPLGetLastErrorType() >= CE_Failure)
        status = tw_gdal_fail(gdal, TW_ERROR_FILE, "could not write", error);
    return status;
}

tw_status tw_write_geotiff(const tw_document *document, const tw_field *field, const char *path,
                           tw_error *error) {
    if (document->frame.stagger != TW_STAGGER_NONE)
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "a staggered map cannot be written as a raster");
    char local[TW_GDAL_PATH_SIZE];
    tw_gdal gdal;
    tw_status status = tw_gdal_local_path(path, local, error);
    if (status == TW_OK)
        status = tw_gdal_begin(&gdal, error);
    if (status != TW_OK)
        return status;
    /* A side file would be left behind if the caller renames the result. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    status = write_dataset(&gdal, document, field, local, error);
    gdal.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", NULL);
    tw_gdal_end(&gdal);
    return status;
}
