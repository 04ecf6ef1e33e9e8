#include "png_errors.h"

#include <errno.h>

static bool write_rows(png_structp png, png_infop info, const tw_picture *picture, FILE *stream) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Rows of tiles repeat, so one filter and a light level are small enough and far quicker. */
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_level(png, 3);
    png_write_info(png, info);
    for (int32_t y = 0; y < picture->height; y++)
        png_write_row(png, picture->bytes + (size_t)y * (size_t)picture->width * 3);
    png_write_end(png, NULL);
    return true;
}

tw_status tw_write_png(const tw_picture *picture, FILE *stream, tw_error *error) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, error, tw_png_fail, tw_png_ignore);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    tw_status status = TW_OK;
    if (!info)
        status = tw_files_no_memory(error);
    else if (!write_rows(png, info, picture, stream))
        status = ferror(stream) ? tw_fail(error, TW_ERROR_FILE, "%s", strerror(errno))
                                : TW_ERROR_ARGUMENT;
    png_destroy_write_struct(&png, &info);
    return status;
}
