"""The tileway program: starting, reading text, and each command at ten times the size."""

import json
import subprocess
import time

import numpy as np
from harness import ROOT, Bench, Failure, at_most

SIDES = (1000, 3162)
COMMANDS = [
    "generate terrain --size {side}x{side} --out map.txt",
    "generate maze --size {side}x{side} --out maze.txt",
    "info map.txt",
    "path map.txt --from 0,0 --to {last},{last} --json",
    "path maze.txt --from 0,0 --to {last},{last} --out out.svg",
    "field map.txt --to 0,0 --stats",
    "field map.txt --to 0,0 --json",
    "field map.txt --to 0,0 --grid square8 --out out.csv",
    "field map.txt --to 0,0 --out out.png",
]


def launch(bench: Bench, *words: str) -> tuple[float, str]:
    """One run's wall time in milliseconds, and its standard error."""
    program = bench.build("tileway_program") / "tileway"
    start = time.perf_counter()
    done = subprocess.run(
        [program, *words, "--threads", "1"],
        cwd=bench.scratch,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode:
        raise Failure(done.stderr)
    return (time.perf_counter() - start) * 1000, done.stderr


def best_ms(bench: Bench, *words: str) -> float:
    return min(launch(bench, *words)[0] for _ in range(bench.repeats))


def megabytes_a_second(bench: Bench, number_format: str, separator: str, most: int) -> float:
    path = bench.scratch / "numbers"
    numbers = np.random.default_rng(1).uniform(1, most, (1000, 1000))
    np.savetxt(path, numbers, fmt=number_format, delimiter=separator)
    words = ("info", str(path), "--values", "cost", "--json", "--stats")
    times = [json.loads(launch(bench, *words)[1])["read_us"] for _ in range(bench.repeats)]
    return path.stat().st_size / float(min(times))


def run(bench: Bench) -> None:
    small = ("path", str(ROOT / "maps" / "hills.txt"), "--from", "2,20", "--to", "33,2")
    start_ms = float(np.median([launch(bench, *small)[0] for _ in range(51)]))
    bench.report.goal("a small command, from start to exit", start_ms, at_most(5, " ms"))

    files = {
        "Text map": ("%d", "", 10),
        "Table of whole numbers": ("%d", ",", 4000),
        "Table with 2 decimals": ("%.2f", ",", 100),
        "Table with 19 digits": ("%.18e", " ", 100),
    }
    speeds = [(name, megabytes_a_second(bench, *form)) for name, form in files.items()]
    bench.report.table("Reading a million tiles", ["File", "MB a second"], speeds)

    times = [
        [best_ms(bench, *line.format(side=side, last=side - 1).split()) for line in COMMANDS]
        for side in SIDES
    ]
    bench.report.table(
        "Whole commands",
        ["Command", "1 million tiles, ms", "10 million, ms", "Ratio"],
        (
            [f"`{line.format(side='N', last='N-1')}`", usual, large, large / usual]
            for line, usual, large in zip(COMMANDS, *times, strict=True)
        ),
    )
