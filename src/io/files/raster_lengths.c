/* Works out the true width and height, in metres, of the cells in each row of a raster. */
#include "gdal_calls.h"

#include <math.h>

/* National grids and UTM zones are drawn to keep within this of true scale. Their own metres are
 * what surveyors and other tools report, so they are kept. */
#define TRUE_SCALE 0.005
/* One size a row cannot stand for cells that differ from it by more than this. */
#define WORST_DISTORTION 0.02
#define FOOT 0.3048

typedef struct surveyor {
    const tw_gdal *gdal;
    tw_document *document;
    OGRCoordinateTransformationH to_angles; /* NULL if the coordinates are angles already */
    double radians_per_unit, major_axis, minor_axis;
    double *widths, *heights;
} surveyor;

/* ---- Distances on the ellipsoid ---- */

static bool point_in_space(const surveyor *s, double column, double row, double point[3]) {
    double x, y;
    tw_raster_place(&s->document->georeference, column, row, &x, &y);
    if (s->to_angles && !s->gdal->OCTTransform(s->to_angles, 1, &x, &y, NULL))
        return false;
    double longitude = x * s->radians_per_unit, latitude = y * s->radians_per_unit;
    double a = s->major_axis, b = s->minor_axis;
    double across = a * cos(latitude), up = b * sin(latitude), norm = hypot(across, up);
    point[0] = a * across / norm * cos(longitude);
    point[1] = a * across / norm * sin(longitude);
    point[2] = b * up / norm;
    return true;
}

/* The length of a step of dx, dy cells that is centred on a cell; NaN off the Earth. */
static double step_length(const surveyor *s, int32_t column, int32_t row, double dx, double dy) {
    double from[3], to[3];
    if (!point_in_space(s, column + 0.5 - dx / 2, row + 0.5 - dy / 2, from) ||
        !point_in_space(s, column + 0.5 + dx / 2, row + 0.5 + dy / 2, to))
        return NAN;
    double chord = hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
    return 2 * s->major_axis * asin(chord / (2 * s->major_axis));
}

/* How far true steps are from what the rows' sizes give, at the raster's corners, sides and middle.
 */
static double distortion(const surveyor *s) {
    const tw_map_options *map = &s->document->map;
    static const double steps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    double worst = 0;
    for (int place = 0; place < 9; place++) {
        int32_t column = (map->width - 1) * (place % 3) / 2;
        int32_t row = (map->height - 1) * (place / 3) / 2;
        for (int i = 0; i < 4; i++) {
            double dx = steps[i][0], dy = steps[i][1];
            double assumed = hypot(dx * s->widths[row], dy * s->heights[row]);
            worst = fmax(worst, fabs(step_length(s, column, row, dx, dy) / assumed - 1));
        }
    }
    return worst;
}

static tw_status measure_rows(const surveyor *s, tw_error *error) {
    const tw_map_options *map = &s->document->map;
    for (int32_t row = 0; row < map->height; row++) {
        s->heights[row] = step_length(s, map->width / 2, row, 0, 1);
        double width = step_length(s, map->width / 2, row, 1, 0);
        s->widths[row] = fmax(width, s->heights[row] * 1e-6); /* a row on a pole has no width */
        if (!(s->heights[row] > 0 && width >= 0))
            return tw_fail(error, TW_ERROR_FORMAT,
                           "row %d is off the Earth in the raster's coordinate system; correct it "
                           "with --crs or --units",
                           (int)row);
    }
    return TW_OK;
}

/* ---- The kinds of coordinate system ---- */

static tw_status use_map_units(const surveyor *s, double unit, tw_error *error) {
    const double *t = s->document->georeference.transform;
    double width = hypot(t[1], t[4]), height = hypot(t[2], t[5]);
    if (fabs(t[1] * t[2] + t[4] * t[5]) > 1e-6 * width * height)
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the raster's cells are sheared; resample it, as gdalwarp does");
    for (int32_t row = 0; row < s->document->map.height; row++) {
        s->widths[row] = width * unit;
        s->heights[row] = height * unit;
    }
    return TW_OK;
}

/* Whether all cell centres are within these bounds of x and y. */
static bool lies_within(const tw_document *document, double most_x, double most_y) {
    for (int corner = 0; corner < 4; corner++) {
        double x, y;
        tw_raster_place(&document->georeference, corner & 1 ? document->map.width - 0.5 : 0.5,
                        corner & 2 ? document->map.height - 0.5 : 0.5, &x, &y);
        if (fabs(x) > most_x || fabs(y) > most_y)
            return false;
    }
    return true;
}

