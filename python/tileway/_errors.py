"""The library's statuses as exceptions."""

import re
from typing import NoReturn

from . import _core


class OffMapError(IndexError, ValueError):
    """A tile lies outside the map. Negative numbers do not count from the end."""


class FormatError(ValueError):
    """A file is damaged, or could be read in more than one way."""


class StaleError(RuntimeError):
    """The map has changed since the field, search or index was made."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    _core.TW_ERROR_OFF_MAP: OffMapError,
    _core.TW_ERROR_MEMORY: MemoryError,
    _core.TW_ERROR_STALE: StaleError,
    _core.TW_ERROR_FORMAT: FormatError,
}

# The readers' messages name the program's flags and its X,Y tiles.
_WORDING = [
    (r"--header yes", "header=True"),
    (r"--header no", "header=False"),
    (r"--empty blocked", "empty=numpy.nan"),
    (r"--(values|decimal) (\w+)", r"\1='\2'"),
    (r"--(blocked|empty) ", r"\1="),
    (r"\btile (\d+),(\d+)", r"tile (\2, \1)"),
    (r"\btw_field_repair\b", "Field.repair"),
]


def raise_status(status: int, message: bytes) -> NoReturn:
    """Called by the extension for each error of the library's."""
    text = message.decode(errors="replace")
    for pattern, replacement in _WORDING:
        text = re.sub(pattern, replacement, text)
    raise _EXCEPTIONS.get(status, ValueError)(text)
