/* JavaScript already formats and reads numbers exactly. Borrowing that keeps the C library's printf
 * and strtod out of the module, where they would be a tenth of the download. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "linkage.h"

IMPORT(int, format_text)(char *text, size_t size, const char *format, va_list values);
IMPORT(double, parse_number)(const char *text);

int vsnprintf(char *restrict text, size_t size, const char *restrict format, va_list values) {
    return format_text(text, size, format, values);
}

int snprintf(char *restrict text, size_t size, const char *restrict format, ...) {
    va_list values;
    va_start(values, format);
    int length = format_text(text, size, format, values);
    va_end(values);
    return length;
}

/* The core passes only whole, checked numbers, and never asks where they end. */
double strtod(const char *restrict text, char **restrict end) {
    (void)end;
    return parse_number(text);
}
