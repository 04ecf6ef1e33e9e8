"""What a game does each turn: movement ranges, edits, repairing a field, and moving a crowd."""

import re

import numpy as np
from harness import Bench, Case, Failure, Query, at_least, at_most, execute

from .terrain import write_case


def ranges(bench: Bench) -> None:
    rows: list[list[str | float]] = []
    times = []
    for side in (64, 1024) if bench.quick else (64, 1024, 8192):
        random = np.random.default_rng(side)
        costs = random.choice(np.array([1, 1, 2, 3], np.uint8), (side, side))
        path = write_case(bench, f"ranges-{side}", costs, 1).path
        # A battle takes place in one part of a map, however large that is.
        starts = random.integers(-16, 16, (200, 2)) + side // 2
        case = Case(path.stem, path, [Query(x, y, x, y) for x, y in starts.tolist()])
        rules = {"grid": "hex-odd-r", "values": "cost", "job": "range", "budget": 13}
        plain, zones = (bench.time("game_rules", case, **rules, zones=flag) for flag in (0, 1))
        rows.append([f"{side} x {side}", plain.figures["tiles"], plain.mean_us, zones.mean_us])
        times += [plain.mean_us, zones.mean_us]
    columns = ["Map", "Hexes", "Fill and list, µs", "With an enemy's zone of control, µs"]
    bench.report.table("A movement range, costs 1 to 3", columns, rows)
    bench.report.goal("a range of about 300 hexes, slowest", max(times), at_most(10, " µs"))


def edits(bench: Bench) -> None:
    case = bench.generate("rooms", 1024, 1024, 2000)
    times = [
        bench.time("game_rules", case, job="edit", grid=grid, costs=costs).mean_us
        for grid in ("square8", "hex-odd-r")
        for costs in (0, 1)
    ]
    bench.report.goal("an edit of a wall or a cost, slowest kind", max(times), at_most(5, " µs"))


def repairs(bench: Bench) -> None:
    rooms = bench.generate("rooms", 512, 512)
    tiles = rooms.open_tiles()
    ys, xs = np.nonzero(tiles[1:-1, 1:-1] & ~tiles[:-2, 1:-1] & ~tiles[2:, 1:-1])
    doors = np.random.default_rng(1).permutation(len(xs))[: 100 if bench.quick else 600]
    queries = [Query(int(xs[door]) + 1, int(ys[door]) + 1, 258, 258) for door in doors]
    case = Case(rooms.name, rooms.path, queries)
    rows: list[list[str | float]] = []
    ratios = []
    for grid in ("square4", "square8", "hex-odd-r"):
        timing = bench.time("game_rules", case, job="repair", grid=grid)
        if not timing.figures["doors"]:
            raise Failure(f"no door changes 1% of the tiles on {grid}")
        ratios.append(timing.figures["fresh_us"] / timing.mean_us)
        names = ("doors", "fresh_us", "shut_us", "open_us")
        rows.append([grid, *(timing.figures[name] for name in names), ratios[-1]])
    columns = ["Grid", "Doors", "Fresh, µs", "After shutting, µs", "After opening, µs", "Ratio"]
    bench.report.table("A door that changes 1% of a field on 512 x 512 rooms", columns, rows)
    bench.report.goal("a repair against a fresh field, worst grid", min(ratios), at_least(20))


def crowd(bench: Bench) -> None:
    said = execute(bench.build("crowd") / "examples" / "crowd")
    figure = re.search(r"2000 of 2000 .* at ([\d.]+) ms", said)
    if not figure:
        raise Failure(f"the crowd did not arrive: {said}")
    bench.report.goal("a frame of the crowd example", float(figure[1]), at_most(1, " ms"))


def run(bench: Bench) -> None:
    ranges(bench)
    edits(bench)
    repairs(bench)
    crowd(bench)
