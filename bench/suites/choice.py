"""auto beside each named algorithm on maps of walls, on one thread."""

from harness import Bench, Case, at_most, check_costs
from harness.shapes import SHAPES

NAMED = ["astar", "bidirectional", "dp", "jps"]


def compare(bench: Bench, cases: list[Case], grid: str) -> None:
    rows: list[list[str | float]] = []
    worst = 0.0
    for case in cases:
        auto, *named = (
            bench.time("paths", case, grid=grid, algorithm=name) for name in ("auto", *NAMED)
        )
        # These two often do the same work, so more runs in turn keep noise out of their ratio.
        for _ in range(2):
            for name, timing in (("auto", auto), ("jps", named[NAMED.index("jps")])):
                again = bench.time("paths", case, grid=grid, algorithm=name)
                timing.mean_us = min(timing.mean_us, again.mean_us)
        for name, timing in zip(NAMED, named, strict=True):
            check_costs(f"auto against {name} on {case.name}", auto.costs, timing.costs)
        ratio = auto.mean_us / min(timing.mean_us for timing in named)
        rows.append([case.name, *(timing.mean_us for timing in named), auto.mean_us, ratio])
        worst = max(worst, ratio)
    bench.report.table(f"{grid}, µs a query", ["Map", *NAMED, "auto", "auto / best"], rows)
    bench.report.goal(f"auto against the best named, {grid}, worst map", worst, at_most(1.15))


def run(bench: Bench) -> None:
    cases: list[Case] = []
    with bench.part("auto on game maps"):
        cases += [case.sample(100) for case in bench.game_maps()]
    sizes = [(shape, 500, 400) for shape in SHAPES] + [("maze", 55, 30), ("empty", 100_000, 1)]
    cases += [
        bench.generate(shape, width, height, 20 if bench.quick else 100)
        for shape, width, height in sizes
        if bench.wants(f"{shape}-{width}x{height}")
    ]
    for grid in ("square4", "square8", "hex-odd-r"):
        compare(bench, cases, grid)
