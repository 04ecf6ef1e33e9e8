#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

tw_error last_error;
void (*on_failure)(void);

void fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: failed: ", file, line);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    if (on_failure)
        on_failure();
    fflush(stdout);
    abort();
}

void check_status(tw_status status, tw_status expected, const char *call, const char *file,
                  int line) {
    if (status != expected)
        fail(file, line, "%s gave status %d, not %d. %s", call, status, expected,
             status < 0 ? last_error.message : "");
}

/* SplitMix64. */
uint64_t random_bits(rng *r) {
    uint64_t z = r->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

int below(rng *r, int limit) {
    size_t needed = limit > 256 ? 2 : 1;
    if (r->byte_count < needed)
        return (int)(random_bits(r) % (uint64_t)limit);
    int value = needed == 2 ? r->bytes[0] | r->bytes[1] << 8 : r->bytes[0];
    r->bytes += needed;
    r->byte_count -= needed;
    return value % limit;
}

int between(rng *r, int low, int high) {
    return low + below(r, high - low + 1);
}

bool one_in(rng *r, int odds) {
    return below(r, odds) == odds - 1;
}

double random_real(rng *r, double low, double high) {
    return low + (high - low) * (below(r, 1000003) / 1000003.0);
}

rng split(rng *r) {
    uint64_t steered = (uint64_t)below(r, 65536);
    return (rng){.state = random_bits(r) + steered};
}