static void use_ellipsoid(surveyor *s, OGRSpatialReferenceH angles) {
    s->radians_per_unit = s->gdal->OSRGetAngularUnits(angles, NULL);
    s->major_axis = s->gdal->OSRGetSemiMajor(angles, NULL);
    s->minor_axis = s->gdal->OSRGetSemiMinor(angles, NULL);
}

static tw_status check_distortion(const surveyor *s, tw_error *error) {
    double worst = distortion(s);
    if (worst > WORST_DISTORTION)
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the projection distorts lengths along a row by up to %.0f%%; reproject the "
                       "raster, as gdalwarp does, or take its coordinates as true with --units",
                       100 * worst);
    if (worst > 1e-4)
        tw_document_note(s->document, "Lengths are true to within %.2g%%.", 100 * worst);
    return TW_OK;
}

static tw_status measure_geographic(surveyor *s, OGRSpatialReferenceH system, tw_error *error) {
    use_ellipsoid(s, system);
    const double *t = s->document->georeference.transform;
    if (!lies_within(s->document, INFINITY,
                     90.000001 * TW_RADIANS_PER_DEGREE / s->radians_per_unit))
        return tw_fail(error, TW_ERROR_FORMAT,
                       "the raster's latitudes pass 90 degrees; correct it with --crs or --units");
    tw_status status = measure_rows(s, error);
    return status == TW_OK && (t[2] || t[4]) ? check_distortion(s, error) : status;
}

static tw_status measure_projected(surveyor *s, OGRSpatialReferenceH system, double unit,
                                   tw_error *error) {
    const tw_gdal *gdal = s->gdal;
    tw_status status = use_map_units(s, unit, error);
    OGRSpatialReferenceH angles = status == TW_OK ? gdal->OSRCloneGeogCS(system) : NULL;
    if (angles) {
        gdal->OSRSetAxisMappingStrategy(angles, OAMS_TRADITIONAL_GIS_ORDER);
        use_ellipsoid(s, angles);
        s->to_angles = gdal->OCTNewCoordinateTransformation(system, angles);
        gdal->OSRRelease(angles);
    }
    if (!s->to_angles)
        return status != TW_OK
                   ? status
                   : tw_gdal_fail(gdal, TW_ERROR_FORMAT,
                                  "the projection is unknown; use --crs or --units", error);
    const char *method = gdal->OSRGetAttrValue(system, "PROJECTION", 0);
    if ((method && strncmp(method, "Mercator", 8) == 0) || distortion(s) > TRUE_SCALE) {
        tw_document_note(s->document, "The projection's scale is corrected in each row.");
        status = measure_rows(s, error);
        status = status == TW_OK ? check_distortion(s, error) : status;
    }
    gdal->OCTDestroyCoordinateTransformation(s->to_angles);
    return status;
}

/* Unknown units only scale the answer, unless they may be degrees or must be metres. */
static tw_status measure_unstated(const surveyor *s, const tw_file_options *options,
                                  tw_error *error) {
    tw_document *document = s->document;
    TW_TRY(use_map_units(s, 1, error));
    double width = s->widths[0], height = s->heights[0];
    if (options->has_cell_size && fabs(width / height - 1) < 1e-6) {
        tw_document_discard(document, s->widths);
        tw_document_discard(document, s->heights);
        document->map.cell_widths = document->map.cell_heights = NULL;
    } else if (options->has_cell_size || options->needs_metres ||
               (width < 1 && lies_within(document, 360, 90))) {
        tw_files_ask(
            document,
            "the raster states no units for its cells of %g x %g: add --units metres, feet "
            "or degrees, or --crs EPSG:N%s",
            width, height,
            options->has_cell_size ? ", instead of --cell-size" : ", or --cell-size METRES");
    } else {
        tw_document_note(document, "The raster states no units (see --units); cells are %g x %g.",
                         width, height);
    }
    return TW_OK;
}

/* ---- Choosing the coordinate system ---- */

static bool is_plain_code(const char *crs) {
    return !strstr(crs, "://") && !strstr(crs, "/vsi");
}

