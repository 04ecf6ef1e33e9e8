"""Real Tiled maps, beside a reading that shares nothing with the program's."""

import base64
import json
import math
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
import zstandard
from files_support import answer, assert_same, centres, drawn_field, field, open_tile, samples


def decode(data, encoding, compression):
    if encoding == "base64":
        packed = base64.b64decode(data)
        if compression == "zstd":
            packed = zstandard.ZstdDecompressor().decompressobj().decompress(packed)
        elif compression:
            packed = zlib.decompress(packed, 47)
        return np.frombuffer(packed, "<u4").tolist()
    return data if isinstance(data, list) else [int(gid) for gid in data.split(",")]


def read_xml(path):
    """The map's attributes, its layers as (name, chunks of (attributes, ids)), and costs by id."""
    root = ElementTree.parse(path).getroot()
    layers, costs = [], {}
    for layer in root.iter("layer"):
        data = layer.find("data")
        chunks = []
        for part in data.findall("chunk") or [data]:
            content = [int(tile.get("gid", 0)) for tile in part.iter("tile")] or part.text
            ids = decode(content, data.get("encoding"), data.get("compression"))
            chunks.append((layer.attrib | part.attrib, ids))
        layers.append((layer.get("name"), chunks))
    for entry in root.findall("tileset"):
        first, source = int(entry.get("firstgid")), entry.get("source")
        costs = {gid: cost for gid, cost in costs.items() if gid < first}
        for tile in (ElementTree.parse(path.parent / source) if source else entry).findall("tile"):
            for item in tile.iter("property"):
                if item.get("name") in ("moveCost", "move_cost"):
                    costs[first + int(tile.get("id"))] = float(item.get("value"))
    return root.attrib, layers, costs


def json_layers(parent):
    for layer in parent.get("layers", []):
        yield from json_layers(layer)
        if layer["type"] == "tilelayer":
            form = layer.get("encoding"), layer.get("compression")
            parts = layer.get("chunks", [layer])
            yield layer["name"], [(part, decode(part["data"], *form)) for part in parts]


def read_json(path):
    root = json.loads(path.read_text())
    return root, list(json_layers(root)), {}


@pytest.mark.parametrize("path", samples("tiled/**/*.tmx", "tiled/**/*.tmj", "tiled/**/map.json"))
def test_real_map(path):
    about, layers, prices = read_xml(path) if path.suffix == ".tmx" else read_json(path)
    cells = [
        (name, int(chunk.get("x", 0)) + i % width, int(chunk.get("y", 0)) + i // width, gid)
        for name, chunks in layers
        for chunk, ids in chunks
        for width in [int(chunk["width"])]
        for i, gid in enumerate(gid & 0x0FFFFFFF for gid in ids)
    ]
    _, xs, ys, _ = zip(*cells, strict=True)
    origin = min(xs), min(ys)
    costs = np.full((max(ys) - origin[1] + 1, max(xs) - origin[0] + 1), math.nan)
    for name, x, y, gid in cells:
        at = y - origin[1], x - origin[0]
        if gid and name == "Collision":
            costs[at] = math.inf
        elif gid and costs[at] != math.inf:
            costs[at] = prices.get(gid, 1 if math.isnan(costs[at]) else costs[at])
    costs[np.isnan(costs)] = math.inf

    info = answer("info", path)
    assert (info["height"], info["width"], info["origin"]) == (*costs.shape, list(origin))
    assert info["blocked"] == np.isinf(costs).sum()
    if np.isfinite(costs).any():
        layout = about["orientation"], about.get("staggeraxis"), about.get("staggerindex")
        start = open_tile(costs)
        expected = drawn_field(costs, centres(*layout, origin), start)
        assert_same(field(path, np.add(start, origin), "--open"), expected)
