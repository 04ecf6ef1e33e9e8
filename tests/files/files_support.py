"""Runs the program, and works out fields without any of its code."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TILEWAY", ROOT / "build" / "tileway")).resolve()
DATA = ROOT.parent / "shared" / "data"


def samples(*patterns):
    """The real files that match, as parameters, or one that is skipped."""
    paths = sorted(path for pattern in patterns for path in DATA.glob(pattern))
    missing = pytest.param(None, marks=pytest.mark.skip(reason=f"no {patterns[0]} in {DATA}"))
    return [pytest.param(path, id="/".join(path.parts[-2:])) for path in paths] or [missing]


def run(*words, **options):
    return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, timeout=120, **options)


def output(*words, **options):
    result = run(*words, **options)
    assert result.returncode in (0, 1), result.stderr.decode()
    assert result.stderr == b""
    return result.stdout.decode()


def answer(*words, **options):
    return json.loads(output(*words, "--json", **options))


def refusal(*words):
    """The one line with which the program refuses."""
    result = run(*words)
    assert result.returncode == 2, result.stdout.decode() + result.stderr.decode()
    assert result.stderr.count(b"\n") == 1, result.stderr
    return result.stderr.decode(errors="replace")


def frugal_refusal(*words):
    """The same, checking that it took under 100 MB. A child starts with its parent's peak, so a
    small parent is put in between."""
    watcher = (
        "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:]);"
        "print(code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", watcher, PROGRAM, *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    code, kilobytes = map(int, result.stdout.split()[-2:])
    assert code == 2, result.stdout + result.stderr
    assert kilobytes < 100_000 or b"__asan_init" in PROGRAM.read_bytes()
    return result.stderr


def name(tile):
    return f"{tile[0]},{tile[1]}"


def field(path, start, *flags):
    """The program's costs from a tile, with infinity where there is none."""
    rows = answer("field", path, "--from", name(start), *flags)["cost"]
    return np.array([[math.inf if cost is None else cost for cost in row] for row in rows])


def cheapest(shape, sources, targets, costs, start):
    """Costs from the (x, y) `start` over steps between flat indexes."""
    size = shape[0] * shape[1]
    usable = np.isfinite(costs)
    graph = coo_array((costs[usable], (sources[usable], targets[usable])), shape=(size, size))
    return dijkstra(graph.tocsr(), indices=start[1] * shape[1] + start[0]).reshape(shape)


def steps(shape, dx, dy):
    """The rows and columns from which a step of dx, dy stays on the map."""
    y, x = np.indices(shape)
    inside = (x + dx >= 0) & (x + dx < shape[1]) & (y + dy >= 0) & (y + dy < shape[0])
    return y[inside], x[inside]


def drawn_field(costs, centre, start):
    """Steps join the tiles whose drawn centres are 1 apart; `costs` is infinite on walls."""
    parts = []
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            y, x = steps(costs.shape, dx, dy)
            near = np.isclose(np.hypot(*np.subtract(centre(x, y), centre(x + dx, y + dy))), 1)
            y, x = y[near], x[near]
            width = costs.shape[1]
            parts.append((y * width + x, (y + dy) * width + x + dx, costs[y + dy, x + dx]))
    return cheapest(costs.shape, *map(np.concatenate, zip(*parts, strict=True)), start)


def centres(orientation, axis="y", index="odd", origin=(0, 0)):
    """Where tiles are drawn, with neighbours 1 apart."""
    if orientation not in ("hexagonal", "staggered"):
        return lambda x, y: (x, y)
    step, pitch = (1, 0.75**0.5) if orientation == "hexagonal" else (2**0.5, 0.5**0.5)

    def centre(x, y):
        along, line = (x, y + origin[1]) if axis == "y" else (y, x + origin[0])
        return (along + 0.5 * (line % 2 == (index == "odd"))) * step, line * pitch

    return centre


def open_tile(costs):
    """The (x, y) of the open tile nearest to the middle."""
    y, x = np.nonzero(np.isfinite(costs))
    best = np.argmin(np.hypot(y - costs.shape[0] / 2, x - costs.shape[1] / 2))
    return int(x[best]), int(y[best])


def assert_same(ours, expected, tolerance=1e-6):
    np.testing.assert_allclose(ours, expected, rtol=tolerance)