static tw_status choose_system(const tw_raster *raster, const tw_file_options *options,
                               OGRSpatialReferenceH *system, tw_error *error) {
    const tw_gdal *gdal = &raster->gdal;
    OGRSpatialReferenceH own = gdal->GDALGetSpatialRef(raster->dataset);
    bool angles = own && gdal->OSRIsGeographic(own);
    *system = NULL;
    if (options->crs && options->units)
        return tw_fail(error, TW_ERROR_ARGUMENT, "give --crs or --units, not both");
    if (options->crs || (options->units == TW_UNITS_DEGREES && !angles)) {
        const char *crs = options->crs ? options->crs : TW_WGS84;
        *system = is_plain_code(crs) ? tw_gdal_system(gdal, crs) : NULL;
        if (!*system)
            return tw_fail(error, TW_ERROR_ARGUMENT,
                           "--crs: \"%.80s\" is no known coordinate system; give a code such as "
                           "EPSG:32632",
                           crs);
    } else if (own && !(angles && options->units && options->units != TW_UNITS_DEGREES)) {
        *system = gdal->OSRClone(own);
        gdal->OSRSetAxisMappingStrategy(*system, OAMS_TRADITIONAL_GIS_ORDER);
    }
    return TW_OK;
}

static tw_status keep_system(const surveyor *s, OGRSpatialReferenceH system, tw_error *error) {
    const char *const format[] = {"FORMAT=WKT2_2019", NULL};
    char *wkt = NULL, *kept = NULL;
    if (s->gdal->OSRExportToWktEx(system, &wkt, format) == OGRERR_NONE)
        kept = tw_document_allocate(s->document, strlen(wkt) + 1, 1, NULL);
    if (kept)
        memcpy(kept, wkt, strlen(wkt) + 1);
    s->gdal->VSIFree(wkt);
    s->document->georeference.wkt = kept;
    const char *name = s->gdal->OSRGetName(system);
    tw_document_note(s->document, "Coordinate system: %s.",
                     tw_excerpt_of(tw_files_span(name ? name : "unnamed")).text);
    return kept ? TW_OK : tw_files_no_memory(error);
}

static tw_status measure(surveyor *s, OGRSpatialReferenceH system, const tw_file_options *options,
                         tw_raster_units *units, tw_error *error) {
    const tw_gdal *gdal = s->gdal;
    bool geographic = system && gdal->OSRIsGeographic(system);
    bool projected = system && gdal->OSRIsProjected(system);
    TW_TRY(geographic || projected ? keep_system(s, system, error) : TW_OK);
    if (system && gdal->OSRIsCompound(system))
        units->vertical = gdal->OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
    if (geographic)
        return measure_geographic(s, system, error);
    if (options->units) {
        units->level = options->units == TW_UNITS_FEET ? FOOT : 1;
        return use_map_units(s, units->level, error);
    }
    char *name = NULL;
    double unit = system ? gdal->OSRGetLinearUnits(system, &name) : 0;
    if (!(unit > 0) || (!projected && (!name || tw_files_among("unknown ", name))))
        return measure_unstated(s, options, error);
    units->level = unit;
    return projected ? measure_projected(s, system, unit, error) : use_map_units(s, unit, error);
}

tw_status tw_raster_measure(const tw_raster *raster, const tw_file_options *options,
                            tw_document *document, tw_raster_units *units, tw_error *error) {
    const double *t = document->georeference.transform;
    if (!isnormal(t[1] * t[5] - t[2] * t[4]) || !isfinite(t[0] + t[3]))
        return tw_fail(error, TW_ERROR_FORMAT, "the raster's cells have no usable size or place");
    size_t rows = (size_t)document->map.height;
    surveyor s = {.gdal = &raster->gdal,
                  .document = document,
                  .widths = tw_document_allocate(document, rows, sizeof(double), error),
                  .heights = tw_document_allocate(document, rows, sizeof(double), error)};
    document->map.cell_widths = s.widths;
    document->map.cell_heights = s.heights;
    if (!s.widths || !s.heights)
        return TW_ERROR_MEMORY;
    OGRSpatialReferenceH system;
    tw_status status = choose_system(raster, options, &system, error);
    if (status == TW_OK)
        status = measure(&s, system, options, units, error);
    if (system)
        raster->gdal.OSRRelease(system);
    if (status == TW_OK && (units->level || document->georeference.wkt))
        tw_document_note(document, "Cells in the middle row are %.6g m x %.6g m.",
                         s.widths[rows / 2], s.heights[rows / 2]);
    return status;
}
