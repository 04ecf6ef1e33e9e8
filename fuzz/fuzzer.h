#ifndef FUZZ_FUZZER_H
#define FUZZ_FUZZER_H

#include "support/check.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal must be one line in last_error. Returns whether `status` is a success. */
static inline bool accepted(tw_status status) {
    if (status != TW_OK)
        CHECK_THAT(status < 0 && last_error.message[0] && !strpbrk(last_error.message, "\r\n\x1b"),
                   "status %d with the message \"%s\"", status, last_error.message);
    last_error.message[0] = 0;
    return status == TW_OK;
}

#endif
