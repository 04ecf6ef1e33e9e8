"""auto on generated maps from 55 x 30 to 8192 x 8192: set-up, memory, short and long queries."""

from dataclasses import replace

import numpy as np
from harness import Bench, Case, Query, at_most, check_costs, random_queries
from harness.cases import write_map

SIZES = [(55, 30), (512, 512), (2048, 2048), (8192, 8192)]
COLUMNS = [
    "Map",
    "Set-up, ms",
    "ms a million tiles",
    "Peak, MB",
    "Bytes a tile",
    "Short query, µs",
    "First short query, µs",
    "Long query, µs",
    "astar, µs",
]
# Below this, fixed costs of a few kilobytes and microseconds outweigh those per tile.
LARGE = 200_000


def short_queries(bench: Bench, case: Case) -> Case:
    """Queries in a window of 24 x 24 open and blocked tiles whose paths cost at most 30."""
    tiles = case.open_tiles()
    width = tiles.shape[1]
    # The window lies round the first open tile that follows a wall, past the middle of the map.
    middle = tiles.size // 2 - width // 2
    rest = tiles.ravel()[middle:]
    y, x = divmod(middle + 1 + int(np.argmax(~rest[:-1] & rest[1:])), width)
    top, left = max(y - 12, 0), max(x - 12, 0)
    window = replace(case, path=bench.scratch / "window.map")
    write_map(window.path, tiles[top : top + 24, left : left + 24])
    queries = random_queries(window.open_tiles(), 500)
    costs = bench.time("paths", replace(window, queries=queries)).costs
    near = [
        Query(x0 + left, y0 + top, x1 + left, y1 + top)
        for (x0, y0, x1, y1), cost in zip(queries, costs, strict=True)
        if cost <= 30
    ]
    return replace(case, queries=near)


def measure(bench: Bench, case: Case, grid: str) -> dict[str, float]:
    auto = bench.time("paths", case, grid=grid)
    astar = bench.time("paths", case, grid=grid, algorithm="astar")
    check_costs(f"auto against astar on {case.name}", auto.costs, astar.costs)
    peak = bench.program("paths", case, grid=grid, count_memory=1)["peak_bytes"]
    short = short_queries(bench, case)
    tiles, setup_us = auto.figures["tiles"], auto.figures["setup_us"]
    figures = [
        setup_us / 1000,
        setup_us * 1000 / tiles,
        peak / 1e6,
        peak / tiles,
        bench.time("paths", short, grid=grid).mean_us,
        bench.time("paths", short.sample(1), grid=grid, warm=0).mean_us,
        auto.mean_us,
        astar.mean_us,
    ]
    return dict(zip(COLUMNS[1:], figures, strict=True))


def run(bench: Bench) -> None:
    results: dict[str, dict[str, dict[str, float]]] = {"square8": {}, "hex-odd-r": {}}
    large = []
    for shape in ("caves", "rooms", "noise"):
        for width, height in SIZES[:3] if bench.quick else SIZES:
            if not bench.wants(f"{shape}-{width}x{height}"):
                continue
            case = bench.generate(shape, width, height, 5 if width > 8000 else 20)
            for grid, maps in results.items():
                maps[case.name] = measure(bench, case, grid)
                if width * height > LARGE:
                    large.append(maps[case.name])
    for grid, maps in results.items():
        bench.report.table(grid, COLUMNS, ([name, *row.values()] for name, row in maps.items()))
    if large:
        setup = max(row["ms a million tiles"] for row in large)
        bench.report.goal("set-up for a million tiles, worst map", setup, at_most(25, " ms"))
        memory = max(row["Bytes a tile"] for row in large)
        bench.report.goal("peak memory for a tile, worst map", memory, at_most(16, " bytes"))
