/* PNG images: mazes and floor plans, heightmaps and cost maps. Stored numbers are taken as they
 * are, with no gamma correction. */
#include "png_errors.h"

#include <stdlib.h>

enum { TRUSTED_PIXELS = 1 << 24, TRUSTED_PIXELS_PER_BYTE = 16 };

typedef struct image {
    const tw_file *file;
    const tw_file_options *options;
    tw_document *document; /* its mask marks the transparent pixels */
    tw_error *error;
    png_structp png;
    png_infop info;
    size_t offset; /* in the file */
    png_bytep row;

    void *greys; /* of 16 bits if `white` needs them, else 8 */
    unsigned white;
    int channels;
    int32_t transparent_grey; /* or -1 */
    bool coloured;
} image;

static unsigned grey_at(const image *im, size_t i) {
    return im->white > UINT8_MAX ? ((const uint16_t *)im->greys)[i]
                                 : ((const uint8_t *)im->greys)[i];
}

/* ---- Decoding ---- */

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    image *im = png_get_io_ptr(png);
    if (count > im->file->size - im->offset)
        png_error(png, "the file is cut short");
    memcpy(bytes, im->file->bytes + im->offset, count);
    im->offset += count;
}

static unsigned sample(const image *im, size_t i) {
    return im->white > UINT8_MAX ? (unsigned)im->row[2 * i] << 8 | im->row[2 * i + 1] : im->row[i];
}

static tw_status keep_row(image *im, size_t count, size_t first, size_t step) {
    bool has_alpha = im->channels % 2 == 0;
    for (size_t x = 0, cell = first; x < count; x++, cell += step) {
        size_t at = x * (size_t)im->channels;
        unsigned grey = sample(im, at);
        if (has_alpha ? sample(im, at + (size_t)im->channels - 1) <= im->white / 2
                      : (int32_t)grey == im->transparent_grey) {
            uint8_t *mask = tw_files_mask(im->document, im->error);
            if (!mask)
                return TW_ERROR_MEMORY;
            mask[cell] = 1;
        } else if (im->channels >= 3) {
            unsigned green = sample(im, at + 1), blue = sample(im, at + 2);
            im->coloured |= green != grey || blue != grey;
            grey = (299 * grey + 587 * green + 114 * blue + 500) / 1000;
        }
        if (im->white > UINT8_MAX)
            ((uint16_t *)im->greys)[cell] = (uint16_t)grey;
        else
            ((uint8_t *)im->greys)[cell] = (uint8_t)grey;
    }
    return TW_OK;
}

/* Takes an interlaced image pass by pass, so that no copy of the whole is needed. */
static tw_status read_rows(image *im) {
    png_uint_32 width = png_get_image_width(im->png, im->info);
    png_uint_32 height = png_get_image_height(im->png, im->info);
    bool interlaced = png_get_interlace_type(im->png, im->info) != PNG_INTERLACE_NONE;
    tw_status status = TW_OK;
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        size_t columns = interlaced ? PNG_PASS_COLS(width, pass) : width;
        size_t rows = interlaced ? PNG_PASS_ROWS(height, pass) : height;
        for (size_t y = 0; y < rows && columns > 0 && status == TW_OK; y++) {
            png_read_row(im->png, im->row, NULL);
            size_t first = interlaced ? PNG_ROW_FROM_PASS_ROW(y, pass) * width +
                                            (size_t)PNG_PASS_START_COL(pass)
                                      : y * width;
            if (im->greys)
                status = keep_row(im, columns, first,
                                  interlaced ? (size_t)PNG_PASS_COL_OFFSET(pass) : 1);
        }
    }
    return status;
}

static void choose_samples(image *im) {
    int depth = png_get_bit_depth(im->png, im->info);
    png_color_16p transparent = NULL;
    im->transparent_grey = -1;
    if (png_get_color_type(im->png, im->info) == PNG_COLOR_TYPE_GRAY) {
        png_set_packing(im->png);
        if (png_get_tRNS(im->png, im->info, NULL, NULL, &transparent) && transparent)
            im->transparent_grey = transparent->gray;
    } else {
        png_set_expand(im->png);
        depth = depth < 8 ? 8 : depth;
    }
    im->white = (1U << depth) - 1;
}

/* With `rehearse`, keeps nothing, and only proves that a small file holds the large image that it
 * promises. */
