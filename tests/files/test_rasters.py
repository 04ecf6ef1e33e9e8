"""Elevation and cost rasters, beside rasterio, PROJ's geodesics and scikit-image."""

import csv
import http.server
import json
import math
import resource
import signal
import threading
from xml.etree import ElementTree

import numpy as np
import pyproj
import pytest
import rasterio
from files_support import (
    answer,
    assert_same,
    cheapest,
    field,
    frugal_refusal,
    name,
    open_tile,
    output,
    refusal,
    run,
    samples,
    steps,
)
from rasterio.transform import Affine
from skimage.graph import MCP_Geometric

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

GEOD = pyproj.Geod(ellps="WGS84")
UTM = Affine(30, 0, 400_000, 0, -30, 5_100_000)
HILLS = (np.random.default_rng(5).random((17, 23)) * 12 + np.arange(23) * 3).astype("f4")
ACROSS = ("--from", "1,2", "--to", "20,14")
WALK = ("--climb", "tobler")


@pytest.fixture
def write(tmp_path):
    def save(cells=HILLS, file="dem.tif", crs="EPSG:32632", transform=UTM, after=None, **options):
        bands = np.array(cells, ndmin=3)
        count, height, width = bands.shape
        driver = "AAIGrid" if file.endswith(".asc") else "GTiff"
        with rasterio.open(
            tmp_path / file,
            "w",
            driver,
            width,
            height,
            count,
            crs,
            transform,
            bands.dtype,
            **options,
        ) as raster:
            raster.write(bands)
            if after:
                after(raster)
        return tmp_path / file

    return save


def tobler(length, rise):
    slope = np.where(abs(rise) > length * math.sqrt(3), math.inf, rise / length)
    return length * 0.6 * np.exp(3.5 * abs(slope + 0.05))


def langmuir(length, rise):
    return 0.72 * length + rise * np.select(
        [rise > 0, rise / length < -0.2125], [6, -1.9998], 1.9998
    )


def on_the_map(transform, unit=1):
    def length(x, y, to_x, to_y):
        return unit * np.hypot(*np.subtract(transform @ (x, y), transform @ (to_x, to_y)))

    return length


def on_the_earth(transform, crs):
    """For rasters whose cells differ only from row to row."""
    to_degrees = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform

    def length(x, y, to_x, to_y):
        rows, row_of = np.unique(y, return_inverse=True)
        here = 0.5 + 0 * rows, rows + 0.5
        there = here[0] + to_x[0] - x[0], here[1] + to_y[0] - y[0]
        return GEOD.inv(*to_degrees(*transform @ here), *to_degrees(*transform @ there))[2][row_of]

    return length


def walking_field(heights, length, price, start, ground=None):
    """Eight neighbours, no corner cutting; NaN is blocked."""
    heights, width, parts = np.asarray(heights, float), heights.shape[1], []
    for dx, dy in [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]:
        y, x = steps(heights.shape, dx, dy)
        costs = price(length(x, y, x + dx, y + dy), heights[y + dy, x + dx] - heights[y, x])
        costs = costs + 0 * (heights[y + dy, x] + heights[y, x + dx])
        if ground is not None:
            costs *= ground[y + dy, x + dx]
        parts.append((y * width + x, (y + dy) * width + x + dx, costs))
    return cheapest(heights.shape, *map(np.concatenate, zip(*parts, strict=True)), start)


def check(path, heights, *flags, length=None, tolerance=1e-6):
    start = open_tile(heights)
    expected = walking_field(heights, length or on_the_map(UTM), tobler, start)
    assert_same(field(path, start, *WALK, *flags), expected, tolerance)


def written_field(tmp_path, path, start, *flags):
    output("field", path, "--from", name(start), *flags, "--out", tmp_path / "field.tif")
    with rasterio.open(tmp_path / "field.tif") as ours, rasterio.open(path) as source:
        assert (ours.crs, ours.shape) == (source.crs, source.shape)
        assert ours.transform.almost_equals(source.transform, 1e-12)
        return ours.read(1, masked=True).filled(math.inf)


