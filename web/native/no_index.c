/* Stands in for src/prepared, which would take the download past 100 kB. JavaScript has no way to
 * make an index, so no query has one, and the linker drops the calls that would use it. */
#include "prepared/prepared.h"

bool tw_prepared_serves(const tw_prepared *prepared, const tw_rules *rules) {
    (void)prepared, (void)rules;
    return false;
}
