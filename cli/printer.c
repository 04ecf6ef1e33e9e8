#include "printer.h"

#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

printer *printer_open(FILE *stream, const char *name) {
    printer *p = allocate(1, sizeof *p);
    p->stream = stream;
    p->name = name;
    return p;
}

static void write_through(const printer *p, const void *bytes, size_t size) {
    if (fwrite(bytes, 1, size, p->stream) != size || fflush(p->stream) != 0) {
        fail("%s: cannot write: %s", p->name, strerror(errno));
    }
}

void printer_flush(printer *p) {
    write_through(p, p->buffer, p->used);
    p->used = 0;
}

void printer_close(printer *p) {
    printer_flush(p);
    free(p);
}

static char *reserve(printer *p, size_t size) {
    if (PRINTER_CAPACITY - p->used < size) {
        printer_flush(p);
    }
    return p->buffer + p->used;
}

void print_bytes(printer *p, const void *bytes, size_t size) {
    char *at = reserve(p, size);
    if (size > PRINTER_CAPACITY) {
        write_through(p, bytes, size);
    } else {
        memcpy(at, bytes, size);
        p->used += size;
    }
}

void print_format(printer *p, const char *format, ...) {
    const size_t longest = 4096;
    va_list values;
    va_start(values, format);
    int size = vsnprintf(reserve(p, longest), longest, format, values);
    va_end(values);
    if (size > 0) {
        p->used += (size_t)size < longest ? (size_t)size : longest - 1;
    }
}

void print_safely(printer *p, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        print_char(p, is_control(text[i]) ? '?' : text[i]);
    }
}

void print_json_string(printer *p, const char *text, size_t size) {
    print_char(p, '"');
    for (size_t i = 0; i < size; i++) {
        if (is_control(text[i])) {
            print_format(p, "\\u%04x", (unsigned)text[i]);
            continue;
        }
        if (text[i] == '"' || text[i] == '\\') {
            print_char(p, '\\');
        }
        print_char(p, text[i]);
    }
    print_char(p, '"');
}

static const uint64_t powers_of_ten[] = {1,
                                         10,
                                         100,
                                         1000,
                                         10000,
                                         100000,
                                         1000000,
                                         10000000,
                                         100000000,
                                         1000000000,
                                         10000000000,
                                         100000000000,
                                         1000000000000,
                                         10000000000000,
                                         100000000000000,
                                         1000000000000000,
                                         10000000000000000,
                                         100000000000000000,
                                         1000000000000000000,
                                         10000000000000000000U};

static int count_digits(uint64_t value) {
    int count = 1;
    while (count < 20 && value >= powers_of_ten[count]) {
        count++;
    }
    return count;
}

/* Writes exactly `count` digits, two at a time, and returns their end. */
static inline char *put_digits(char *at, uint64_t value, int count) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, value /= 100) {
        memcpy(at + left - 2, pairs + 2 * (value % 100), 2);
    }
    if (left) {
        *at = (char)('0' + value);
    }
    return at + count;
}

static inline char *put_whole(char *at, int64_t value) {
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    *at = '-';
    return put_digits(at + (value < 0), size, count_digits(size));
}

void print_whole(printer *p, int64_t value) {
    p->used = (size_t)(put_whole(reserve(p, LONGEST_NUMBER), value) - p->buffer);
}

void print_json_tile(printer *p, tw_tile tile) {
    char *at = reserve(p, LONGEST_NUMBER);
    *at++ = '[';
    at = put_whole(at, tile.x);
    *at++ = ',';
    at = put_whole(at, tile.y);
    *at++ = ']';
    p->used = (size_t)(at - p->buffer);
}

/* For a value from 0.001 to 1e14, whose 15 digits fit a whole number. */
static void print_fraction(printer *p, double value) {
    int decimals =
        value >= 1 ? 15 - count_digits((uint64_t)value) : 15 + (value < 0.1) + (value < 0.01);
    uint64_t whole = (uint64_t)value;
    uint64_t unit = powers_of_ten[decimals];
    uint64_t fraction = (uint64_t)((value - (double)whole) * (double)unit + 0.5);
    char *at = put_whole(reserve(p, LONGEST_NUMBER), (int64_t)(whole + (fraction == unit)));
    if (fraction != 0 && fraction != unit) {
        *at++ = '.';
        at = put_digits(at, fraction, decimals);
        while (at[-1] == '0') {
            at--;
        }
    }
    p->used = (size_t)(at - p->buffer);
}

void print_number(printer *p, double value, const char *missing) {
    if (!isfinite(value)) {
        print_text(p, missing);
    } else if (fabs(value) < 1e18 && value == (double)(int64_t)value) {
        print_whole(p, (int64_t)value);
    } else if (value >= 0.001 && value < 1e14) {
        print_fraction(p, value);
    } else {
        print_format(p, "%.15g", value);
    }
}