@pytest.mark.parametrize("path", samples("rasters/*.tif", "rasters/*.hgt", "rasters/*.asc"))
def test_real_elevation_model(tmp_path, path):
    with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(path) as raster:
        heights = raster.read(1, masked=True).astype(float).filled(math.nan)
        crs, transform = raster.crs, raster.transform
    length = on_the_earth(transform, crs) if crs and crs.is_geographic else on_the_map(transform)
    start = open_tile(heights)
    flags = ("--climb", "langmuir", *([] if crs else ["--units", "metres"]))
    expected = walking_field(heights, length, langmuir, start)
    assert_same(written_field(tmp_path, path, start, *flags), expected)


@pytest.mark.parametrize("path", samples("rasters/TM1*.tif"))
def test_real_raster_as_costs_agrees_with_scikit_image(tmp_path, path):
    with rasterio.open(path) as raster:
        expected, _ = MCP_Geometric(raster.read(1).astype(float)).find_costs([(700, 200)])
    flags = ("--values", "cost", "--step", "mean", "--corners", "always")
    assert_same(written_field(tmp_path, path, (200, 700), *flags), expected)


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", Affine(0.001, 0, -147.7, 0, -0.001, 64.8)),
        ("EPSG:4326", Affine(0.05, 0, 179.5, 0, 0.02, -80)),
        ("EPSG:4807", Affine(0.001, 0, 1, 0, -0.001, 52)),
        ("EPSG:3857", Affine(200, 0, 1e6, 0, -200, 8.4e6)),
        ("EPSG:3857", Affine(40, 0, 1e6, 0, -40, 3e4)),
        ("EPSG:6933", Affine(100, 0, 1e6, 0, -100, 6e6)),
    ],
)
def test_lengths_on_the_earth(write, crs, transform):
    length = on_the_earth(transform, crs)
    tolerance = 1e-4 if crs == "EPSG:4807" else 1e-6  # which has an ellipsoid of its own
    check(write(crs=crs, transform=transform), HILLS, length=length, tolerance=tolerance)


@pytest.mark.parametrize("transform", [UTM @ Affine.scale(1, 0.4), UTM @ Affine.rotation(30)])
def test_oblong_and_turned_cells(write, transform):
    check(write(transform=transform), HILLS, length=on_the_map(transform))


def test_feet(write):
    foot, transform = 1200 / 3937, Affine(90, 0, 6.5e6, 0, -90, 1.9e6)
    length, heights = on_the_map(transform, foot), HILLS.astype(float)
    path = write(crs="EPSG:2229", transform=transform)
    assert "--height-scale" in refusal("path", path, *ACROSS, *WALK)
    check(path, heights, "--height-scale", "1", length=length)
    check(path, heights * 0.3048, "--height-scale", "0.3048", length=length)
    check(write(crs="EPSG:2229+6360", transform=transform), heights * foot, length=length)
    check(write(after=lambda raster: raster.set_band_unit(1, "ft")), heights * 0.3048)


def test_a_projection_that_distorts_rows_is_refused(write):
    path = write(crs="ESRI:54008", transform=Affine(500, 0, 7e6, 0, -500, 6e6))
    assert "reproject" in refusal("path", path, *ACROSS, *WALK)
    assert answer("path", path, *ACROSS, *WALK, "--units", "metres")["status"] == "found"


