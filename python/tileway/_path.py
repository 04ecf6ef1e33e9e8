"""The answers to one query and to a batch."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._draw import Drawable
from ._types import Floats, TileArray

if TYPE_CHECKING:
    from ._map import Map

# The extension's Summary struct.
_SUMMARY = np.dtype(
    [
        ("cost", "f8"),
        ("expanded", "u8"),
        ("end", "i8"),
        ("threads", "i4"),
        ("status", "u1"),
        ("algorithm", "u1"),
        ("prepared", "?"),
    ],
    align=True,
)


class Path(_core.Result, Drawable):
    """The answer to a query: `status`, `cost` and `tiles`.

    It is true if there is a path, that is if the status is 'found' or 'closest'.
    """

    __slots__ = ()

    def resume(self, max_work: int | None = None) -> Path:
        """Go on after status 'limit', for up to `max_work` more tiles, and give a new answer.

        Raises:
            StaleError: The map was edited in between.
        """
        if self._search is None:
            raise RuntimeError("only a path that Map.path gave with status 'limit' can be resumed")
        return self._search.resume(max_work)

    def __bool__(self) -> bool:
        return self.status in ("found", "closest")

    def __repr__(self) -> str:
        return f"<Path {self.status}, cost {self.cost:g}, {len(self.tiles)} tiles>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Without the map, which would make every answer as large as it is.
        answer = self.status, self.cost, self.tiles, self.algorithm, self.expanded, self.threads
        return Path, (*answer, self.prepared, self.explored, self._ends, None)

    def _scene(self) -> tuple[Map | None, dict[str, Any]]:
        ends = self._ends
        starts, goals = (self.tiles[:1], self.tiles[-1:]) if ends is None else (ends[:1], ends[1:])
        scene = {"path": self.tiles, "starts": starts, "goals": goals, "explored": self.explored}
        return self._map, scene


class Paths(Sequence[Path]):
    """The answers to a batch: arrays with an entry for each query, and a sequence of Path.

    Attributes:
        costs: Infinity where there is no path.
        expanded: The work that each search did.
        tiles: All the paths' tiles, end to end.
        offsets: Path i is `tiles[offsets[i]:offsets[i + 1]]`.
    """

    def __init__(
        self, owner: Map | None, ends: TileArray, summaries: NDArray[Any], tiles: TileArray
    ) -> None:
        self._map = owner
        self._ends = ends
        self._summaries = summaries.view(_SUMMARY)
        self.costs: Floats = self._summaries["cost"].copy()
        self.expanded: NDArray[np.uint64] = self._summaries["expanded"].copy()
        self.tiles = tiles
        self.offsets: NDArray[np.int64] = np.append(0, self._summaries["end"])

    @cached_property
    def statuses(self) -> NDArray[np.str_]:
        """Each query's status."""
        names: NDArray[np.str_] = np.array(_core.STATUSES)[self._summaries["status"]]
        return names

    def __len__(self) -> int:
        return len(self._summaries)

    @overload
    def __getitem__(self, index: int) -> Path: ...
    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...
    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        index = range(len(self))[operator.index(index)]
        cost, expanded, end, threads, status, algorithm, prepared = self._summaries[index].item()
        tiles = self.tiles[self.offsets[index] : end]
        answer = _core.STATUSES[status], cost, tiles, _core.ALGORITHMS[algorithm], expanded, threads
        return Path(*answer, prepared, None, self._ends[index], self._map)

    def __repr__(self) -> str:
        return f"<Paths for {len(self)} queries, {np.isfinite(self.costs).sum()} with a path>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Paths, (None, self._ends, self._summaries, self.tiles)
