/** The ways to make a map. */
import * as argument from "./arguments.js";
import type { Core } from "./core.js";
import { meaningValue, TileMap } from "./map.js";
import type * as T from "./types.js";
import { ruleKeys } from "./unit.js";

/** What `load` gives. The functions may be destructured. */
export interface Tileway {
  /** Makes a map from arrays, which are copied. */
  createMap: (options: T.MapOptions) => TileMap;
  /** Reads a text map, a Moving AI map or a table of numbers. */
  parseMap: (text: string | Uint8Array, options?: T.ParseOptions) => TileMap;
  /** The same map as `tileway generate` gives for this seed. */
  generate: (landscape: "maze" | "terrain", options: T.GenerateOptions) => TileMap;
  /** Where to draw a tile, with neighbouring centres 1 apart and y downward. */
  tileCentre: (grid: T.Grid, tile: T.Tile) => [x: number, y: number];
  version: string;
}

const layerKeys = ["blocked", "costs", "heights", "terrain"] as const;
const rowKeys = ["cellWidths", "cellHeights"] as const;
const gridKeys = ["grid", "wrap", ...ruleKeys];
const mapKeys = ["width", "height", ...layerKeys, ...rowKeys, ...gridKeys];
const parseKeys = ["values", "blocked", "header", "costs", "heights", ...gridKeys];
const generateKeys = ["width", "height", "seed", "values", ...gridKeys];

function createMap(core: Core, options: T.MapOptions): TileMap {
  argument.checkKeys(options, mapKeys);
  const rows = layerKeys.map((key) => argument.rowsOf(options[key])).find(Boolean);
  const width = argument.whole("width", options.width ?? rows?.[0].length);
  const height = argument.whole("height", options.height ?? rows?.length);
  const sizes = rowKeys.map((key) => {
    if ((options[key]?.length ?? height) !== height) throw new RangeError(`${key} needs one a row`);
    return argument.doubles(core, key, options[key]);
  });
  const map = core.output((out) =>
    core.c.web_map_create(
      width,
      height,
      core.value("grid", options.grid),
      core.value("wrap", options.wrap),
      ...layerKeys.map((key) => argument.layer(core, key, options[key], width, height)),
      ...sizes,
      out,
      core.error,
    ),
  );
  return new TileMap(core, map, options);
}

/** Makes a map of the document that `fill` writes. */
function fromDocument(core: Core, options: T.GridOptions, fill: (to: number) => void): TileMap {
  const size = core.c.web_document_size();
  const document = core.copy(new Uint8Array(size));
  try {
    fill(document);
    const wrap = core.value("wrap", options.wrap);
    const map = core.output((out) => core.c.web_document_map(document, wrap, out, core.error));
    return new TileMap(core, map, options);
  } finally {
    core.c.tw_document_release(document);
  }
}

function parseInto(
  core: Core,
  document: number,
  text: string | Uint8Array,
  { values, blocked, header, grid }: T.ParseOptions,
): void {
  const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("a map's text is a string or a Uint8Array");
  const status = core.c.web_parse_map(
    core.copy(bytes),
    bytes.byteLength,
    meaningValue(values),
    argument.doubles(core, "blocked", blocked),
    blocked?.length ?? 0,
    header === undefined ? 0 : header ? 1 : 2,
    grid === undefined ? -1 : core.value("grid", grid),
    document,
    core.error,
  );
  core.check(status);
}

function parseMap(core: Core, text: string | Uint8Array, options: T.ParseOptions): TileMap {
  argument.checkKeys(options, parseKeys);
  const climbs = options.climb !== undefined && options.climb !== "none" && !options.heights;
  const values = options.values ?? (climbs ? "height" : undefined);
  return fromDocument(core, options, (document) => {
    parseInto(core, document, text, { ...options, values });
    for (const meaning of ["height", "cost"] as const) {
      const more = options[`${meaning}s`];
      if (more === undefined) continue;
      const layer = core.reserve(core.c.web_document_size());
      parseInto(core, layer, more, { values: meaning, header: options.header });
      core.check(core.c.tw_document_merge(document, layer, core.error));
    }
  });
}

function generate(core: Core, landscape: string, options: T.GenerateOptions): TileMap {
  argument.checkKeys(options, generateKeys);
  return fromDocument(core, options, (document) => {
    const status = core.c.web_generate(
      argument.choice("landscape", landscape, ["maze", "terrain"]),
      argument.whole("width", options.width),
      argument.whole("height", options.height),
      core.value("grid", options.grid),
      BigInt(options.seed ?? 1),
      meaningValue(options.values),
      document,
      core.error,
    );
    core.check(status);
  });
}

function tileCentre(core: Core, grid: T.Grid, tile: T.Tile): [number, number] {
  const centre = core.reserve(16);
  core.c.tw_tile_centre(core.value("grid", grid), argument.tile(core, tile), centre, centre + 8);
  const { f64 } = core.heap;
  return [f64[centre >>> 3], f64[(centre >>> 3) + 1]];
}

/** @internal */
export function library(core: Core): Tileway {
  return {
    createMap: (options) => core.call(() => createMap(core, options)),
    parseMap: (text, options = {}) => core.call(() => parseMap(core, text, options)),
    generate: (landscape, options) => core.call(() => generate(core, landscape, options)),
    tileCentre: (grid, tile) => core.call(() => tileCentre(core, grid, tile)),
    version: core.readText(core.c.web_version()),
  };
}