@pytest.mark.parametrize(
    ("kind", "no_data", "options"),
    [
        ("i2", -32768, {}),
        ("i2", 32767, {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": "lzw"}),
        ("u1", 255, {"bigtiff": "yes"}),
        ("i1", -128, {}),
        ("u4", 999, {"endianness": "big"}),
        ("f4", math.nan, {"compress": "zstd"}),
        ("f4", -9999.9, {}),
        ("f4", -3.4028234663852886e38, {"file": "dem.asc"}),
        ("f8", 999, {"file": "dem.asc"}),
    ],
)
def test_no_data_is_never_crossed(write, kind, no_data, options):
    holes = np.random.default_rng(6).random(HILLS.shape) < 0.15
    heights = HILLS.round() - (40 if kind[0] == "i" else 0)
    path = write(np.where(holes, no_data, heights).astype(kind), nodata=no_data, **options)
    check(path, np.where(holes, math.nan, heights))


@pytest.mark.parametrize("inside", [True, False])
def test_masks(write, inside):
    valid = np.random.default_rng(7).random(HILLS.shape) > 0.15
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=inside):
        path = write(after=lambda raster: raster.write_mask(valid))
    check(path, np.where(valid, HILLS, math.nan))


def test_the_files_own_scale_and_bands(write):
    stored = (HILLS * 10).astype("i2")
    check(write(stored, after=lambda raster: setattr(raster, "scales", [0.1])), stored / 10)
    path = write([HILLS * 0, HILLS])
    assert "--band" in refusal("path", path, *ACROSS, *WALK)
    check(path, HILLS, "--band", "2")


def test_srtm(tmp_path):
    heights = np.full((1201, 1201), 500, ">i2")
    heights[600] = -32768
    heights.tofile(tmp_path / "S46W071.hgt")
    walk = ("path", tmp_path / "S46W071.hgt", *WALK, "--coords", "latlon", "--from", "-45.1,-70.5")
    assert answer(*walk, "--to", "-45.9,-70.5")["status"] == "no-path"
    found = answer(*walk, "--to", "-45.2,-70.5")
    assert found["length"] == pytest.approx(GEOD.inv(-70.5, -45.1, -70.5, -45.2)[2])
    (tmp_path / "S46W071.hgt").rename(tmp_path / "andes.hgt")
    assert "name" in refusal("info", tmp_path / "andes.hgt")


def test_what_is_left_open_is_asked(write):
    assert "--values" in refusal("path", write(), *ACROSS)
    assert "--climb" in refusal("path", write(), *ACROSS, "--values", "height")
    assert "--diagonal" in refusal("path", write(), *ACROSS, *WALK, "--diagonal", "1")
    assert "--cell-size" in refusal("path", write(), *ACROSS, *WALK, "--cell-size", "5")
    assert "--cell-size" in refusal("path", write(crs=None, transform=None), *ACROSS, *WALK)


def test_grids_that_state_no_units(write):
    path = write(file="metres.asc", crs=None)
    assert "--units" in refusal("path", path, *ACROSS, *WALK)
    for flags in (("--units", "metres"), ("--cell-size", "30"), ("--crs", "EPSG:32632")):
        check(path, HILLS, *flags)
    transform = Affine(0.00083, 0, 7, 0, -0.00083, 46)
    path = write(file="degrees.asc", crs=None, transform=transform)
    assert "degrees" in refusal("path", path, *ACROSS, "--values", "cost")
    check(path, HILLS, "--units", "degrees", length=on_the_earth(transform, "EPSG:4326"))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.upper().replace("\n", "\r\n\r\n").encode(),
        lambda text: text.replace(" ", "\t").replace(".", ",").encode(),
        lambda text: ("\n" + text).encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_esri_ascii_as_people_save_it(write, change):
    path = write(file="dem.asc")
    path.write_bytes(change(path.read_text()))
    check(path, HILLS)


@pytest.mark.parametrize(
    ("size", "body", "words"),
    [
        (2, "1 2\n3 NA\n", "line 7"),
        (2, "1 2\n3 1.2.3\n", "line 7"),
        (2, "1 2\n3\n", "holds 3"),
        (2, "1 2 3\n4 5 6\n", "holds 6"),
        (30_000, "1 2\n3 4\n", "promises"),
    ],
)
def test_damaged_esri_ascii(tmp_path, size, body, words):
    header = f"ncols {size}\nnrows {size}\nxllcorner 0\nyllcorner 0\ncellsize 5\n"
    (tmp_path / "dem.asc").write_text(header + body)
    assert words in frugal_refusal("info", tmp_path / "dem.asc", "--values", "height")


@pytest.mark.parametrize("options", [{}, {"compress": "deflate"}, {"tiled": True}])
def test_damaged_tiffs(write, options):
    path = write(**options)
    whole = path.read_bytes()
    path.write_bytes(whole[:-200])
    assert "dem.tif" in refusal("info", path, *WALK)
    for tag, side in ((256, 23), (257, 17)):
        entry = np.array([tag, 3, 1, 0, side, 30_000], "<u2")
        whole = whole.replace(entry[:5].tobytes(), entry[[0, 1, 2, 3, 5]].tobytes(), 1)
    path.write_bytes(whole)
    assert "promises" in frugal_refusal("info", path, *WALK)


def test_standard_input(write):
    path = write()
    piped = answer("path", "-", *ACROSS, *WALK, input=path.read_bytes())
    assert piped == answer("path", path, *ACROSS, *WALK)


def test_slope_limit_and_a_cost_raster_on_top(write):
    ground = np.random.default_rng(8).integers(1, 5, HILLS.shape).astype("u1")

    def price(length, rise):
        return np.where(abs(rise) > 0.25 * length, math.inf, tobler(length, rise))

    expected = walking_field(HILLS, on_the_map(UTM), price, (9, 9), ground)
    for cover in (write(ground, "cover.tif"), write(ground, "cover.asc", crs=None)):
        flags = (*WALK, "--max-slope", "0.25", "--costs", cover)
        assert_same(field(write(), (9, 9), *flags), expected)
    for options in (
        {"transform": UTM @ Affine.translation(0.5, 0)},
        {"transform": UTM @ Affine.scale(1.01)},
        {"crs": "EPSG:32633"},
        {"cells": ground[1:]},
    ):
        other = write(**{"cells": ground, "file": "other.tif"} | options)
        assert "line up" in refusal("path", write(), *ACROSS, *WALK, "--costs", other)


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", Affine(0.001, 0, 7, 0, -0.001, 46)),
        ("EPSG:3035", Affine(25, 0, 4.3e6, 0, -25, 3.2e6)),
    ],
)
def test_a_layer_may_spell_the_coordinate_system_otherwise(write, crs, transform):
    walk = ("path", write(crs=crs, transform=transform), *ACROSS, *WALK)
    cover = write(np.full(HILLS.shape, 2, "u1"), "cover.asc", crs, transform)
    assert answer(*walk, "--costs", cover)["cost"] == pytest.approx(2 * answer(*walk)["cost"])


