/* Decodes a layer's tile ids in small pieces, so that memory never follows what a header claims. */
#include "tiled.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#ifdef TW_HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef TW_HAVE_ZSTD
#include <zstd.h>
#endif

enum { PIECE = 4096 };

typedef struct decoder {
    tiled_reader *reader;
    const char *layer;
    size_t expected, seen;
    void (*take)(void *context, const uint32_t *gids, size_t count);
    void *context;
    uint32_t gids[PIECE];
    size_t held;
} decoder;

static bool refuse(decoder *d, const char *cause) {
    return tw_tiled_fail(d->reader, TW_ERROR_FORMAT, "layer \"%s\": %s", d->layer, cause);
}

static bool refuse_count(decoder *d, const char *comparison) {
    return tw_tiled_fail(
        d->reader, TW_ERROR_FORMAT,
        "layer \"%s\": its data holds %s than the %zu tiles that its size promises", d->layer,
        comparison, d->expected);
}

static bool flush(decoder *d) {
    d->seen += d->held;
    if (d->seen > d->expected)
        return refuse_count(d, "more");
    d->take(d->context, d->gids, d->held);
    d->held = 0;
    return d->reader->status == TW_OK;
}

static bool push(decoder *d, uint32_t gid) {
    d->gids[d->held++] = gid;
    return d->held < PIECE || flush(d);
}

static bool decode_array(decoder *d, const json_t *array) {
    if (json_array_size(array) < d->expected)
        return refuse_count(d, "fewer");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        double gid = json_number_value(item);
        /* Some exporters write a flipped tile as a negative number. */
        if (!json_is_number(item) || gid < INT32_MIN || gid > UINT32_MAX ||
            gid != (double)(int64_t)gid)
            return refuse(d, "its data holds something other than tile ids");
        if (!push(d, (uint32_t)(int64_t)gid))
            return false;
    }
    return true;
}

static bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static bool decode_csv(decoder *d, const char *text, size_t size) {
    if ((size + 1) / 2 < d->expected)
        return refuse_count(d, "fewer");
    for (const char *at = text; at < text + size;) {
        if (*at == ',' || is_space(*at)) {
            at++;
            continue;
        }
        const char *start = at;
        uint64_t gid = 0;
        while (*at >= '0' && *at <= '9' && gid <= UINT32_MAX)
            gid = gid * 10 + (uint64_t)(*at++ - '0');
        if (at == start || gid > UINT32_MAX)
            return refuse(d, "its data holds something other than tile ids");
        if (!push(d, (uint32_t)gid))
            return false;
    }
    return true;
}

/* Passes on the whole ids among `*size` bytes, and moves the rest to the front. */
static bool push_bytes(decoder *d, uint8_t *bytes, size_t *size) {
    const uint8_t *at = bytes;
    for (; *size >= 4; *size -= 4, at += 4)
        if (!push(d, at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24))
            return false;
    memmove(bytes, at, *size);
    return true;
}

static bool ends_whole(decoder *d, size_t left_over) {
    return left_over == 0 || refuse(d, "its data ends in the middle of a tile id");
}

static bool inflate_ids(decoder *d, const uint8_t *bytes, size_t size) {
#ifdef TW_HAVE_ZLIB
    if (size > UINT_MAX)
        return refuse(d, "its compressed data is past the limit of 4 GB");
    if ((uint64_t)size * TW_MAX_DEFLATE_RATIO / 4 < d->expected)
        return refuse_count(d, "fewer");
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    const int zlib_or_gzip = MAX_WBITS + 32;
    if (!tw_tiled_have(d->reader, inflateInit2(&stream, zlib_or_gzip) == Z_OK))
        return false;
    uint8_t piece[4 * PIECE];
    size_t held = 0;
    int result;
    do {
        stream.next_out = piece + held;
        stream.avail_out = (uInt)(sizeof piece - held);
        result = inflate(&stream, Z_NO_FLUSH);
        held = sizeof piece - stream.avail_out;
    } while (push_bytes(d, piece, &held) && result == Z_OK);
    inflateEnd(&stream);
    return result == Z_STREAM_END ? ends_whole(d, held)
                                  : refuse(d, "its compressed data is damaged or cut short");
#else
    (void)bytes, (void)size;
    return tw_tiled_fail(d->reader, TW_ERROR_UNSUPPORTED,
                         "layer \"%s\": " TW_FILES_NEED("zlib", "zlib1g-dev"), d->layer);
#endif
}

