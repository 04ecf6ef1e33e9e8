"""Exact shortest paths on square and hex tile maps. A tile is (row, column).

>>> import tileway
>>> tileway.Map(costs=[[1, 9], [2, 1]]).path((0, 0), (1, 1)).cost
3.0
"""

import os

from . import _core
from ._core import core_count
from ._errors import FormatError, OffMapError, StaleError
from ._field import Field, Range
from ._files import Queries, read_queries
from ._ground import Connection
from ._map import Map, Price
from ._path import Path, Paths

__version__: str = _core.TW_VERSION
__all__ = [
    "Connection",
    "Field",
    "FormatError",
    "Map",
    "OffMapError",
    "Path",
    "Paths",
    "Price",
    "Queries",
    "Range",
    "StaleError",
    "core_count",
    "read_queries",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.note_fork)
