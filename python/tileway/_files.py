"""Reading and writing files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._errors import FormatError, StaleError
from ._types import Floats, TileArray

FileName: TypeAlias = str | os.PathLike[str]


class Queries(NamedTuple):
    """Starts and goals for Map.paths, and a scenario's optimal lengths (NaN for a CSV)."""

    starts: TileArray
    goals: TileArray
    lengths: Floats


@contextmanager
def contents(file: FileName) -> Iterator[bytes]:
    """Give the file's bytes, and put its name in any complaint about them."""
    with open(os.fspath(file), "rb") as stream:
        data = stream.read()
    try:
        yield data
    except (FormatError, StaleError) as error:
        raise type(error)(f"{os.fspath(file)}: {error}") from None


def write_whole(file: FileName, data: bytes) -> None:
    """Replace the file whole or not at all."""
    target = os.path.realpath(file)
    if os.path.exists(target) and not os.path.isfile(target):
        raise OSError(f"{os.fspath(file)} is not a regular file")
    temporary = os.path.join(os.path.dirname(target), f".tileway-{os.urandom(8).hex()}")
    try:
        with open(temporary, "xb") as stream:
            with suppress(FileNotFoundError):
                os.chmod(temporary, os.stat(target).st_mode)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(file)) from None
    finally:
        with suppress(OSError):
            os.remove(temporary)


def read_queries(file: FileName) -> Queries:
    """Read a Moving AI scenario or a CSV of x0,y0,x1,y1. The tiles come out as (row, column)."""
    with contents(file) as data:
        table = _core.parse_queries(data)
    return Queries(
        table[:, 0:2].astype(np.int32), table[:, 2:4].astype(np.int32), table[:, 4].copy()
    )
