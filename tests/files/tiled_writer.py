"""Writes a Tiled map, given in the shape of its JSON, in either syntax and any encoding."""

import base64
import gzip
import json
import zlib
from xml.etree import ElementTree

import numpy as np
import zstandard

COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
CHILDREN = {"layers": None, "tilesets": "tileset", "tiles": "tile", "objects": "object"}
ELEMENTS = {"tilelayer": "layer"}


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string", dict: "class"}
    return [{"name": k, "type": kinds[type(v)], "value": v} for k, v in values.items()]


def tileset(tiles, firstgid=1, **more):
    """`tiles` maps each id to its properties."""
    listed = [{"id": id_, "properties": properties(**values)} for id_, values in tiles.items()]
    sizes = {"tilewidth": 16, "tileheight": 16, "tilecount": 2}
    return {"firstgid": firstgid, "name": "set", **sizes, "tiles": listed, **more}


def block(gids, encoding):
    gids = np.asarray(gids, dtype="<u4")
    data = gids.ravel().tolist()
    if encoding.startswith("base64"):
        data = base64.b64encode(COMPRESSORS[encoding[7:]](gids.tobytes())).decode()
    return {"width": gids.shape[1], "height": gids.shape[0], "data": data}


def layer(name, gids=None, encoding="csv", chunks=None, **more):
    """`encoding` is csv, elements, base64 or base64-COMPRESSION; `chunks` maps (x, y) to ids."""
    node = {"type": "tilelayer", "name": name}
    if encoding != "elements":
        node["encoding"] = encoding.partition("-")[0]
    if "-" in encoding:
        node["compression"] = encoding.partition("-")[2]
    if chunks is None:
        return node | block(gids, encoding) | more
    listed = [{"x": x, "y": y} | block(ids, encoding) for (x, y), ids in chunks.items()]
    return node | {"chunks": listed} | more


def objects(name, *shapes, **more):
    listed = [{"id": number, **shape} for number, shape in enumerate(shapes, 1)]
    return {"type": "objectgroup", "name": name, "objects": listed, **more}


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def level(width, height, *layers, tilesets=None, **more):
    return {
        "type": "map",
        "orientation": "orthogonal",
        "width": width,
        "height": height,
        "tilewidth": 16,
        "tileheight": 16,
        "tilesets": tilesets or [tileset({})],
        "layers": list(layers),
    } | more


def add_properties(parent, listed):
    holder = ElementTree.SubElement(parent, "properties")
    for item in listed:
        element = ElementTree.SubElement(holder, "property", name=item["name"], type=item["type"])
        if isinstance(item["value"], dict):
            add_properties(element, properties(**item["value"]))
        else:
            value = item["value"]
            element.set("value", value if isinstance(value, str) else json.dumps(value))


def add_data(parent, node):
    form = {key: node[key] for key in ("encoding", "compression") if key in node}
    data = ElementTree.SubElement(parent, "data", form)
    for chunk in node.get("chunks", [node]):
        place = {key: str(chunk[key]) for key in chunk if key in ("x", "y", "width", "height")}
        holder = data if chunk is node else ElementTree.SubElement(data, "chunk", place)
        if isinstance(chunk["data"], str):
            holder.text = f"\n   {chunk['data']}\n  "
        elif form:
            holder.text = "\n" + ",".join(map(str, chunk["data"])) + "\n"
        else:
            for gid in chunk["data"]:
                ElementTree.SubElement(holder, "tile", {"gid": str(gid)} if gid else {})


def to_xml(node, tag=None):
    element = ElementTree.Element(tag or ELEMENTS.get(node["type"], node["type"]))
    for key, value in node.items():
        if key in CHILDREN:
            element.extend(to_xml(child, CHILDREN[key]) for child in value)
        elif key == "properties":
            add_properties(element, value)
        elif key in ("data", "chunks"):
            add_data(element, node)
        elif key in ("polygon", "polyline"):
            points = " ".join(f"{point['x']},{point['y']}" for point in value)
            ElementTree.SubElement(element, key, points=points)
        elif key in ("ellipse", "capsule", "point"):
            ElementTree.SubElement(element, key)
        elif isinstance(value, dict):
            element.append(to_xml(value, key))
        elif key not in ("encoding", "compression") and (tag or key != "type"):
            element.set(key, str(int(value) if isinstance(value, bool) else value))
    return element


def save(path, node):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix in (".tmx", ".tsx", ".tx"):
        path.write_bytes(ElementTree.tostring(to_xml(node), "UTF-8", xml_declaration=True))
    else:
        path.write_text(json.dumps(node, indent=1))
    return path
