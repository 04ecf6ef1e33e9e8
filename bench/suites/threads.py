"""What a second thread gives: parallel against astar on hexes, batches and cost matrices."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness import Bench, Case, at_least, check_costs, geometric_mean

from .terrain import read_case

Subject = tuple[Case, dict[str, Any]]


@contextmanager
def one_core() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def busy_cores() -> Iterator[None]:
    command = [sys.executable, "-c", "while True: pass"]
    loops = [subprocess.Popen(command) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def race(
    bench: Bench, program: str, subject: Subject, rivals: list[dict[str, Any]], **common: object
) -> list[float]:
    """The mean time of each rival, whose costs must agree."""
    case, rules = subject
    timings = [bench.time(program, case, **rules, **common, **rival) for rival in rivals]
    for timing in timings[1:]:
        check_costs(case.name, timing.costs, timings[0].costs)
    return [timing.mean_us for timing in timings]


ASTAR = {"algorithm": "astar"}
BIDIRECTIONAL = {"algorithm": "bidirectional"}
PARALLEL = {"algorithm": "parallel", "threads": 2}


def idle_cores(bench: Bench, subjects: list[Subject]) -> None:
    rows: list[list[str | float]] = []
    ratios, paused_ratios = [], []
    for case, rules in subjects:
        astar, both, parallel = race(
            bench, "paths", (case, rules), [ASTAR, BIDIRECTIONAL, PARALLEL]
        )
        few = (case.sample(100), rules)
        paused = race(bench, "together", few, [ASTAR, PARALLEL], job="paused")
        ratios.append(astar / parallel)
        paused_ratios.append(paused[0] / paused[1])
        rows.append([case.name, astar, both, parallel, ratios[-1], paused_ratios[-1]])
    columns = ["Map", "astar, µs", "bidirectional, µs", "parallel, µs", "Ratio", "After a pause"]
    bench.report.table("hex-odd-r, two idle cores", columns, rows)
    for name, values in (("back to back", ratios), ("after a pause", paused_ratios)):
        job = f"parallel against astar, {name}"
        bench.report.goal(job, geometric_mean(values), at_least(1.7))
        bench.report.goal(f"{job}, worst map", min(values), at_least(0.9))


def scarce_cores(bench: Bench, subjects: list[Subject]) -> None:
    for name, condition in (("one core", one_core), ("busy cores", busy_cores)):
        with condition():
            pairs = [race(bench, "paths", each, [BIDIRECTIONAL, PARALLEL]) for each in subjects]
        ratio = geometric_mean(alone / parallel for alone, parallel in pairs)
        bench.report.goal(f"parallel against bidirectional, {name}", ratio, at_least(0.9))


def many_queries(bench: Bench, subjects: list[Subject]) -> None:
    rivals = [{"threads": 1}, {"threads": 2}]
    for job, count in (("batch", 500), ("matrix", 40)):
        pairs = [
            race(bench, "together", (case.sample(count), rules), rivals, job=job, rehearse=1)
            for case, rules in subjects
        ]
        ratio = geometric_mean(one / two for one, two in pairs)
        bench.report.goal(f"a {job} on two threads against one", ratio, at_least(1.8))


def run(bench: Bench) -> None:
    subjects: list[Subject] = []
    with bench.part("game maps"):
        subjects += [(case, {"grid": "hex-odd-r"}) for case in bench.game_maps()]
    with bench.part("terrain maps"):
        costs = {"grid": "hex-odd-r", "values": "cost"}
        subjects += [(read_case(path).sample(100), costs) for path in bench.data("terrain/*.txt")]
    if subjects:
        idle_cores(bench, subjects)
        scarce_cores(bench, subjects)
        many_queries(bench, subjects)