def test_undeclared_voids(write):
    holes = np.eye(*HILLS.shape, 3, bool)
    path = write(np.where(holes, -32768, HILLS).astype("i2"))
    assert answer("info", path, *WALK)["blocked"] == holes.sum()


def test_routes(write, tmp_path):
    walk = ("path", write(), *WALK)
    found = answer(*walk, *ACROSS)
    x, y = np.transpose(found["path"])
    rises = np.diff(HILLS[y, x].astype(float))
    totals = {
        "length": 30 * np.hypot(np.diff(x), np.diff(y)).sum(),
        "ascent": rises[rises > 0].sum(),
        "descent": -rises[rises < 0].sum(),
        "time": found["cost"],
    }
    assert {key: found[key] for key in totals} == pytest.approx(totals)
    assert answer(*walk, "--from", "20,14", "--to", "1,2")["cost"] < found["cost"]

    placed = np.column_stack(UTM @ (x + 0.5, y + 0.5))
    angles = np.column_stack(pyproj.Transformer.from_crs(32632, 4326).transform(*placed.T))
    for kind, points in (("map", placed + 14), ("latlon", angles)):
        ends = ("--from", name(points[0]), "--to", name(points[-1]))
        assert answer(*walk, "--coords", kind, *ends) == found
    assert "--coords" in refusal(*walk, *ends)
    assert "latitude,longitude" in refusal(*walk, *ends, "--coords", "latlon", "--via", "9,46")

    for ending in ("geojson", "gpx", "csv"):
        output(*walk, *ACROSS, "--out", tmp_path / f"route.{ending}")
    (feature,) = json.loads((tmp_path / "route.geojson").read_text())["features"]
    track = ElementTree.parse(tmp_path / "route.gpx").iter(
        "{http://www.topografix.com/GPX/1/1}trkpt"
    )
    table = list(csv.DictReader((tmp_path / "route.csv").read_text().splitlines()))
    for points in (
        [(lat, lon, height) for lon, lat, height in feature["geometry"]["coordinates"]],
        [(point.get("lat"), point.get("lon"), point[0].text) for point in track],
        [(row["latitude"], row["longitude"], row["height"]) for row in table],
    ):
        np.testing.assert_allclose(np.array(points, float)[:, :2], angles, atol=1e-8, rtol=0)
        np.testing.assert_allclose(np.array(points, float)[:, 2], HILLS[y, x], atol=1e-3)
    assert feature["properties"] == pytest.approx(totals | {"cost": found["cost"]})
    assert float(table[-1]["distance"]) == pytest.approx(totals["length"])
    assert float(table[-1]["cost"]) == pytest.approx(found["cost"])


