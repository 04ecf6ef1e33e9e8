"""Makes the sample rasters and images in this folder. Needs numpy, scipy, rasterio and pillow."""

from pathlib import Path

import numpy as np
import rasterio
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter

FOLDER = Path(__file__).parent


def valley() -> None:
    """Invented mountains with a lake of no-data, in the Alps, and woods that slow a walker."""
    random = np.random.default_rng(12)
    y, x = np.indices((200, 300))

    def noise(size: float) -> np.ndarray:
        smooth = gaussian_filter(random.normal(size=x.shape), size, mode="wrap")
        return np.asarray(smooth / float(smooth.std()))

    ridges = sum(size * (1 - np.hypot(noise(size), 0.1)) for size in (24, 12, 6, 3))
    river = np.hypot(y - 150 + 0.25 * x - 18 * np.sin(x / 45), 8)
    heights = 900 + 7.5 * river + ridges * np.minimum(river / 9, 5.5)
    heights[np.hypot((x - 150) / 2.4, y - 110 + 0.5 * (x - 150)) + 1.5 * noise(4) < 10] = -32768
    woods = np.where((heights < 1250) & (noise(6) > 0), 2, 1)
    place = {"crs": "EPSG:32632", "transform": rasterio.Affine(30, 0, 420e3, 0, -30, 515e4)}
    for name, cells, kind, no_data in (
        ("valley.tif", heights.round(), "int16", -32768),
        ("valley-woods.tif", woods, "uint8", 0),
    ):
        form = {"dtype": kind, "nodata": no_data, "compress": "deflate", "predictor": 2}
        with rasterio.open(FOLDER / name, "w", "GTiff", 300, 200, 1, **form, **place) as raster:
            raster.write(cells.astype(kind), 1)


def floor_plan() -> None:
    image = Image.new("1", (120, 72), 1)
    draw = ImageDraw.Draw(image)
    for room in ((0, 0, 119, 71), (0, 0, 40, 29), (39, 0, 78, 29), (77, 0, 119, 29)):
        draw.rectangle(room, outline=0, width=2)
    for room in ((0, 42, 56, 71), (55, 42, 119, 71)):
        draw.rectangle(room, outline=0, width=2)
    wide_doors = ((28, 28, 35, 29), (66, 28, 73, 29), (8, 42, 15, 43), (104, 42, 111, 43))
    narrow_doors = ((39, 6, 40, 8), (77, 18, 78, 24), (55, 62, 56, 64), (108, 28, 110, 29))
    for door in wide_doors + narrow_doors:
        draw.rectangle(door, fill=1)
    for furniture in ((12, 10, 25, 17), (50, 12, 62, 19), (22, 52, 44, 60), (76, 50, 96, 62)):
        draw.rectangle(furniture, fill=0)
    image.save(FOLDER / "floor-plan.png", optimize=True)


def village_tiles() -> None:
    image = Image.new("RGB", (64, 16))
    for index, colour in enumerate(("#7fb069", "#d9c58b", "#5f7052", "#4f86c6")):
        image.paste(colour, (16 * index, 0, 16 * index + 16, 16))
    image.save(FOLDER / "village-tiles.png", optimize=True)


if __name__ == "__main__":
    valley()
    floor_plan()
    village_tiles()
