/* GDAL takes tens of milliseconds to load, so it is opened on first need instead of being linked.
 */
#ifndef TILEWAY_FILES_GDAL_CALLS_H
#define TILEWAY_FILES_GDAL_CALLS_H

#include "raster.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

// clang-format off
#define TW_GDAL_FUNCTIONS(X) \
    X(CPLErrorReset) X(CPLGetLastErrorMsg) X(CPLGetLastErrorType) X(CPLPopErrorHandler) \
    X(CPLPushErrorHandler) X(CPLQuietErrorHandler) X(CPLSetThreadLocalConfigOption) \
    X(GDALClose) X(GDALCreate) X(GDALDataTypeIsComplex) X(GDALFlushRasterCache) \
    X(GDALGetBlockSize) X(GDALGetDataCoverageStatus) X(GDALGetDataTypeSizeBytes) \
    X(GDALGetDriverByName) X(GDALGetGeoTransform) X(GDALGetMaskBand) \
    X(GDALGetMaskFlags) X(GDALGetMetadataItem) X(GDALGetRasterBand) \
    X(GDALGetRasterColorInterpretation) X(GDALGetRasterCount) X(GDALGetRasterDataType) \
    X(GDALGetRasterNoDataValue) X(GDALGetRasterOffset) X(GDALGetRasterScale) \
    X(GDALGetRasterUnitType) X(GDALGetRasterXSize) X(GDALGetRasterYSize) X(GDALGetSpatialRef) \
    X(GDALOpenEx) X(GDALRasterIO) X(GDALRegister_AAIGrid) X(GDALRegister_GTiff) \
    X(GDALRegister_SRTMHGT) X(GDALSetGeoTransform) X(GDALSetProjection) \
    X(GDALSetRasterNoDataValue) X(GDALWriteBlock) \
    X(OCTDestroyCoordinateTransformation) X(OCTNewCoordinateTransformation) X(OCTTransform) \
    X(OSRClone) X(OSRCloneGeogCS) X(OSRExportToWktEx) X(OSRGetAngularUnits) X(OSRGetAttrValue) \
    X(OSRGetLinearUnits) X(OSRGetName) X(OSRGetSemiMajor) X(OSRGetSemiMinor) \
    X(OSRGetTargetLinearUnits) X(OSRIsCompound) X(OSRIsGeographic) X(OSRIsProjected) \
    X(OSRNewSpatialReference) X(OSRRelease) X(OSRSetAxisMappingStrategy) X(OSRSetFromUserInput) \
    X(OSRSetPROJEnableNetwork) X(OSRStripVertical) \
    X(VSIFCloseL) X(VSIFileFromMemBuffer) X(VSIFree) X(VSIUnlink)
// clang-format on

typedef struct tw_gdal {
#define TW_GDAL_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    TW_GDAL_FUNCTIONS(TW_GDAL_MEMBER)
#undef TW_GDAL_MEMBER
} tw_gdal;

/* After a success, this thread's GDAL messages are held back until tw_gdal_end. */
tw_status tw_gdal_begin(tw_gdal *gdal, tw_error *error);
void tw_gdal_end(const tw_gdal *gdal);
/* Fails with GDAL's last message after `lead`. */
tw_status tw_gdal_fail(const tw_gdal *gdal, tw_status status, const char *lead, tw_error *error);

enum { TW_GDAL_PATH_SIZE = 4096 };

/* Spells a path so that GDAL cannot take it for an address or a driver's prefix. */
tw_status tw_gdal_local_path(const char *path, char local[TW_GDAL_PATH_SIZE], tw_error *error);
/* A coordinate system, with x east, from WKT or a code; NULL if there is none such. */
OGRSpatialReferenceH tw_gdal_system(const tw_gdal *gdal, const char *definition);

/* ---- raster_open.c ---- */

typedef struct tw_raster {
    tw_gdal gdal;
    const char *driver;
    GDALDatasetH dataset;
    char *text, *projection; /* copies that GDAL reads in place of the files, or NULL */
    char memory_name[2][64]; /* their names in its memory, or empty */
} tw_raster;

/* Call tw_raster_close whatever this returns. `raster` must be zeroed but for `gdal`. */
tw_status tw_raster_open(tw_raster *raster, const tw_file *file, const tw_file_options *options,
                         tw_error *error);
void tw_raster_close(tw_raster *raster);

/* ---- raster_band.c ---- */

typedef struct tw_band {
    const tw_gdal *gdal;
    const tw_file_options *options;
    tw_document *document;
    GDALRasterBandH band, mask; /* the mask is NULL unless it says more than the no-data value */
    GDALDataType type;          /* as which the band is read */
    tw_type cell_type;          /* the same, by the core's name */
    int width, height, block_width, block_height;
} tw_band;

/* `b` must be zeroed but for its options and its started document. */
tw_status tw_band_open(tw_band *b, const tw_raster *raster, size_t file_size, tw_error *error);
/* Fills `cells`, and blocks the masked ones in the document. */
tw_status tw_band_read(const tw_band *b, void *cells, tw_error *error);

/* ---- raster_lengths.c ---- */

typedef struct tw_raster_units {
    double level;    /* of map coordinates, in metres; 0 for angles or if unknown */
    double vertical; /* likewise, if the coordinate system states it */
} tw_raster_units;

/* Gives the document its georeference and the true sizes of its cells. */
tw_status tw_raster_measure(const tw_raster *raster, const tw_file_options *options,
                            tw_document *document, tw_raster_units *units, tw_error *error);

#endif
