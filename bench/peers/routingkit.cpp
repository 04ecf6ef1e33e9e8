// Times RoutingKit's contraction hierarchy on a text map of costs read as hex-odd-r.
// Usage: routingkit MAP QUERIES, where QUERIES holds "x0 y0 x1 y1" lines. Prints one line of JSON.
#include <routingkit/contraction_hierarchy.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using RoutingKit::ContractionHierarchy;

static double seconds() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double>(now).count();
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    std::vector<std::string> rows;
    std::ifstream map(argv[1]);
    for (std::string row; map >> row;)
        rows.push_back(row);
    const int height = rows.size(), width = rows.at(0).size();

    std::vector<unsigned> tail, head, weight;
    for (int y = 0; y < height; y++) {
        const int shift = y & 1;
        const int steps[6][2] = {{1, 0},  {shift, 1},      {shift - 1, 1},
                                 {-1, 0}, {shift - 1, -1}, {shift, -1}};
        for (int x = 0; x < width; x++) {
            for (const auto &step : steps) {
                const int to_x = x + step[0], to_y = y + step[1];
                if (to_x < 0 || to_y < 0 || to_x >= width || to_y >= height)
                    continue;
                tail.push_back(y * width + x);
                head.push_back(to_y * width + to_x);
                weight.push_back(rows[to_y][to_x] - '0');
            }
        }
    }
    const double begun = seconds();
    const auto hierarchy = ContractionHierarchy::build(width * height, tail, head, weight);
    const double build = seconds() - begun;
    std::ostringstream file;
    hierarchy.write(file);

    std::vector<std::pair<unsigned, unsigned>> queries;
    std::ifstream lines(argv[2]);
    for (int x0, y0, x1, y1; lines >> x0 >> y0 >> x1 >> y1;)
        queries.emplace_back(y0 * width + x0, y1 * width + x1);
    RoutingKit::ContractionHierarchyQuery query(hierarchy);
    std::vector<unsigned> costs(queries.size());
    double best = 1e9;
    for (int pass = 0; pass < 3; pass++) {
        const double start = seconds();
        for (size_t i = 0; i < queries.size(); i++) {
            query.reset().add_source(queries[i].first).add_target(queries[i].second).run();
            costs[i] = query.get_distance();
            if (query.get_node_path().empty())
                return 1;
        }
        best = std::min(best, seconds() - start);
    }
    std::cout << "{\"prepare_us\":" << build * 1e6 << ",\"index_bytes\":" << file.tellp()
              << ",\"mean_us\":" << best * 1e6 / queries.size() << ",\"costs\":[";
    for (size_t i = 0; i < costs.size(); i++)
        std::cout << (i ? "," : "") << costs[i];
    std::cout << "]}\n";
}
