import { instantiate } from "./core.js";
import { library, type Tileway } from "./library.js";

export { type ErrorCode, TilewayError } from "./core.js";
export type { Field } from "./field.js";
export type { Tileway } from "./library.js";
export type { TileMap } from "./map.js";
export type { PathOptions } from "./query.js";
export type { Search } from "./search.js";
export type * from "./types.js";
export type { Unit } from "./unit.js";

async function download(): Promise<ArrayBuffer> {
  const response = await fetch(new URL("./tileway.wasm", import.meta.url));
  if (!response.ok) throw new Error(`cannot fetch ${response.url}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Starts an instance of the library, with memory of its own. `wasm` is the contents of
 * `tileway/tileway.wasm` or a module compiled from it; by default that file is read.
 */
export async function load(wasm?: object): Promise<Tileway> {
  return library(await instantiate(wasm ?? (await download())));
}
