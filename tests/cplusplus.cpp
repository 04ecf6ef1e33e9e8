// The public headers compile as C++ and link.
#include <tileway/draw.h>
#include <tileway/io.h>
#include <tileway/tileway.h>

#include <memory>
#include <vector>

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

int main() {
    const std::vector<uint8_t> walls{0, 1, 0, 0, 0, 0};
    tw_map_options options{};
    options.width = 3;
    options.height = 2;
    options.blocked = {walls.data(), TW_U8};
    tw_map *map = nullptr;
    tw_rules *rules = nullptr;
    tw_searcher *searcher = nullptr;
    if (tw_map_create(&options, &map, nullptr) != TW_OK)
        return 1;
    const owned<tw_map> map_owner(map, tw_map_destroy);
    if (tw_rules_create(map, nullptr, &rules, nullptr) != TW_OK)
        return 1;
    const owned<tw_rules> rules_owner(rules, tw_rules_destroy);
    if (tw_searcher_create(map, nullptr, &searcher, nullptr) != TW_OK)
        return 1;
    const owned<tw_searcher> searcher_owner(searcher, tw_searcher_destroy);

    tw_query query{};
    query.goal = {2, 0};
    tw_path path{};
    const bool found = tw_find_path(searcher, rules, &query, &path, nullptr) == TW_FOUND;
    return found && path.cost == 4 && path.count == 5 ? 0 : 1;
}
