"""Seeded maps of walls, each as an array that is true where a tile is open."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Tiles = NDArray[np.bool_]


def empty(width: int, height: int, _: Generator) -> Tiles:
    return np.ones((height, width), bool)


def noise(width: int, height: int, random: Generator, walls: float = 0.25) -> Tiles:
    return random.random((height, width), np.float32) >= walls


def specks(width: int, height: int, random: Generator) -> Tiles:
    return noise(width, height, random, 0.05)


def hills(width: int, height: int, random: Generator) -> NDArray[np.float32]:
    """Three octaves of value noise about 0."""
    total = np.zeros((height, width), np.float32)
    for span in (48, 16, 5):
        knots = random.standard_normal((height // span + 2, width // span + 2), np.float32)
        for size in (height, width):
            before, along = np.divmod(np.arange(size), span)
            weight = (along / span).astype(np.float32)[:, None]
            knots = (knots[before] * (1 - weight) + knots[before + 1] * weight).T
        total += knots * span / 48
    return total


def caves(width: int, height: int, random: Generator) -> Tiles:
    return hills(width, height, random) < 0.3


def islands(width: int, height: int, random: Generator) -> Tiles:
    return hills(width, height, random) < -0.3


def rooms(width: int, height: int, random: Generator, side: int = 12) -> Tiles:
    tiles = empty(width, height, random)
    for view in (tiles, tiles.T):
        view[side::side] = False
    for view in (tiles, tiles.T):
        ys, xs = np.mgrid[side : view.shape[0] : side, 0 : view.shape[1] - 1 : side]
        doors = np.minimum(xs + random.integers(1, side, xs.shape), view.shape[1] - 1)
        view[ys, doors] = random.random(xs.shape) < 0.85
    return tiles


def maze(width: int, height: int, random: Generator, passage: int = 2) -> Tiles:
    """A maze without loops, by recursive division."""
    pitch = passage + 1
    tiles = empty(width, height, random)
    chambers = [(tiles, -(-height // pitch), -(-width // pitch))]
    while chambers:
        view, rows, columns = chambers.pop()
        if rows < columns:
            view, rows, columns = view.T, columns, rows
        if columns > 1:
            above, door = int(random.integers(1, rows)), int(random.integers(columns)) * pitch
            wall = above * pitch - 1
            view[wall, :door] = view[wall, door + passage :] = False
            chambers += [(view[:wall], above, columns), (view[wall + 1 :], rows - above, columns)]
    return tiles


def corridors(width: int, height: int, random: Generator) -> Tiles:
    """One passage that snakes from top to bottom."""
    tiles = empty(width, height, random)
    tiles[3::8, :-3] = tiles[7::8, 3:] = False
    return tiles


def spiral(width: int, height: int, random: Generator) -> Tiles:
    tiles = view = empty(width, height, random)
    while min(view.shape) > 8:
        view[3, :-3] = False
        view = np.rot90(view[4:])
    return tiles


def tunnels(width: int, height: int, random: Generator) -> Tiles:
    return maze(width, height, random, passage=1)


SHAPES: dict[str, Callable[[int, int, Generator], Tiles]] = {
    shape.__name__: shape
    for shape in (empty, noise, specks, caves, islands, rooms, maze, tunnels, corridors, spiral)
}