static bool unzstd_ids(decoder *d, const uint8_t *bytes, size_t size) {
#ifdef TW_HAVE_ZSTD
    if (ZSTD_findFrameCompressedSize(bytes, size) == size &&
        ZSTD_getFrameContentSize(bytes, size) / 4 < d->expected)
        return refuse_count(d, "fewer");
    ZSTD_DCtx *stream = ZSTD_createDCtx();
    if (!tw_tiled_have(d->reader, stream))
        return false;
    uint8_t piece[4 * PIECE];
    ZSTD_inBuffer in = {bytes, size, 0};
    ZSTD_outBuffer out = {piece, sizeof piece, 0};
    size_t result;
    bool more;
    do {
        result = ZSTD_decompressStream(stream, &out, &in);
        more = !ZSTD_isError(result) && (in.pos < size || (result != 0 && out.pos == out.size));
    } while (push_bytes(d, piece, &out.pos) && more);
    ZSTD_freeDCtx(stream);
    return result == 0 ? ends_whole(d, out.pos)
                       : refuse(d, "its compressed data is damaged or cut short");
#else
    (void)bytes, (void)size;
    return tw_tiled_fail(d->reader, TW_ERROR_UNSUPPORTED,
                         "layer \"%s\": " TW_FILES_NEED("zstd", "libzstd-dev"), d->layer);
#endif
}

/* None of the libraries in use has a base64 decoder. */
static bool from_base64(const char *text, size_t size, uint8_t *bytes, size_t *count) {
    uint32_t bits = 0;
    int held = 0;
    *count = 0;
    for (const char *at = text; at < text + size; at++) {
        char c = *at;
        int digit = c >= 'A' && c <= 'Z'   ? c - 'A'
                    : c >= 'a' && c <= 'z' ? c - 'a' + 26
                    : c >= '0' && c <= '9' ? c - '0' + 52
                    : c == '+'             ? 62
                    : c == '/'             ? 63
                                           : -1;
        if (digit < 0) {
            if (c != '=' && !is_space(c))
                return false;
            continue;
        }
        bits = bits << 6 | (uint32_t)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[(*count)++] = (uint8_t)(bits >> held);
        }
    }
    return true;
}

static bool decode_base64(decoder *d, const char *text, size_t size, const char *compression) {
    uint8_t *bytes = malloc(size / 4 * 3 + 3);
    size_t count;
    if (!tw_tiled_have(d->reader, bytes))
        return false;
    bool good;
    if (!from_base64(text, size, bytes, &count))
        good = refuse(d, "its data is not base64");
    else if (!*compression)
        good = push_bytes(d, bytes, &count) && ends_whole(d, count);
    else if (tw_files_among("zlib gzip ", compression))
        good = inflate_ids(d, bytes, count);
    else if (strcmp(compression, "zstd") == 0)
        good = unzstd_ids(d, bytes, count);
    else
        good = tw_tiled_fail(d->reader, TW_ERROR_FORMAT, "layer \"%s\": unknown compression \"%s\"",
                             d->layer, compression);
    free(bytes);
    return good;
}

void tw_tiled_decode(tiled_reader *reader, const tiled_layer *layer, const json_t *chunk,
                     size_t count, void (*take)(void *context, const uint32_t *gids, size_t count),
                     void *context) {
    decoder d;
    d.reader = reader, d.layer = layer->name, d.take = take, d.context = context;
    d.expected = count, d.seen = d.held = 0;
    const json_t *data = json_object_get(chunk, "data");
    const char *text = tw_tiled_text(chunk, "data");
    const char *encoding = tw_tiled_text(layer->node, "encoding");
    bool good;
    if (json_is_array(data))
        good = decode_array(&d, data);
    else if (strcmp(encoding, "base64") == 0)
        good = decode_base64(&d, text, json_string_length(data),
                             tw_tiled_text(layer->node, "compression"));
    else if (!*encoding || strcmp(encoding, "csv") == 0)
        good = decode_csv(&d, text, json_string_length(data));
    else
        good = tw_tiled_fail(reader, TW_ERROR_FORMAT, "layer \"%s\": unknown encoding \"%s\"",
                             layer->name, encoding);
    if (good && flush(&d) && d.seen < count)
        refuse_count(&d, "fewer");
}
