"""Costs against other libraries, under the rules that match theirs."""

import dijkstra3d
import numpy as np
import pyastar2d
import pytest
import tileway
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from skimage import graph

pytestmark = pytest.mark.parametrize("seed", range(6))
KING = {"grid": "square8", "corners": "always", "diagonal": 1}


def terrain(seed, walls=0.0):
    """Costs, whole for even seeds, and eight open tiles."""
    random = np.random.default_rng(seed)
    shape = random.integers(5, 60, 2)
    costs = random.uniform(1, 10, shape) if seed % 2 else random.integers(1, 10, shape)
    costs = np.where(random.random(shape) < walls, np.inf, costs).astype(np.float32)
    return costs, [tuple(tile) for tile in random.choice(np.argwhere(costs < np.inf), 8).tolist()]


@pytest.mark.parametrize("diagonals", [False, True])
def test_pyastar2d(seed, diagonals):
    costs, tiles = terrain(seed, 0.25)
    ours = tileway.Map(costs, **(KING if diagonals else {}))
    for goal in set(tiles[1:]) - {tiles[0]}:
        theirs = pyastar2d.astar_path(costs, tiles[0], goal, allow_diagonal=diagonals)
        expected = np.inf if theirs is None else costs[tuple(theirs[1:].T)].sum(dtype=float)
        assert ours.path(tiles[0], goal).cost == pytest.approx(expected, rel=1e-5)


def test_dijkstra3d(seed):
    costs, tiles = terrain(seed)
    ours = tileway.Map(costs, **KING)
    theirs = dijkstra3d.distance_field(costs, tiles[0])
    np.testing.assert_allclose(ours.field(from_=tiles[0]).cost, theirs, rtol=1e-5)
    route = dijkstra3d.dijkstra(costs, tiles[0], tiles[1], connectivity=8)
    assert ours.price(route).cost == pytest.approx(ours.path(*tiles[:2]).cost, rel=1e-5)


@pytest.mark.parametrize("grid", ["square4", "square8"])
def test_scikit_image(seed, grid):
    costs, tiles = terrain(seed, 0.2)
    costs, connected = costs.astype(float), grid == "square8"
    ours = tileway.Map(costs, grid=grid, corners="always", step="mean")
    theirs, _ = graph.MCP_Geometric(costs, fully_connected=connected).find_costs(tiles[:3])
    np.testing.assert_allclose(ours.field(from_=tiles[:3]).cost, theirs, rtol=1e-6)

    ours = ours.with_rules(step=None, diagonal=1)
    theirs, _ = graph.MCP(costs, fully_connected=connected).find_costs(tiles[:1])
    np.testing.assert_allclose(ours.field(from_=tiles[0]).cost + costs[tiles[0]], theirs, rtol=1e-6)


def test_scikit_image_with_oblong_cells(seed):
    costs, tiles = terrain(seed)
    ours = tileway.Map(costs, grid="square8", step="mean", cell_height=30, cell_width=13)
    theirs, _ = graph.MCP_Geometric(costs.astype(float), sampling=(30, 13)).find_costs(tiles[:1])
    np.testing.assert_allclose(ours.field(from_=tiles[0]).cost, theirs, rtol=1e-6)


def steps(shape, grid):
    """Every pair of neighbours with its length, from the geometry alone."""
    row, column = (axis.ravel() for axis in np.indices(shape))
    shifted = "odd" in grid
    if grid.endswith("r"):
        y, x = row * 0.75**0.5, column + (row % 2 == shifted) / 2
    elif grid.endswith("q"):
        y, x = row + (column % 2 == shifted) / 2, column * 0.75**0.5
    else:
        y, x = row, column
    length = np.hypot(y[:, None] - y, x[:, None] - x)
    pairs = np.nonzero((length > 0) & (length < (1.5 if grid == "square8" else 1.1)))
    return *pairs, length[pairs]


CLIMBS = {
    "steep": lambda length, rise, ground: length * ground + np.maximum(0, abs(rise) - 1),
    "linear:2,0.5": lambda length, rise, ground: length * ground + np.maximum(2 * rise, -rise / 2),
    "tobler": lambda length, rise, ground: (
        ground * length * 0.6 * np.exp(3.5 * abs(rise / length + 0.05))
    ),
}


@pytest.mark.parametrize("climb", CLIMBS)
def test_scipy(seed, climb):
    grid = ["square4", "square8", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"][seed]
    random = np.random.default_rng(seed)
    shape = (17, 23)
    costs, heights = random.uniform(1, 5, shape), random.uniform(0, 6, shape)
    a, b, length = steps(shape, grid)
    rise = heights.flat[b] - heights.flat[a]
    weights = CLIMBS[climb](10 * length, rise, costs.flat[b])
    allowed = rise <= 3
    theirs = dijkstra(
        coo_array((weights[allowed], (a[allowed], b[allowed])), (costs.size,) * 2).tocsr()
    )

    ours = tileway.Map(costs, heights=heights, grid=grid, climb=climb, cell_size=10, max_up=3)
    places = random.choice(costs.size, 9)
    tiles = np.column_stack(np.unravel_index(places, shape))
    np.testing.assert_allclose(
        ours.cost_matrix(tiles[:4], tiles), theirs[np.ix_(places[:4], places)], rtol=1e-6
    )
    np.testing.assert_allclose(
        ours.field(to=tiles[0]).cost.ravel(), theirs[:, places[0]], rtol=1e-6
    )
    for algorithm in ("auto", "dp", "astar", "bidirectional", "parallel"):
        batch = ours.paths(tiles, tiles[::-1], algorithm=algorithm, threads=2)
        np.testing.assert_allclose(batch.costs, theirs[places, places[::-1]], rtol=1e-6)
