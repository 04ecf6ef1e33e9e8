"""Runs the examples of the manual, among them the Dask recipe on a local cluster."""

import doctest
import inspect
import re
from pathlib import Path

import matplotlib
import numpy as np
import pytest
import rasterio
import tileway
from distributed import Client, LocalCluster

ROOT = Path(__file__).parents[2]
PAGES = [page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if page.exists()]
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def write_elevation(path):
    """A slope that rises to the east, with a hole of no data."""
    heights = np.tile(np.arange(100, 400, 3, dtype=np.int16), (80, 1))
    heights[30:50, 40:60] = -32768
    with rasterio.open(
        path,
        "w",
        "GTiff",
        100,
        80,
        1,
        "EPSG:32632",
        rasterio.Affine(30, 0, 340_000, 0, -30, 5_080_000),
        "int16",
        -32768,
    ) as raster:
        raster.write(heights, 1)


def run_page(page):
    names = {"__name__": "__main__"}
    for kind, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            test = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
    return names


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maps").symlink_to(ROOT / "maps")
    write_elevation("dem.tif")
    assert "tileway" in run_page(page)


def test_dask_recipe_sends_the_map_to_each_worker_once():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    names = {"__name__": "__main__"}
    exec(next(code for _, code in BLOCK.findall(page) if "WorkerPlugin" in code), names)
    random = np.random.default_rng(0)
    ground = tileway.Map(random.uniform(1, 9, (120, 120)), grid="hex-odd-r")
    starts, goals = random.integers(0, 120, (2, 90, 2))

    def count_arrivals(dask_worker):
        restore = tileway._map._restore
        dask_worker.arrivals = []

        def counting(*parts):
            dask_worker.arrivals.append(1)
            return restore(*parts)

        tileway._map._restore = counting

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            processes=True,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            **local,
        ) as cluster,
        Client(cluster) as client,
    ):
        client.run(count_arrivals)
        matrix = names["spread_cost_matrix"](client, ground, starts, goals, rows=7)
        assert list(client.run(lambda dask_worker: dask_worker.arrivals).values()) == [[1], [1]]
    np.testing.assert_allclose(matrix, ground.cost_matrix(starts, goals), rtol=1e-9)


def test_everything_public_has_a_docstring():
    assert doctest.testmod(tileway).failed == 0
    for name in tileway.__all__:
        subject = getattr(tileway, name)
        members = inspect.getmembers(subject, inspect.isroutine) if inspect.isclass(subject) else []
        for label, member in [(name, subject), *members]:
            assert label.startswith("_") or member.__doc__, f"{name}.{label}"
