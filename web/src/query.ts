/** Asks C for a path, and reads the `tw_path`. */
import * as argument from "./arguments.js";
import type { Core } from "./core.js";
import type { Algorithm, Path, SearchOptions, Status, Tile, Tiles } from "./types.js";

export interface PathOptions extends SearchOptions {
  /** Give up with the status "limit" after expanding this many tiles. */
  maxWork?: number;
}

export const searchKeys = [
  ...["algorithm", "via", "within", "closest", "shape", "costOnly"],
  ...argument.overlayKeys,
];
export const pathKeys = [...searchKeys, "maxWork"];
export const PATH_BYTES = 48;

/** @internal */
export function findPath(
  core: Core,
  searcher: number,
  rules: number,
  start: Tile,
  goal: Tiles,
  options: PathOptions,
  keepExplored = false,
): Path {
  const count = argument.tileCount(goal);
  if (count === 0) throw new RangeError("a path needs at least one goal");
  const single = count === 1 && goal.length === 2;
  const path = core.reserve(PATH_BYTES);
  const status = core.c.web_find_path(
    searcher,
    rules,
    argument.tile(core, start),
    argument.tile(core, single ? (goal as Tile) : start),
    single ? 0 : argument.tiles(core, goal),
    options.via ? argument.tiles(core, options.via) : 0,
    argument.whole("within", options.within ?? 0),
    Boolean(options.closest),
    argument.overlay(core, options),
    core.value("algorithm", options.algorithm),
    core.value("shape", options.shape),
    argument.workCap(options.maxWork),
    Boolean(options.costOnly),
    keepExplored,
    path,
    core.error,
  );
  core.check(status);
  return readPath(core, path);
}

/** @internal */
export function readPath(core: Core, path: number): Path {
  const { u32, f64 } = core.heap;
  const word = path >>> 2;
  return {
    status: core.name("status", u32[word]) as Status,
    cost: f64[(path >>> 3) + 1],
    tiles: core.readTiles(u32[word + 4], u32[word + 5]),
    expanded: u32[word + 6] + u32[word + 7] * 2 ** 32,
    algorithm: core.name("algorithm", u32[word + 8]) as Algorithm,
    threads: u32[word + 9],
  };
}
