"""The part of a map that all its kinds of unit share: its tiles, edges and links."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import mask_as_nan
from ._types import Floats, Grid, Tile, Tiles, Values, Wrap

_DIRECTIONS = {
    "4": "E S W N",
    "8": "E SE S SW W NW N NE",
    "r": "E SE SW W NW NE",
    "q": "S SE NE N NW SW",
}


class Connection(NamedTuple):
    """An edge or a link, one way."""

    a: tuple[int, int]
    b: tuple[int, int]
    cost: float


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Writing to a copy would not edit the map, so it is refused."""
    array.flags.writeable = False
    return array


class Ground(_core.Rules):
    """Reads and edits the tiles. An edit waits for the searches that other threads are running."""

    __slots__ = ()

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        rows, columns = self._world.describe()["shape"]
        return rows, columns

    @property
    def grid(self) -> Grid:
        """The grid's name."""
        grid: Grid = self._world.describe()["grid"]
        return grid

    @property
    def wrap(self) -> Wrap:
        """'x' if the left and right sides join, 'y' for top and bottom, 'xy' or 'none'."""
        wrap: Wrap = self._world.describe()["wrap"]
        return wrap

    @property
    def version(self) -> int:
        """Grows with each edit that changes something."""
        return self._world.version()

    @property
    def directions(self) -> tuple[str, ...]:
        """The compass names of the grid's directions, in the order of Field.moves' bits."""
        return tuple(_DIRECTIONS[self.grid[-1]].split())

    @property
    def blocked(self) -> NDArray[np.bool_]:
        """A read-only copy of the mask of tiles that any layer blocks."""
        return _frozen(np.asarray(self._world.read(_core.TW_LAYER_BLOCKED), bool))

    @property
    def costs(self) -> Floats:
        """A read-only copy of the costs, with infinity on every blocked tile."""
        return self._numbers(_core.TW_LAYER_COST, 1.0, np.inf)

    @property
    def heights(self) -> Floats:
        """A read-only copy of the heights, with NaN on every blocked tile."""
        return self._numbers(_core.TW_LAYER_HEIGHT, 0.0, np.nan)

    @property
    def terrain(self) -> NDArray[np.uint8]:
        """A read-only copy of the terrain types."""
        types = self._world.read(_core.TW_LAYER_TERRAIN)
        return _frozen((np.zeros(self.shape) if types is None else types).astype(np.uint8))

    def _numbers(self, layer: int, absent: float, wall: float) -> Floats:
        values = self._world.read(layer)
        return _frozen(np.where(self.blocked, wall, absent if values is None else values))

    @property
    def edges(self) -> list[Connection]:
        """Every edge, once for each way."""
        return [Connection(*edge) for edge in self._world.connections(False)]

    @property
    def links(self) -> list[Connection]:
        """Every link, once for each way."""
        return [Connection(*link) for link in self._world.connections(True)]

    def neighbours(self, tile: Tile) -> list[tuple[int, int] | None]:
        """The tile one step in each of `directions`, open or not; None off the map."""
        return self._world.neighbours(tile)

    def distance(self, a: Tile, b: Tile) -> int:
        """The fewest steps between two tiles, were the map empty."""
        return self._world.distance(a, b)

    def centres(self, tiles: Tiles) -> Floats:
        """Where tiles are drawn, as n x 2 of (down, across), with neighbours 1 apart."""
        return self._world.centres(tiles)

    def to_text(self, values: Values = "height") -> str:
        """The map as a text map, whose digits are its heights or its costs."""
        return self._world.format(values).decode()

    def set_blocked(self, tiles: Tiles, blocked: ArrayLike = True) -> None:
        """Block tiles, or open them whichever layer blocked them.

        Like the other setters, it takes a tile, several or a mask, with one value or one for
        each. If a tile or a value is refused, nothing changes.
        """
        self._world.edit(_core.TW_LAYER_BLOCKED, tiles, mask_as_nan(blocked))

    def set_cost(self, tiles: Tiles, cost: ArrayLike) -> None:
        """Change tiles' costs. Infinity or NaN blocks a tile until it is given a cost again."""
        self._world.edit(_core.TW_LAYER_COST, tiles, mask_as_nan(cost))

    def set_height(self, tiles: Tiles, height: ArrayLike) -> None:
        """Change tiles' heights. Infinity or NaN blocks a tile until it is given one again."""
        self._world.edit(_core.TW_LAYER_HEIGHT, tiles, mask_as_nan(height))

    def set_terrain(self, tiles: Tiles, terrain: ArrayLike) -> None:
        """Change tiles' terrain types, 0 to 255."""
        self._world.edit(_core.TW_LAYER_TERRAIN, tiles, mask_as_nan(terrain))

    def set_edge(self, a: Tile, b: Tile, cost: float = math.inf, *, both_ways: bool = True) -> None:
        """Set the extra cost of crossing from `a` to its neighbour `b`.

        Infinity is a wall, or a ledge if it is one way. 0 removes the edge.
        """
        self._world.connect(False, a, b, cost, both_ways)

    def set_link(self, a: Tile, b: Tile, cost: float, *, both_ways: bool = True) -> None:
        """Set the whole cost of one step between any two tiles. Infinity removes the link."""
        self._world.connect(True, a, b, cost, both_ways)
