/* Stands in for each format whose library was not found, and says what to install. */
#include "raster.h"

#define REFUSE(library, packages)                                                                  \
    tw_fail(error, TW_ERROR_UNSUPPORTED, TW_FILES_NEED(library, packages))

#ifndef TW_HAVE_TILED
tw_status tw_files_read_tiled(const tw_file *file, const tw_file_options *options,
                              tw_document *document, tw_error *error) {
    (void)file, (void)options, (void)document;
    return REFUSE("Expat or Jansson", "libexpat1-dev libjansson-dev zlib1g-dev libzstd-dev");
}
#endif

#ifndef TW_HAVE_PNG
tw_status tw_files_read_image(const tw_file *file, const tw_file_options *options,
                              tw_document *document, tw_error *error) {
    (void)file, (void)options, (void)document;
    return REFUSE("libpng", "libpng-dev");
}

tw_status tw_write_png(const tw_picture *picture, FILE *stream, tw_error *error) {
    (void)picture, (void)stream;
    return REFUSE("libpng", "libpng-dev");
}
#endif

#ifndef TW_HAVE_GDAL
tw_status tw_files_read_raster(const tw_file *file, const tw_file_options *options,
                               tw_document *document, tw_error *error) {
    (void)file, (void)options, (void)document;
    return REFUSE("GDAL", "libgdal-dev");
}

tw_status tw_write_geotiff(const tw_document *document, const tw_field *field, const char *path,
                           tw_error *error) {
    (void)document, (void)field, (void)path;
    return REFUSE("GDAL", "libgdal-dev");
}

tw_status tw_raster_convert(const char *from, const char *to, size_t count, double *x, double *y,
                            tw_error *error) {
    (void)from, (void)to, (void)count, (void)x, (void)y;
    return REFUSE("GDAL", "libgdal-dev");
}
#endif
