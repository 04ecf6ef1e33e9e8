/* libpng's error hooks, for reading and writing. The error pointer is a tw_error, or NULL. */
#ifndef TILEWAY_FILES_PNG_ERRORS_H
#define TILEWAY_FILES_PNG_ERRORS_H

#include "readers.h"

#include <png.h>

static inline void tw_png_fail(png_structp png, png_const_charp message) {
    (void)tw_fail((tw_error *)png_get_error_ptr(png), TW_ERROR_FORMAT, "PNG: %s", message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and the like, which are not used. */
static inline void tw_png_ignore(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

#endif
