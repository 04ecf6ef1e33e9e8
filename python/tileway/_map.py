"""A map with the rules of one kind of unit, and the questions that it answers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import plain_layers, snapshot, terrain_table
from ._draw import Drawable
from ._errors import StaleError
from ._field import Field
from ._files import FileName, contents, write_whole
from ._ground import Ground
from ._path import Path, Paths
from ._types import Algorithm, Floats, Grid, Progress, Tile, TileArray, Tiles, Values, Wrap

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._types import BatchOptions, Rules


class Price(NamedTuple):
    """The verdict on a given path. It is true if the path can be walked.

    Attributes:
        status: 'found', 'no-path', 'start-blocked' or 'goal-blocked'.
        cost: Infinity if it cannot be walked.
        running: The cost so far at each tile; empty if it cannot be walked.
        fault: What is first wrong with it, or ''.
    """

    status: str
    cost: float
    running: Floats
    fault: str

    def __bool__(self) -> bool:
        return self.status == "found"


class Map(Ground, Drawable):
    """A tile map and the rules by which one kind of unit moves on it.

    The arrays are 2-D, of one shape and any real type, and are copied. A tile is blocked where
    any of them is masked, or a cost or height is infinite or NaN. Any number of threads may use
    one map.

    Args:
        costs: Each tile's cost, above 0. Otherwise 1.
        heights: Each tile's height. Otherwise 0.
        blocked: True, or not 0, on walls.
        terrain: Each tile's type, 0 to 255, for `terrain_costs`.
        shape: Rows and columns, for a map without arrays.
        grid: 'square4', 'square8', 'hex-odd-r', 'hex-even-r', 'hex-odd-q' or 'hex-even-q'.
        wrap: 'x' joins the left and right sides, 'y' the top and bottom, 'xy' both.
        cell_width: With `cell_height`, for oblong cells: one length, or one for each row.
        cell_height: See `cell_width`.
        threads: The most that a call uses unless told otherwise; -1 for every core.
        corners: A diagonal needs both ('never', the default), 'one' or none ('always') of the
            tiles beside it open.
        diagonal: The length of a diagonal, 1 to 2. Otherwise the square root of 2.
        step: A step pays the cost of the tile 'entered' (the default) or the 'mean' of both.
        climb: 'steep' (the default), 'none', 'linear:UP,DOWN', or the walking times in seconds
            'tobler' and 'langmuir', which need a cell size in metres.
        cell_size: Scales every step's length.
        max_up: The greatest rise of a step.
        max_down: The greatest fall of a step.
        max_slope: The greatest rise or fall of a step, divided by its length.
        unit_size: The unit covers n x n tiles from its top left; on hexes, n - 1 rings.
        terrain_costs: A factor on the cost for each terrain type, as a list or a mapping.
            Infinity, or leaving a type out, blocks it.
    """

    __slots__ = ("__weakref__", "_rules")
    _rules: dict[str, Any]

    def __new__(
        cls,
        costs: ArrayLike | None = None,
        *,
        heights: ArrayLike | None = None,
        blocked: ArrayLike | None = None,
        terrain: ArrayLike | None = None,
        shape: tuple[int, int] | None = None,
        grid: Grid = "square4",
        wrap: Wrap | None = None,
        cell_width: ArrayLike | None = None,
        cell_height: ArrayLike | None = None,
        threads: int = 1,
        **rules: Unpack[Rules],
    ) -> Self:
        layers = plain_layers(costs, heights, terrain, blocked)
        world = _core.World(*layers, shape, grid, wrap, cell_width, cell_height)
        return cls._on(world, dict(rules), threads)

    @classmethod
    def _on(cls, world: _core.World, rules: dict[str, Any], threads: int) -> Self:
        if rules.get("terrain_costs") is not None:
            rules["terrain_costs"] = terrain_table(rules["terrain_costs"])
        self = _core.Rules.__new__(cls, world, rules, threads, Path)
        self._rules = rules
        return self

    @classmethod
    def parse(
        cls,
        text: str | bytes,
        *,
        values: Values | None = None,
        blocked: ArrayLike = (),
        header: bool | None = None,
        decimal: Literal["point", "comma"] | None = None,
        empty: float | None = None,
        grid: Grid | None = None,
        **options: Any,
    ) -> Self:
        """Make a map from a text map, a Moving AI map or a table of numbers.

        Args:
            text: The file's contents.
            values: Whether its numbers are a 'height' or a 'cost'.
            blocked: The number, or numbers, that mark walls.
            header: Whether a table's counting first row or column is a header.
            decimal: A table's decimal mark.
            empty: What a table's empty cells hold; NaN blocks them.
            grid: Replaces the format's own: 'square8' for Moving AI, otherwise 'square4'.
            options: Rules, and Map's other keywords.

        Raises:
            FormatError: The text is damaged, or needs one of these keywords to settle it.
        """
        return cls(
            **_core.parse_map(text, values, blocked, header, decimal, empty, grid), **options
        )

    @classmethod
    def read(cls, file: FileName, **options: Any) -> Self:
        """Make a map from a file. The formats and keywords are those of `parse`."""
        with contents(file) as data:
            return cls.parse(data, **options)

    @classmethod
    def generate(
        cls,
        landscape: Literal["maze", "terrain"],
        shape: tuple[int, int],
        *,
        seed: int = 0,
        values: Values | None = None,
        grid: Grid = "square4",
        **options: Any,
    ) -> Self:
        """Make a maze, or a terrain of heights or costs. A seed gives the same map everywhere."""
        if landscape not in ("maze", "terrain"):
            raise ValueError(f"landscape must be 'maze' or 'terrain', not {landscape!r}")
        return cls(**_core.generate(landscape == "maze", shape, grid, seed, values), **options)

    @property
    def rules(self) -> dict[str, Any]:
        """The rules that were given; the rest have their defaults."""
        return {
            name: rule.tolist() if isinstance(rule, np.ndarray) else rule
            for name, rule in self._rules.items()
        }

    def with_rules(self, *, threads: int | None = None, **rules: Unpack[Rules]) -> Self:
        """Another kind of unit on the same tiles, without copying them. Edits reach both.

        It keeps the rules that are not given. None restores a rule's default.
        """
        count = self.threads if threads is None else threads
        return self._on(self._world, {**self._rules, **rules}, count)

    def paths(self, starts: Tiles, goals: Tiles, **options: Unpack[BatchOptions]) -> Paths:
        """Find a path from each start to the goal in the same place, spread over the threads.

        One start or one goal serves every query. The options are those of `path`.
        """
        first, last = self._world.tiles(starts, "starts"), self._world.tiles(goals, "goals")
        if len(first) != len(last) and 1 not in (len(first), len(last)):
            raise ValueError(f"there are {len(first)} starts but {len(last)} goals")
        ends = np.stack(np.broadcast_arrays(first, last), axis=1)
        return Paths(self, ends, *self._paths(ends[:, 0], ends[:, 1], dict(options)))

    def cost_matrix(
        self,
        starts: Tiles,
        goals: Tiles,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """The cost from each start (a row) to each goal (a column); infinity without a path."""
        return self._cost_matrix(starts, goals, {"threads": threads, "progress": progress})

    def field(
        self,
        *,
        to: Tiles | None = None,
        from_: Tiles | None = None,
        budget: float | None = None,
        blocked: Tiles | None = None,
        pass_only: Tiles | None = None,
        stops: Tiles | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Field:
        """Find every tile's cheapest cost `to` the nearest goal, or `from_` the nearest start.

        With a `budget` it leaves out dearer tiles, and is a movement range; see Field.range.
        The other keywords are those of `path`.
        """
        if (to is None) == (from_ is None):
            raise TypeError("field() takes either to or from_")
        outward = to is None
        overlay = blocked, pass_only, stops
        field = _core.Field(
            self, from_ if outward else to, outward, budget, overlay, threads, progress
        )
        return Field(self, field, outward, budget)

    def can_reach(self, start: Tile, goal: Tile) -> bool:
        """Whether there is a path. It searches only if the map's regions cannot tell."""
        return self._can_reach(start, goal)

    def is_open(self, tile: Tile) -> bool:
        """Whether this kind of unit can stand there."""
        return self._open(tile)

    def count_regions(self) -> int:
        """How many groups of open places there are, joined by steps in either direction."""
        return self._count_regions()

    def price(
        self,
        path: Path | Tiles,
        *,
        blocked: Tiles | None = None,
        pass_only: Tiles | None = None,
        stops: Tiles | None = None,
    ) -> Price:
        """Check and price any path, such as one that a client sent."""
        tiles = path.tiles if isinstance(path, Path) else path
        status, cost, running, fault = self._price(tiles, (blocked, pass_only, stops))
        return (
            Price(status, math.inf, running[:0], fault)
            if fault
            else Price(status, cost, running, "")
        )

    def waypoints(
        self,
        path: Path | Tiles,
        *,
        blocked: Tiles | None = None,
        pass_only: Tiles | None = None,
        stops: Tiles | None = None,
    ) -> TileArray:
        """The tiles of a path between which a unit can walk straight, over no dearer ground."""
        tiles = path.tiles if isinstance(path, Path) else path
        return self._waypoints(tiles, (blocked, pass_only, stops))

    def warm(self, algorithm: Algorithm = "auto") -> None:
        """Build now the tables that many queries would build in time. It changes only speed."""
        self._warm(algorithm)

    def prepare(self, *, threads: int | None = None, progress: Progress | None = None) -> None:
        """Build an index that `path`, `paths` and `cost_matrix` use until the map is edited."""
        self._prepare(threads, progress)

    def save_prepared(self, file: FileName) -> None:
        """Write the index, replacing the file whole or not at all.

        Raises:
            StaleError: There is no index, or the map was edited since it was built.
        """
        data = self._index_bytes()
        if data is None:
            raise StaleError("the map has no index, or was edited since; call prepare() first")
        write_whole(file, data)

    def load_prepared(self, file: FileName) -> None:
        """Use an index that `save_prepared` or `tileway prepare` wrote.

        Raises:
            FormatError: The file is damaged.
            StaleError: It was made for another map or other rules.
        """
        with contents(file) as data:
            self._load_index(data)

    def __repr__(self) -> str:
        rules = "".join(
            f", {name}={rule!r}" for name, rule in self._rules.items() if np.isscalar(rule)
        )
        return f"<Map {self.shape[0]} x {self.shape[1]}, {self.grid}{rules}>"

    def __reduce__(self) -> tuple[Any, ...]:
        while True:
            version = self.version
            keywords, edits = snapshot(self._world)
            rest = (
                self._world.connections(False),
                self._world.connections(True),
                self._index_bytes(),
            )
            if version == self.version:  # Otherwise another thread edited it meanwhile.
                break
        return _restore, (
            type(self),
            {**keywords, **self._rules, "threads": self.threads},
            edits,
            *rest,
        )

    def _scene(self) -> tuple[Map, dict[str, Any]]:
        return self, {}


def _restore(
    kind: type[Map],
    keywords: dict[str, Any],
    edits: list[Any],
    edges: list[Any],
    links: list[Any],
    index: bytes | None,
) -> Map:
    restored = kind(**keywords)
    for edit in edits:
        restored._world.edit(*edit)
    for edge in edges:
        restored.set_edge(*edge, both_ways=False)
    for link in links:
        restored.set_link(*link, both_ways=False)
    if index is not None:
        restored._load_index(index)
    return restored
