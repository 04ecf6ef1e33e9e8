/* Places on a raster. This header does not need GDAL. */
#ifndef TILEWAY_FILES_RASTER_H
#define TILEWAY_FILES_RASTER_H

#include "readers.h"

/* The map coordinates of a point given in cells from the top left corner. */
static inline void tw_raster_place(const tw_georeference *place, double column, double row,
                                   double *x, double *y) {
    const double *t = place->transform;
    *x = t[0] + column * t[1] + row * t[2];
    *y = t[3] + column * t[4] + row * t[5];
}

#define TW_WGS84 "EPSG:4326"

/* Converts points between two coordinate systems, in each of which x runs east. */
tw_status tw_raster_convert(const char *from, const char *to, size_t count, double *x, double *y,
                            tw_error *error);
/* TW_ERROR_ARGUMENT, naming the option that would help, if the document has no such coordinates. */
tw_status tw_raster_require(const tw_document *document, tw_coordinates coordinates,
                            tw_error *error);

#endif
