/* Converts between coordinate systems, and compares them. */
#include "gdal_calls.h"

#include <math.h>

typedef struct system_pair {
    tw_gdal gdal;
    OGRSpatialReferenceH first, second;
} system_pair;

static void close_pair(const system_pair *pair) {
    if (pair->first)
        pair->gdal.OSRRelease(pair->first);
    if (pair->second)
        pair->gdal.OSRRelease(pair->second);
    tw_gdal_end(&pair->gdal);
}

/* Heights play no part, so both lose their vertical datum. */
static tw_status open_pair(system_pair *pair, const char *first, const char *second,
                           tw_error *error) {
    tw_status status = tw_gdal_begin(&pair->gdal, error);
    if (status != TW_OK)
        return status;
    pair->first = tw_gdal_system(&pair->gdal, first);
    pair->second = tw_gdal_system(&pair->gdal, second);
    if (!pair->first || !pair->second) {
        status = tw_gdal_fail(&pair->gdal, TW_ERROR_FORMAT, "unknown coordinate system", error);
        close_pair(pair);
        return status;
    }
    pair->gdal.OSRStripVertical(pair->first);
    pair->gdal.OSRStripVertical(pair->second);
    return TW_OK;
}

tw_status tw_raster_convert(const char *wkt, tw_coordinates to, size_t count, double *x, double *y,
                            tw_error *error) {
    const char *wgs84 = "EPSG:4326";
    bool to_map = to == TW_MAP_COORDINATES;
    system_pair pair;
    tw_status status = open_pair(&pair, to_map ? wgs84 : wkt, to_map ? wkt : wgs84, error);
    if (status != TW_OK)
        return status;
    OGRCoordinateTransformationH conversion =
        pair.gdal.OCTNewCoordinateTransformation(pair.first, pair.second);
    bool good =
        conversion && (!count || pair.gdal.OCTTransform(conversion, (int)count, x, y, NULL));
    for (size_t i = 0; i < count; i++)
        good = good && isfinite(x[i] + y[i]);
    if (!good)
        status = tw_gdal_fail(&pair.gdal, TW_ERROR_ARGUMENT,
                              "cannot convert between the raster's coordinates and WGS 84", error);
    if (conversion)
        pair.gdal.OCTDestroyCoordinateTransformation(conversion);
    close_pair(&pair);
    return status;
}

tw_status tw_raster_compare_systems(const char *base, const char *layer, tw_error *error) {
    system_pair pair;
    tw_status status = open_pair(&pair, base, layer, error);
    if (status != TW_OK)
        return status;
    if (!pair.gdal.OSRIsSame(pair.first, pair.second))
        status = tw_fail(error, TW_ERROR_FORMAT,
                         "the layer does not line up with the map: it is in %s, and the map in %s; "
                         "reproject it, as gdalwarp does",
                         pair.gdal.OSRGetName(pair.second), pair.gdal.OSRGetName(pair.first));
    close_pair(&pair);
    return status;
}
