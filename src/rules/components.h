/* Finds the groups of places that steps join, in either direction. */
#ifndef TW_RULES_COMPONENTS_H
#define TW_RULES_COMPONENTS_H

#include "rules/rules.h"

/* Labels up to this belong to one group each. Small groups may share the higher ones, which is
 * harmless because a search that stays inside one of them is short. */
#define TW_OWN_LABELS 128
/* The one label that is never given out. */
#define TW_SPARE_LABEL 255

/* Counts the groups and, unless `labels` is NULL, fills that plane: 0 where a unit cannot stand. */
tw_status tw_find_components(const tw_rules *rules, uint8_t *labels, size_t *count);

#endif
