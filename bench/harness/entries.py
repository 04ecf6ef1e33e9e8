"""Runs entries of the Grid-based Path Planning Competition, which share one command line."""

import csv
import math
import shutil
import time
from pathlib import Path

from .bench import Bench, Skip, Timing, execute
from .cases import Case


class Entry:
    """The program given as --entry NAME=PROGRAM."""

    def __init__(self, bench: Bench, name: str) -> None:
        programs = dict(entry.split("=", 1) for entry in bench.options.entry)
        if name not in programs:
            raise Skip(f"needs --entry {name}=PROGRAM")
        self.bench = bench
        self.program = Path(programs[name]).resolve()
        if not self.program.is_file():
            raise Skip(f"there is no {self.program}")
        self.folder = bench.scratch / name
        self.folder.mkdir(exist_ok=True)

    def prepare(self, case: Case) -> tuple[float, int]:
        """Builds the entry's index; returns the seconds taken and its size in bytes."""
        index = self.folder / "index_data"
        shutil.rmtree(index, ignore_errors=True)
        index.mkdir()
        began = time.perf_counter()
        execute(self.program, "-pre", case.path, "none", cwd=self.folder)
        return time.perf_counter() - began, sum(file.stat().st_size for file in index.iterdir())

    def time(self, case: Case) -> Timing:
        """The best run, by the entry's own clock, which covers its searches alone."""
        height, width = case.open_tiles().shape
        scenario = self.folder / "queries.scen"
        lines = (
            f"0\tmap\t{width}\t{height}\t{x0}\t{y0}\t{x1}\t{y1}\t0\n"
            for x0, y0, x1, y1 in case.queries
        )
        scenario.write_text("version 1\n" + "".join(lines))

        def measure() -> Timing:
            execute(self.program, "-run", case.path, scenario, cwd=self.folder)
            rows = list(csv.DictReader((self.folder / "result.csv").read_text().splitlines()))
            costs = [
                float(row["path_length"]) or (0 if query[:2] == query[2:] else math.inf)
                for row, query in zip(rows, case.queries, strict=True)
            ]
            return Timing(sum(int(row["time_cost"]) for row in rows) / 1000 / len(rows), costs)

        return self.bench.best(measure)
