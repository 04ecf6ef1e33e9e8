/* Errors and memory for the text formats. */
#ifndef TILEWAY_IO_SUPPORT_H
#define TILEWAY_IO_SUPPORT_H
#include "tileway/io.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
static inline void tw_say(tw_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list list;
    va_start(list, format);
    vsnprintf(error->message, sizeof error->message, format, list);
    va_end(list);
}
#define tw_fail(error, status, ...) (tw_say(error, __VA_ARGS__), (status))
static inline void *tw_allocate(const tw_allocator *a, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        return NULL;
    size_t n = count * size;
    if (!n)
        n = 1;
    return a->allocate ? a->allocate(a->context, n) : malloc(n);
}
static inline void tw_release(const tw_allocator *a, void *block) {
    if (!block)
        return;
    if (a->release)
        a->release(a->context, block);
    else
        free(block);
}
#endif
