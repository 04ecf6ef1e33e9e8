"""Every tile's cheapest cost and optimal directions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._draw import Drawable
from ._errors import StaleError
from ._path import Path
from ._types import Floats, Progress, Shape, Tile, TileArray

if TYPE_CHECKING:
    from ._map import Map


class Range(NamedTuple):
    """The tiles where a move may end, in no set order, and the cost of each."""

    tiles: TileArray
    costs: Floats


class Field(Drawable):
    """Each tile's cheapest cost to the nearest goal, or from the nearest start. See Map.field.

    After an edit of the map, reading it raises StaleError until `repair` is called. Arrays that
    it gave earlier keep their values.

    Attributes:
        map: The map that it belongs to.
        budget: The greatest cost that it covers, or None.
    """

    __slots__ = ("_arrays", "_field", "_from_sources", "budget", "map")

    def __init__(
        self, owner: Map, field: _core.Field, from_sources: bool, budget: float | None
    ) -> None:
        self.map = owner
        self.budget = budget
        self._field = field
        self._from_sources = from_sources
        self._arrays: dict[bool, tuple[int, NDArray[Any]]] = {}

    @property
    def status(self) -> str:
        """'found', or 'goal-blocked' or 'start-blocked' if every source is blocked."""
        return _core.STATUSES[self._field.status]

    @property
    def is_stale(self) -> bool:
        """Whether the map has been edited since the field was made or repaired."""
        return self._field.version != self.map.version

    def _array(self, moves: bool) -> NDArray[Any]:
        version = self.map.version
        kept = self._arrays.get(moves)
        if kept is None or kept[0] != version:
            kept = self._arrays[moves] = version, self._field.read(moves)
        return kept[1]

    @property
    def cost(self) -> Floats:
        """Each tile's cost; infinity where it is out of reach."""
        return self._array(False)

    @property
    def moves(self) -> NDArray[np.uint8]:
        """Bit d is set where a step in `map.directions[d]` leads optimally toward a source."""
        return self._array(True)

    def cost_at(self, tile: Tile) -> float:
        """One tile's cost, without building the whole array."""
        return self._field.cost_at(tile)

    def next(self, tile: Tile) -> TileArray:
        """Every tile through which `tile` gets its cost, links included."""
        return self._field.next(tile)

    def range(self) -> Range:
        """The tiles in the field where a move may end, in time that follows their number."""
        return Range(*self._field.range())

    def path(self, tile: Tile, *, shape: Shape = "any") -> Path:
        """Read, without searching, a cheapest path from `tile` to a goal or from a start to it."""
        return self._field.path(tile, shape)

    def count_paths(self, tile: Tile) -> int:
        """How many cheapest paths `tile` has, up to 2**64 - 1."""
        return int(self._field.count_paths(tile, False))

    def on_paths(self, tile: Tile) -> NDArray[np.bool_]:
        """A mask of the tiles on any cheapest path of `tile`."""
        return np.asarray(self._field.count_paths(tile, True))

    def list_paths(self, tile: Tile, limit: int) -> list[TileArray]:
        """The first `limit` cheapest paths of `tile`, in a fixed order."""
        return self._field.list_paths(tile, limit)

    def repair(self, *, threads: int | None = None, progress: Progress | None = None) -> None:
        """Make the field equal to a fresh one, in time that follows the area that edits affect."""
        self._field.repair(threads, progress)

    def __repr__(self) -> str:
        way = "from" if self._from_sources else "to"
        sources = self._field.sources
        where = tuple(sources[0].tolist()) if len(sources) == 1 else f"{len(sources)} tiles"
        budget = "" if self.budget is None else f", budget {self.budget:g}"
        return f"<Field {way} {where}{budget}{', stale' if self.is_stale else ''}>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a field cannot be pickled; send its cost and moves arrays, or its map")

    def _scene(self) -> tuple[Map, dict[str, Any]]:
        return self.map, {
            "field": self._field,
            "starts" if self._from_sources else "goals": self._field.sources,
            "range": self.budget is not None,
        }

    def _repr_svg_(self) -> str | None:
        try:
            return super()._repr_svg_()
        except StaleError:
            return None
