"""The second paper's table: three queries in a 55 x 30 hex maze."""

from harness import ROOT, Bench, Case, Query, at_least, check_costs

GOALS = [(54, 29), (54, 0), (0, 29)]
ROWS: dict[str, dict[str, object]] = {
    "astar": {"algorithm": "astar"},
    "parallel": {"algorithm": "parallel", "threads": 2},
    "parallel, second thread forced": {"algorithm": "parallel", "threads": 2, "force_threads": 1},
}


def run(bench: Bench) -> None:
    times: dict[str, list[float]] = {"textbook A*": []} | {name: [] for name in ROWS}
    for goal in GOALS:
        case = Case("hex-maze", ROOT / "maps" / "hex-maze.txt", [Query(0, 0, *goal)] * 2000)
        textbook = bench.time("textbook", case, grid="hex-odd-r")
        times["textbook A*"].append(textbook.mean_us)
        for name, arguments in ROWS.items():
            ours = bench.time("paths", case, grid="hex-odd-r", **arguments)
            check_costs(name, ours.costs, textbook.costs)
            times[name].append(ours.mean_us)
    ratios = {
        name: [slow / fast for slow, fast in zip(times["textbook A*"], row, strict=True)]
        for name, row in times.items()
    }
    columns = ["Search", *(f"To {x},{y}, µs" for x, y in GOALS), *(f"{x},{y}" for x, y in GOALS)]
    rows: list[list[str | float]] = [[name, *times[name], *ratios[name]] for name in times]
    bench.report.table("From 0,0: times, then ratios to the textbook row", columns, rows)
    job = "parallel against a textbook A*, worst of the three"
    bench.report.goal(job, min(ratios["parallel"]), at_least(3.2))