def test_latitude_and_longitude_need_a_coordinate_system(write, tmp_path):
    walk = ("path", write(crs=None), *WALK, "--units", "metres", *ACROSS)
    assert "--crs" in refusal(*walk, "--coords", "latlon")
    assert "--crs" in refusal(*walk, "--out", tmp_path / "route.gpx")


def test_a_field_lies_on_its_source(write, tmp_path):
    path = write(transform=UTM @ Affine.rotation(10))
    flags = (*WALK, "--budget", "200")
    costs = written_field(tmp_path, path, (9, 9), *flags)
    assert np.isinf(costs).any()
    assert_same(costs, field(path, (9, 9), *flags))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["dem.tif", "field.tif"]


@pytest.mark.parametrize("ending", ["tif", "png", "gpx"])
def test_a_full_disk_leaves_the_old_file(write, tmp_path, ending):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    out = tmp_path / f"old.{ending}"
    out.write_text("precious")
    query = ("path", *ACROSS) if ending == "gpx" else ("field", "--to", "1,1")
    result = run(*query, write(), *WALK, "--out", out, preexec_fn=fill_disk)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert out.read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.fixture
def server():
    """The address of a web server of the test's own, and the requests that it has had."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.requestline)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}/dem.tif", requests
        listener.shutdown()


def test_no_file_reaches_the_network(write, tmp_path, server):
    address, requests = server
    remote = f"/vsicurl/{address}"
    virtual = (
        '<VRTDataset rasterXSize="23" rasterYSize="17"><Metadata><MDI key="INTERNAL_MASK_FLAGS_1">'
        '2</MDI></Metadata><VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>'
        f"{remote}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    (tmp_path / "virtual.tif").write_text(virtual)
    for target in (address, remote, tmp_path / "virtual.tif"):
        refusal("info", target, *WALK)
    assert "--crs" in refusal("info", write(), *WALK, "--crs", address)

    def point_away(raster):
        raster.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=remote)

    assert "OVERVIEW_FILE" in refusal("info", write(file="odd.tif", after=point_away), *WALK)
    path = write()
    (tmp_path / "odd.tif").rename(tmp_path / "dem.tif.ovr")
    (tmp_path / "dem.tif.msk").write_text(virtual)
    (tmp_path / "dem.tif.aux.xml").write_text(f"<PAMDataset><SRS>{address}</SRS></PAMDataset>")
    check(path, HILLS, "--units", "metres")
    assert requests == []
