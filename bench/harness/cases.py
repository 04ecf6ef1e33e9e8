"""A map file with its queries."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Query(NamedTuple):
    x0: int
    y0: int
    x1: int
    y1: int


@dataclass(frozen=True)
class Case:
    name: str
    path: Path
    queries: list[Query]

    def sample(self, count: int) -> "Case":
        """At most `count` queries, evenly spread, since scenarios are sorted by length."""
        step = -(-len(self.queries) // count)
        return replace(self, queries=self.queries[step // 2 :: step])

    def open_tiles(self) -> NDArray[np.bool_]:
        """The open tiles of a Moving AI map, by row and column."""
        rows = self.path.read_bytes().split()[7:]
        tiles = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
        return np.isin(tiles, list(b".GS"))


def read_scenario(path: Path) -> Case:
    """A Moving AI map with the scenario beside it."""
    lines = Path(f"{path}.scen").read_text().splitlines()[1:]
    rows = [line.split() for line in lines if line.strip()]
    queries = [Query(*map(int, row[4:8])) for row in rows]
    return Case(path.stem, path, queries)


def random_queries(open_tiles: NDArray[np.bool_], count: int, seed: int = 1) -> list[Query]:
    """Pairs of open tiles, which need not be joined."""
    places = np.random.default_rng(seed).choice(np.flatnonzero(open_tiles), (count, 2))
    ys, xs = np.divmod(places, open_tiles.shape[1])
    return [Query(x[0], y[0], x[1], y[1]) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]


def write_map(path: Path, open_tiles: NDArray[np.bool_]) -> None:
    """Writes a Moving AI map."""
    height, width = open_tiles.shape
    rows = np.full((height, width + 1), ord("\n"), np.uint8)
    rows[:, :width] = np.where(open_tiles, np.uint8(ord(".")), np.uint8(ord("@")))
    header = f"type octile\nheight {height}\nwidth {width}\nmap\n"
    path.write_bytes(header.encode() + rows.tobytes())
