"""Between users' arrays and a map's layers."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._types import Floats

# Why a tile is blocked, as bits of the library's blocked layer.
_MARKED, _BY_COST, _BY_HEIGHT = 1, 2, 4


def plain_layers(*layers: ArrayLike | None) -> list[NDArray[Any] | None]:
    """Turn costs, heights, terrain and blocked into plain arrays, with masks moved to the last."""
    arrays: list[NDArray[Any] | None] = []
    masks = []
    for layer in layers:
        if layer is None or type(layer) is np.ndarray:
            arrays.append(layer)
        elif isinstance(layer, np.ma.MaskedArray):
            # What lies under a mask, such as a no-data value, need not be a valid number.
            arrays.append(np.asarray(layer.filled(1)))
            if np.ma.is_masked(layer):
                masks.append(np.ma.getmaskarray(layer))
        else:
            arrays.append(np.asarray(layer))
    # The extension names the layer at fault if shapes differ.
    if masks and len({array.shape for array in arrays if array is not None}) == 1:
        walls = [] if arrays[-1] is None else [arrays[-1] != 0]
        arrays[-1] = np.logical_or.reduce(masks + walls)
    return arrays


def terrain_table(costs: Any) -> Floats:
    """A factor for each terrain type. Types that a mapping leaves out are blocked."""
    if not isinstance(costs, Mapping):
        return np.array(costs, np.float64)
    table = np.full(256, np.inf)
    for kind, cost in costs.items():
        if not 0 <= operator.index(kind) < len(table):
            raise ValueError(f"terrain_costs: a terrain type is 0 to 255, not {kind}")
        table[kind] = cost
    return table


def read_layers(world: _core.World) -> dict[str, NDArray[Any] | None]:
    """Map's keywords for the same tiles, each blocked by the layers that block it now."""
    blocked = world.read(_core.TW_LAYER_BLOCKED)
    assert blocked is not None
    causes = blocked.astype(np.uint8)
    layers: dict[str, NDArray[Any] | None] = {"blocked": causes & _MARKED != 0}
    for name, layer, cause, plain in [
        ("costs", _core.TW_LAYER_COST, _BY_COST, 1.0),
        ("heights", _core.TW_LAYER_HEIGHT, _BY_HEIGHT, 0.0),
    ]:
        values, walls = world.read(layer), causes & cause != 0
        layers[name] = (
            np.where(walls, np.inf, plain if values is None else values) if walls.any() else values
        )
    layers["terrain"] = world.read(_core.TW_LAYER_TERRAIN)
    return layers


def smallest(array: NDArray[Any] | None) -> NDArray[Any] | None:
    """The same numbers in the fewest bytes."""
    if array is None or array.itemsize == 1:
        return array
    for dtype in (np.uint8, np.float16, np.int16, np.float32):
        with np.errstate(all="ignore"):
            narrow = array.astype(dtype)
        if np.array_equal(narrow, array):
            return narrow
    return array
