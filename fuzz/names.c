/* A cost file, then a "|", then a table of terrain names. */
#include "documents.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *bar = memchr(data, '|', size);
    size_t head = bar ? (size_t)(bar - data) : size;
    tw_terrain_costs *costs;
    if (!accepted(tw_parse_terrain_costs((const char *)data, head, &costs, &last_error)))
        return 0;
    rng r = steering(data, size);
    tw_file_options options = {.read = random_read_options(&r), .terrain_costs = costs};
    options.read.values = TW_VALUES_UNSTATED;
    options.read.blocked_count = 0;
    if (bar)
        read_and_use(bar + 1, size - head - 1, &options);
    tw_terrain_costs_destroy(costs);
    return 0;
}
