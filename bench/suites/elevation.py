"""Time, memory and progress for a walking-time field on a very large elevation model."""

import json
import os
import pty
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from harness import Bench, Failure, at_most, require

STRIP = 250


def write_hills(path: Path, side: int) -> None:
    """Ridges of eight wavelengths on cells of 10 m, written in strips."""
    rasterio = require("rasterio")
    waves = np.random.default_rng(1).uniform(0, 2 * np.pi, (8, 3))
    place = {"crs": "EPSG:32632", "transform": rasterio.Affine(10, 0, 45e4, 0, -10, 52e5)}
    x = np.arange(side, dtype="f4")
    with rasterio.open(path, "w", "GTiff", side, side, 1, dtype="float32", **place) as raster:
        for top in range(0, side, STRIP):
            y = x[top : top + STRIP, None]
            heights = np.full((len(y), side), 1500, "f4")
            for octave, (turn, across, down) in enumerate(waves):
                length = 400 / 2.1**octave
                rows = np.sin(y / length + down + np.sin(y / 700 + turn)).astype("f4")
                heights += 1.2 * length * rows * np.sin(x / length + across).astype("f4")
            raster.write(heights, 1, window=((top, top + len(y)), (0, side)))


def run(bench: Bench) -> None:
    side = 2500 if bench.quick else 10_000
    source, result = bench.scratch / "hills.tif", bench.scratch / "time.tif"
    write_hills(source, side)
    program = bench.build("tileway_program") / "tileway"
    flags = ["--climb", "tobler", "--from", f"{side // 2},{side // 3}", "--stats"]

    # Progress is shown only on a terminal.
    screen, terminal = pty.openpty()
    start = time.perf_counter()
    process = subprocess.Popen(
        [program, "field", source, *flags, "--out", result],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
    )
    os.close(terminal)
    said = b""
    with open(screen, "rb", buffering=0) as stream, suppress(OSError):
        while piece := stream.read(4096):
            said += piece
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - start
    if status:
        raise Failure(said.decode())
    with require("rasterio").open(result) as raster:
        if not raster.read(1, window=((side - 1, side), (0, side))).min() > side:
            raise Failure("the field does not reach the last row")
    source.unlink()
    result.unlink()

    stats = json.loads(said[said.rindex(b"{") :])
    phases = [stats[key] / 1e6 for key in ("read_us", "setup_us", "search_us")]
    gigabytes = usage.ru_maxrss * 1024 / 1e9
    updates = len(re.findall(rb"\d+ ?%", said))
    bench.report.table(
        "A walking-time field from GeoTIFF to GeoTIFF, all cores",
        ["Cells", "Read, s", "Set-up, s", "Search, s", "In all, s", "Peak, GB", "Progress updates"],
        [[f"{side:,} x {side:,}", *phases, elapsed, gigabytes, updates]],
    )
    if not bench.quick:
        bench.report.goal("Memory for 10,000 x 10,000 heights", gigabytes, at_most(3, " GB"))