static tw_status decode(image *im, bool rehearse) {
    if (setjmp(png_jmpbuf(im->png)))
        return TW_ERROR_FORMAT;
    png_set_read_fn(im->png, im, read_bytes);
    png_set_user_limits(im->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(im->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(im->png, im->info);
    TW_TRY(tw_document_start_rows(im->document, "PNG image", png_get_image_width(im->png, im->info),
                                  png_get_image_height(im->png, im->info), NULL, &im->options->read,
                                  im->error));
    size_t pixels = tw_document_tiles(im->document);
    uint64_t stored = png_get_rowbytes(im->png, im->info) * (uint64_t)im->document->map.height;
    if (stored / TW_MAX_DEFLATE_RATIO > im->file->size)
        png_error(im->png, "the header promises more pixels than the file holds");
    if (rehearse &&
        (pixels <= TRUSTED_PIXELS || pixels / TRUSTED_PIXELS_PER_BYTE <= im->file->size))
        return TW_OK;
    if (!rehearse) {
        choose_samples(im);
        im->greys =
            tw_document_allocate(im->document, pixels, im->white > UINT8_MAX ? 2 : 1, im->error);
        if (!im->greys)
            return TW_ERROR_MEMORY;
    }
    png_read_update_info(im->png, im->info);
    im->channels = png_get_channels(im->png, im->info);
    im->row = malloc(png_get_rowbytes(im->png, im->info));
    return im->row ? read_rows(im) : tw_files_no_memory(im->error);
}

static tw_status decode_once(image *im, bool rehearse) {
    im->offset = 0;
    im->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, im->error, tw_png_fail, tw_png_ignore);
    im->info = im->png ? png_create_info_struct(im->png) : NULL;
    tw_status status = im->info ? decode(im, rehearse) : tw_files_no_memory(im->error);
    png_destroy_read_struct(&im->png, &im->info, NULL);
    free(im->row);
    im->row = NULL;
    return status;
}

/* ---- Meaning ---- */

/* Whether there are at most two shades, far apart. Transparency counts as a light one. */
static bool is_black_and_white(const image *im) {
    const uint8_t *transparent = im->document->map.blocked.data;
    int32_t shades[2] = {-1, -1}; /* the dark one and the light one */
    for (size_t i = 0, count = tw_document_tiles(im->document); i < count; i++) {
        if (transparent && transparent[i])
            continue;
        unsigned grey = grey_at(im, i);
        int32_t *shade = &shades[grey > im->white / 2];
        if (*shade >= 0 && *shade != (int32_t)grey)
            return false;
        *shade = (int32_t)grey;
    }
    if (shades[0] >= 0 && shades[1] >= 0)
        return 2 * (shades[1] - shades[0]) >= (int32_t)im->white;
    return transparent || shades[0] == 0 || shades[1] == (int32_t)im->white;
}

static tw_status take_walls(const image *im, double threshold) {
    bool has_transparency = im->document->map.blocked.data;
    uint8_t *mask = tw_files_mask(im->document, im->error);
    if (!mask)
        return TW_ERROR_MEMORY;
    double least_open = threshold * im->white;
    for (size_t i = 0, count = tw_document_tiles(im->document); i < count; i++)
        mask[i] = !mask[i] && grey_at(im, i) < least_open;
    tw_document_note(im->document, "Pixels darker than %g%% of white are walls%s.", 100 * threshold,
                     has_transparency ? "; transparent ones are open" : "");
    return TW_OK;
}

static tw_status interpret(image *im) {
    const tw_file_options *options = im->options;
    bool numbers = options->read.values != TW_VALUES_UNSTATED || options->read.blocked_count > 0;
    if (options->threshold > 0 || (!numbers && is_black_and_white(im)))
        return take_walls(im, options->threshold > 0 ? options->threshold : 0.5);
    if (im->coloured)
        return tw_fail(im->error, TW_ERROR_FORMAT,
                       "the image is in colour, so it holds no heights or costs; if its dark "
                       "pixels are walls, add --threshold 0.5");
    if (!numbers)
        return tw_fail(im->error, TW_ERROR_FORMAT,
                       "the image has shades of grey: add --values height or --values cost, or "
                       "--threshold 0.5 if its dark pixels are walls");
    tw_stored_numbers stored = {.numbers = {im->greys, im->white > UINT8_MAX ? TW_U16 : TW_U8},
                                .white = im->white,
                                .factor = 1,
                                .height_unit = 1,
                                .question = tw_files_scale_question(options)};
    im->greys = NULL;
    if (im->document->map.blocked.data)
        tw_document_note(im->document, "Transparent pixels are blocked.");
    return tw_files_take_numbers(im->document, &stored, options, im->error);
}

tw_status tw_files_read_image(const tw_file *file, const tw_file_options *options,
                              tw_document *document, tw_error *error) {
    const char *format = tw_files_image_format(file);
    if (strcmp(format, "PNG") != 0)
        return tw_fail(error, TW_ERROR_UNSUPPORTED, "this is a %s image; save it as PNG", format);
    image im = {.file = file, .options = options, .document = document, .error = error};
    tw_status status = decode_once(&im, true);
    if (status == TW_OK)
        status = decode_once(&im, false);
    if (status == TW_OK)
        status = interpret(&im);
    tw_document_discard(document, im.greys);
    return status;
}
