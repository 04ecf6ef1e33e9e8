/* Finds the cell at a point, and checks that two rasters lie on each other. */
#include "raster.h"

#include <math.h>

#define ALIGNMENT 0.01 /* of a cell: room for the rounded numbers of a text header */

static void to_cells(const tw_georeference *place, double x, double y, double *column,
                     double *row) {
    const double *t = place->transform;
    double determinant = t[1] * t[5] - t[2] * t[4];
    *column = ((x - t[0]) * t[5] - (y - t[3]) * t[2]) / determinant;
    *row = ((y - t[3]) * t[1] - (x - t[0]) * t[4]) / determinant;
}

tw_status tw_raster_require(const tw_document *document, tw_coordinates coordinates,
                            tw_error *error) {
    if (!document->georeference.present)
        return tw_fail(error, TW_ERROR_ARGUMENT, "this needs a georeferenced raster");
    if (coordinates == TW_LATITUDE_LONGITUDE && !document->georeference.wkt)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "this needs latitude and longitude, but the raster states no coordinate "
                       "system; add --crs EPSG:N");
    return TW_OK;
}

static bool find_cell(const tw_document *raster, double x, double y, tw_tile *tile) {
    double column, row;
    to_cells(&raster->georeference, x, y, &column, &row);
    /* A point on a border must not change sides with the rounding of its digits. */
    const double slack = 1e-7;
    int32_t width = raster->map.width, height = raster->map.height;
    if (!(column >= -slack && row >= -slack && column <= width + slack && row <= height + slack))
        return false;
    *tile =
        (tw_tile){(int32_t)fmin(column + slack, width - 1), (int32_t)fmin(row + slack, height - 1)};
    return true;
}

static tw_status refuse_point(const tw_document *raster, tw_coordinates coordinates,
                              tw_error *error) {
    double x[2], y[2];
    tw_raster_place(&raster->georeference, 0, 0, &x[0], &y[0]);
    tw_raster_place(&raster->georeference, raster->map.width, raster->map.height, &x[1], &y[1]);
    bool angles = coordinates == TW_LATITUDE_LONGITUDE &&
                  tw_raster_convert(raster->georeference.wkt, TW_WGS84, 2, x, y, NULL) == TW_OK;
    const double *first = angles ? y : x, *second = angles ? x : y;
    return tw_fail(error, TW_ERROR_OFF_MAP,
                   "the point is off the map, whose corners are at %s %.9g,%.9g and %.9g,%.9g",
                   angles ? "latitude,longitude" : "x,y", first[0], second[0], first[1], second[1]);
}

tw_status tw_locate(const tw_document *raster, tw_coordinates coordinates, double first,
                    double second, tw_tile *tile, tw_error *error) {
    TW_TRY(tw_raster_require(raster, coordinates, error));
    if (coordinates == TW_MAP_COORDINATES)
        return find_cell(raster, first, second, tile) ? TW_OK
                                                      : refuse_point(raster, coordinates, error);
    double x = second, y = first;
    if (!(fabs(first) <= 90) ||
        tw_raster_convert(TW_WGS84, raster->georeference.wkt, 1, &x, &y, NULL) != TW_OK)
        return refuse_point(raster, coordinates, error);
    /* Rasters in degrees may count longitudes past 180. */
    bool degrees = fabs(remainder(x - second, 360)) < 0.1 && fabs(y - first) < 0.1;
    if (find_cell(raster, x, y, tile) ||
        (degrees && (find_cell(raster, x + 360, y, tile) || find_cell(raster, x - 360, y, tile))))
        return TW_OK;
    return refuse_point(raster, coordinates, error);
}

tw_status tw_check_alignment(const tw_document *base, const tw_document *layer, tw_error *error) {
    const tw_georeference *ours = &base->georeference, *theirs = &layer->georeference;
    if (!ours->present || !theirs->present)
        return TW_OK;
    double x[4], y[4], column, row;
    for (int corner = 0; corner < 4; corner++)
        tw_raster_place(theirs, corner & 1 ? layer->map.width : 0,
                        corner & 2 ? layer->map.height : 0, &x[corner], &y[corner]);
    /* Programs spell one coordinate system in many ways, so only where the corners fall counts. */
    bool respelt = ours->wkt && theirs->wkt && strcmp(ours->wkt, theirs->wkt) != 0;
    if (respelt && tw_raster_convert(theirs->wkt, ours->wkt, 4, x, y, NULL) != TW_OK)
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the layer does not line up with the map: it is in another coordinate "
                       "system; reproject it, as gdalwarp does");
    for (int corner = 0; corner < 4; corner++) {
        to_cells(ours, x[corner], y[corner], &column, &row);
        column -= corner & 1 ? base->map.width : 0;
        row -= corner & 2 ? base->map.height : 0;
        if (!(fabs(column) <= ALIGNMENT && fabs(row) <= ALIGNMENT))
            return tw_fail(error, TW_ERROR_FORMAT,
                           "the layer does not line up with the map: a corner is %.3g columns and "
                           "%.3g rows away%s; resample it, as gdalwarp does",
                           fabs(column), fabs(row),
                           respelt ? ", and the coordinate systems differ" : "");
    }
    return TW_OK;
}
