"""PNG mazes, heightmaps and cost maps, and PNG output."""

import math
import struct
import zlib

import numpy as np
import png
import pytest
from files_support import (
    answer,
    assert_same,
    centres,
    drawn_field,
    field,
    frugal_refusal,
    open_tile,
    output,
    refusal,
    samples,
)
from PIL import Image

WALLS = np.random.default_rng(3).random((13, 19)) < 0.25
ALONG = ("--from", "0,0", "--to", "2,0")


@pytest.fixture
def write(tmp_path):
    def save(pixels, **options):
        pixels = np.asarray(pixels)
        options.setdefault("greyscale", pixels.ndim == 2 and "palette" not in options)
        with (tmp_path / "map.png").open("wb") as stream:
            writer = png.Writer(pixels.shape[1], pixels.shape[0], **options)
            writer.write(stream, pixels.reshape(len(pixels), -1).tolist())
        return tmp_path / "map.png"

    return save


def check(path, costs, *flags):
    start = open_tile(costs)
    assert_same(field(path, start, *flags), drawn_field(costs, centres("orthogonal"), start))


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize(
    ("floor", "wall", "options"),
    [
        (1, 0, {"bitdepth": 1}),
        (15, 0, {"bitdepth": 4}),
        (230, 30, {}),
        (65535, 0, {"bitdepth": 16}),
        (0, 1, {"palette": [(255, 255, 255), (0, 0, 0)], "bitdepth": 1}),
        (0, 1, {"palette": [(0, 0, 0, 0), (0, 0, 0, 255)]}),
        (7, 0, {"transparent": 7}),
        ([250, 240, 200], [0, 0, 90], {}),
        ([0, 0, 0, 0], [0, 0, 0, 255], {"alpha": True}),
        ([65535, 65535], [0, 65535], {"alpha": True, "greyscale": True, "bitdepth": 16}),
    ],
)
def test_dark_is_a_wall(write, floor, wall, options, interlace):
    path = write(np.array([floor, wall])[WALLS.astype(int)], interlace=interlace, **options)
    check(path, np.where(WALLS, math.inf, 1))


@pytest.mark.parametrize("depth", [8, 16])
def test_cost_maps(write, depth):
    white = 2**depth - 1
    pixels = np.where(WALLS, 0, np.random.default_rng(4).integers(1, white, WALLS.shape))
    path = write(pixels, bitdepth=depth, gamma=0.3)
    costs = np.where(WALLS, math.inf, pixels)
    check(path, costs, "--values", "cost", "--blocked", "0")
    check(path, costs / 4, "--values", "cost", "--blocked", "0", "--cost-scale", "0.25")
    check(path, 9 - 8 * pixels / white, "--values", "cost", "--cost-range", "9,1")
    assert "--blocked 0" in refusal("path", path, *ALONG, "--values", "cost")


def test_shades_and_colours_are_not_guessed_at(write):
    path = write([[255, 100, 200]])
    said = refusal("path", path, *ALONG)
    assert "--values" in said and "--threshold" in said
    assert answer("path", path, *ALONG, "--threshold", "0.5")["status"] == "no-path"
    assert answer("path", path, *ALONG, "--threshold", "0.3")["cost"] == 2
    assert "--values" in refusal("path", write([[1, 0, 1]]), *ALONG)
    coloured = write([[[255, 0, 0], [0, 255, 0], [9, 9, 9]]])
    assert "colour" in refusal("path", coloured, *ALONG, "--values", "height")


def test_walking_needs_both_scales(write):
    walk = ("path", write([[0, 13107, 13107]], bitdepth=16), *ALONG, "--climb", "langmuir")
    assert "--height-range" in refusal(*walk, "--cell-size", "50")
    assert "--cell-size" in refusal(*walk, "--height-range", "100,200")
    found = answer(*walk, "--cell-size", "50", "--height-range", "100,200")
    totals = [found[key] for key in ("length", "ascent", "descent", "time")]
    assert totals == pytest.approx([100, 20, 0, 0.72 * 100 + 6 * 20])


def test_transparent_heights_are_blocked(write):
    path = write([[5, 9, 6]], transparent=9)
    assert answer("path", path, *ALONG, "--values", "height")["status"] == "no-path"


@pytest.mark.parametrize("path", samples("rasters/*.png"))
def test_real_heightmap(path):
    heights = 454 + np.array(Image.open(path), float) * (4810 - 454) / 65535
    flags = ("--climb", "linear:5,1", "--cell-size", "92.7", "--height-range", "454,4810")
    found = answer("path", path, "--from", "3,600", "--to", "500,20", *flags)
    x, y = np.transpose(found["path"])
    rises = np.diff(heights[y, x])
    assert found["cost"] == pytest.approx((92.7 + np.maximum(5 * rises, -rises)).sum())


def with_size(path, width, height):
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    return path


def test_damaged_images(write, tmp_path):
    assert "promises" in frugal_refusal("info", with_size(write([[0]]), 30_000, 30_000))
    assert "limit" in frugal_refusal("info", with_size(write([[0]]), 2_000_000, 2_000_000))
    Image.new("1", (16_000, 9_000)).save(tmp_path / "half.png", compress_level=1)
    assert "image data" in frugal_refusal("info", with_size(tmp_path / "half.png", 16_000, 16_000))
    path = write(WALLS * 255)
    path.write_bytes(path.read_bytes()[:-30])
    assert "cut short" in refusal("info", path)
    Image.new("L", (4, 4)).save(tmp_path / "plan.jpg")
    assert "JPEG" in refusal("info", tmp_path / "plan.jpg")


def test_pictures_are_valid(write, tmp_path):
    output("path", write([[255, 255, 255], [0, 0, 0]]), *ALONG, "--out", tmp_path / "route.png")
    picture = np.array(Image.open(tmp_path / "route.png").convert("L"))
    middle = len(picture) // 2
    assert picture[middle:].mean() < picture[:middle].mean() - 50
