/* Sequences of calls, each answer checked against the oracle. */
#include "fuzzer.h"
#include "properties/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rng r = {.bytes = data, .byte_count = size};
    on_failure = print_case;
    check_call_sequences(&r, (uint64_t)below(&r, GRID_COUNT * COST_MODEL_COUNT));
    return 0;
}
