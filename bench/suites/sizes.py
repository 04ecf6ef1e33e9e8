"""auto on generated maps from 55 x 30 to 8192 x 8192: set-up, memory, short and long queries."""

from dataclasses import replace

import numpy as np
from harness import Bench, Case, Query, at_most, check_costs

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


def short_queries(case: Case) -> Case:
    """Queries along open stretches of up to 12 tiles in the map's first 55 x 30 tiles."""
    corner = case.open_tiles()[:30, :55]
    queries = []
    for y, x in np.argwhere(corner).tolist():
        reach = int(np.cumprod(corner[y, x : x + 12]).sum())
        queries.append(Query(x, y, x + reach - 1, y))
    return replace(case, queries=queries)


def measure(bench: Bench, case: Case, grid: str) -> dict[str, float]:
    auto = bench.time("paths", case, grid=grid)
    astar = bench.time("paths", case, grid=grid, algorithm="astar")
    check_costs(f"auto against astar on {case.name}", auto.costs, astar.costs)
    peak = bench.program("paths", case, grid=grid, count_memory=1)["peak_bytes"]
    short = short_queries(case)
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
            case = bench.generate(shape, width, height, 4 if width > 2000 else 50)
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
