#include <string.h>
#include <tileway/io.h>

int main(void) {
    const char *text = ".#.\n...\n";
    tw_document document = {0};
    tw_map *map = NULL;
    tw_rules *rules = NULL;
    tw_searcher *searcher = NULL;
    tw_query query = {.goal = {2, 0}, .algorithm = TW_PARALLEL, .force_threads = true};
    tw_path path;
    bool found = !tw_parse_map(text, strlen(text), NULL, &document, NULL) &&
                 !tw_map_create(&document.map, &map, NULL) &&
                 !tw_rules_create(map, NULL, &rules, NULL) &&
                 !tw_searcher_create(map, &(tw_searcher_options){.threads = 2}, &searcher, NULL) &&
                 tw_find_path(searcher, rules, &query, &path, NULL) == TW_FOUND && path.cost == 4;
    tw_searcher_destroy(searcher);
    tw_rules_destroy(rules);
    tw_map_destroy(map);
    tw_document_release(&document);
    return found ? 0 : 1;
}
