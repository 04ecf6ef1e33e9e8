/* Converts points from one coordinate system to another. */
#include "gdal_calls.h"

#include <math.h>

static bool convert(const tw_gdal *gdal, OGRSpatialReferenceH from, OGRSpatialReferenceH to,
                    size_t count, double *x, double *y) {
    /* Heights play no part, and a vertical datum could call for a grid that is not installed. */
    gdal->OSRStripVertical(from);
    gdal->OSRStripVertical(to);
    OGRCoordinateTransformationH conversion = gdal->OCTNewCoordinateTransformation(from, to);
    if (!conversion)
        return false;
    bool good = !count || gdal->OCTTransform(conversion, (int)count, x, y, NULL);
    gdal->OCTDestroyCoordinateTransformation(conversion);
    for (size_t i = 0; i < count; i++)
        good = good && isfinite(x[i] + y[i]);
    return good;
}

tw_status tw_raster_convert(const char *from, const char *to, size_t count, double *x, double *y,
                            tw_error *error) {
    tw_gdal gdal;
    TW_TRY(tw_gdal_begin(&gdal, error));
    OGRSpatialReferenceH source = tw_gdal_system(&gdal, from), target = tw_gdal_system(&gdal, to);
    tw_status status = TW_OK;
    if (!source || !target || !convert(&gdal, source, target, count, x, y))
        status = tw_gdal_fail(&gdal, TW_ERROR_ARGUMENT, "cannot convert the coordinates", error);
    if (source)
        gdal.OSRRelease(source);
    if (target)
        gdal.OSRRelease(target);
    tw_gdal_end(&gdal);
    return status;
}
