"""Names for the types of arguments and results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._field import Field
    from ._path import Path

Tile: TypeAlias = Sequence[int | np.integer[Any]] | NDArray[np.integer[Any]]
Tiles: TypeAlias = Tile | Iterable[Tile] | NDArray[np.bool_]
TileArray: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float64]
Progress: TypeAlias = Callable[[float], object]

Grid: TypeAlias = Literal[
    "square4", "square8", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"
]
Wrap: TypeAlias = Literal["none", "x", "y", "xy"]
Status: TypeAlias = Literal["found", "no-path", "start-blocked", "goal-blocked", "closest", "limit"]
Algorithm: TypeAlias = Literal["auto", "dp", "astar", "bidirectional", "parallel", "jps"]
Shape: TypeAlias = Literal["any", "straight", "fewest-turns"]
Values: TypeAlias = Literal["height", "cost"]


class Rules(TypedDict, total=False):
    """How one kind of unit moves; see Map."""

    corners: Literal["never", "one", "always"] | None
    diagonal: float | None
    step: Literal["entered", "mean"] | None
    climb: str | None
    cell_size: float | None
    max_up: float | None
    max_down: float | None
    max_slope: float | None
    unit_size: int | None
    terrain_costs: Mapping[int, float] | Sequence[float] | Floats | None


class BatchOptions(TypedDict, total=False):
    """What holds for each query of a batch; see Map.path."""

    via: Tiles | None
    within: int
    closest: bool
    blocked: Tiles | None
    pass_only: Tiles | None
    stops: Tiles | None
    algorithm: Algorithm
    shape: Shape
    max_work: int | None
    cost_only: bool
    threads: int | None
    force_threads: bool
    progress: Progress | None


class Scene(TypedDict, total=False):
    """What to show in a picture; see Map.image."""

    path: "Path | Tiles"
    field: "Field"
    starts: Tiles
    goals: Tiles
    arrows: bool
    numbers: bool
    hill_shading: bool
    max_side: int
    title: str
