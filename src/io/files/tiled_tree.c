/* Parses and loads Tiled's files, and reads values from the tree whichever syntax wrote them. */
#include "tiled.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define PATH_KEY "#path"

bool tw_tiled_fail(tiled_reader *reader, tw_status status, const char *format, ...) {
    if (reader->status == TW_OK) {
        reader->status = status;
        va_list values;
        va_start(values, format);
        if (reader->error)
            vsnprintf(reader->error->message, sizeof reader->error->message, format, values);
        va_end(values);
    }
    return false;
}

static json_t *parse_json(const char *bytes, size_t size, tw_status *status, tw_error *error) {
    tw_lines text;
    char *copy;
    *status = tw_lines_open(bytes, size, &(tw_allocator){0}, &text, &copy, error);
    if (*status != TW_OK)
        return NULL;
    json_error_t fault;
    json_t *root = json_loadb(text.rest.start, tw_span_size(text.rest), 0, &fault);
    free(copy);
    if (!root)
        *status = tw_fail(error, TW_ERROR_FORMAT, "line %d, column %d: bad JSON: %s", fault.line,
                          fault.column, fault.text);
    return root;
}

json_t *tw_tiled_parse(tiled_reader *reader, const char *name, const char *bytes, size_t size) {
    tw_status status = TW_OK;
    tw_error cause;
    json_t *root = tw_files_first_character(bytes, size) == '<'
                       ? tw_tiled_parse_xml(bytes, size, &status, &cause)
                       : parse_json(bytes, size, &status, &cause);
    if (!root)
        tw_tiled_fail(reader, status, "%s%s%s", name ? name : "", name ? ": " : "", cause.message);
    return root;
}

static char *resolve(const char *from, const char *source) {
    size_t folder = 0;
    bool absolute = source[0] == '/' || (source[0] && source[1] == ':');
    for (size_t i = 0; from && !absolute && from[i]; i++)
        if (from[i] == '/' || from[i] == '\\')
            folder = i + 1;
    size_t size = folder + strlen(source) + 1;
    char *path = malloc(size);
    if (!path)
        return NULL;
    snprintf(path, size, "%.*s%s", (int)folder, folder ? from : "", source);
    /* Tools other than Tiled write Windows' separators. */
    for (char *at = strchr(path + folder, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    return path;
}

static json_t *load_new(tiled_reader *reader, const char *path) {
    char *bytes;
    size_t size;
    tw_error cause;
    tw_status status = tw_files_read_all(path, &bytes, &size, &cause);
    if (status != TW_OK) {
        tw_tiled_fail(reader, status, "it needs %s: %s", path, cause.message);
        return NULL;
    }
    json_t *root = tw_tiled_parse(reader, path, bytes, size);
    free(bytes);
    if (!root ||
        !tw_tiled_have(reader, json_object_set_new_nocheck(reader->files, path, root) == 0))
        return NULL;
    if (json_object_set_new(root, PATH_KEY, json_string_nocheck(path)) != 0)
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "%s is not a Tiled file", path);
    if (reader->options->on_file)
        reader->options->on_file(reader->options->context, path);
    return root;
}

json_t *tw_tiled_load(tiled_reader *reader, const char *from, const char *source) {
    if (reader->status != TW_OK)
        return NULL;
    char *path = resolve(from, source);
    if (!tw_tiled_have(reader, path))
        return NULL;
    json_t *root = json_object_get(reader->files, path);
    if (!root)
        root = load_new(reader, path);
    free(path);
    return root;
}

const char *tw_tiled_path(const json_t *loaded) {
    return tw_tiled_text(loaded, PATH_KEY);
}

const char *tw_tiled_text(const json_t *node, const char *key) {
    const char *text = json_string_value(json_object_get(node, key));
    return text ? text : "";
}

bool tw_tiled_as_number(const json_t *value, double *number) {
    *number = json_number_value(value);
    if (!json_is_string(value))
        return json_is_number(value);
    tw_span text = tw_trim(tw_files_span(json_string_value(value)));
    return tw_parse_number(text.start, tw_span_size(text), number);
}

double tw_tiled_number(tiled_reader *reader, const json_t *node, const char *key, double absent) {
    const json_t *value = json_object_get(node, key);
    double number;
    if (!value)
        return absent;
    if (tw_tiled_as_number(value, &number) && fabs(number) < 1e15)
        return number;
    tw_tiled_fail(reader, TW_ERROR_FORMAT, "\"%s\" is not a usable number", key);
    return absent;
}

int64_t tw_tiled_whole(tiled_reader *reader, const json_t *node, const char *key, int64_t absent,
                       int64_t least, int64_t most) {
    double number = tw_tiled_number(reader, node, key, (double)absent);
    if (number == floor(number) && number >= (double)least && number <= (double)most)
        return (int64_t)number;
    if (!json_object_get(node, key))
        tw_tiled_fail(reader, TW_ERROR_FORMAT, "\"%s\" is missing", key);
    tw_tiled_fail(reader, number > (double)most ? TW_ERROR_TOO_LARGE : TW_ERROR_FORMAT,
                  "\"%s\" is %.15g, but must be a whole number from %lld to the limit of %lld", key,
                  number, (long long)least, (long long)most);
    return least;
}

void tw_tiled_list(tiled_reader *reader, tiled_list list, const char *name) {
    tw_tiled_have(reader, json_object_set_new_nocheck(reader->lists[list], name, json_true()) == 0);
}
