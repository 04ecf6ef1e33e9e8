/** Checks JavaScript values and lays them out as C expects. C judges what they mean. */
import type { Core } from "./core.js";
import type { Overlay, Tile, Tiles, Values } from "./types.js";

export const overlayKeys = ["blocked", "passOnly", "stops"];

/** A misspelt option would otherwise give a plausible wrong answer. */
export function checkKeys(options: object, known: readonly string[]): void {
  if (typeof options !== "object") throw new TypeError("the options must be an object");
  for (const key in options) {
    if (!known.includes(key)) {
      throw new TypeError(`unknown option "${key}"; the options are ${known.join(", ")}`);
    }
  }
}

export function choice(what: string, value: unknown, names: readonly string[]): number {
  const index = names.indexOf(value as string);
  if (index < 0) throw new TypeError(`${what} must be one of ${names.join(", ")}`);
  return index;
}

export function real(what: string, value: unknown): number {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  throw new TypeError(`${what} must be a number, not ${typeof value}`);
}

export function whole(what: string, value: unknown): number {
  if (typeof value === "number" && (value | 0) === value) return value;
  throw new TypeError(`${what} must be a 32-bit whole number, not ${String(value)}`);
}

/** C reads 0 as "not given", so a given 0 is stopped here. */
export function positive(what: string, value: number | undefined): number {
  if (value === undefined) return 0;
  if (real(what, value) > 0) return value;
  throw new RangeError(`${what} must be above 0`);
}

export function workCap(maxWork: number | undefined): number {
  const cap = Math.ceil(positive("maxWork", maxWork));
  return cap > Number.MAX_SAFE_INTEGER ? 0 : cap;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

export function tile(core: Core, value: Tile, block?: number): number {
  if (!isList(value) || (value.length as number) !== 2) throw new TypeError("a tile is [x, y]");
  return core.pair(whole("x", value[0]), whole("y", value[1]), block);
}

export function tileCount(list: Tiles): number {
  if (!isList(list)) throw new TypeError("tiles are [x, y], a list of those, or x, y, x, y, …");
  if (isList(list[0])) return list.length;
  if (list.length % 2) throw new TypeError("a flat list of tiles needs a y for every x");
  return list.length / 2;
}

export function tileList(list: Tiles): readonly Tile[] {
  const length = tileCount(list);
  if (isList(list[0])) return list as Tile[];
  return Array.from({ length }, (_, i) => [list[2 * i], list[2 * i + 1]] as Tile);
}

/** A `tw_tiles`. */
export function tiles(core: Core, list: Tiles, block?: number): number {
  const count = tileCount(list);
  if (list instanceof Int32Array) return core.pair(core.copy(list), count, block);
  const first = core.reserve(8 * count);
  tileList(list).forEach((each, i) => tile(core, each, first + 8 * i));
  return core.pair(first, count, block);
}

/** A `tw_overlay`, or NULL. */
export function overlay(core: Core, { blocked, passOnly, stops }: Overlay): number {
  if (!blocked && !passOnly && !stops) return 0;
  const block = core.reserve(24);
  [blocked, passOnly, stops].forEach((list, i) => tiles(core, list ?? [], block + 8 * i));
  return block;
}

/** A C array of doubles, or NULL. */
export function doubles(core: Core, what: string, list: ArrayLike<unknown> | undefined): number {
  if (list === undefined) return 0;
  if (!isList(list)) throw new TypeError(`${what} must be an array`);
  const block = core.reserve(8 * list.length);
  writeDoubles(core, what, list, block);
  return block;
}

function writeDoubles(core: Core, what: string, list: ArrayLike<unknown>, block: number): void {
  const { f64 } = core.heap;
  const each = `each of ${what}`;
  for (let i = 0; i < list.length; i++) f64[(block >>> 3) + i] = real(each, list[i]);
}

/** The rows of a layer, if it is given as a list of rows. */
export function rowsOf(values: Values | undefined): ArrayLike<unknown>[] | undefined {
  return Array.isArray(values) && isList(values[0]) ? (values as ArrayLike<unknown>[]) : undefined;
}

/** The order of `tw_type`. Other arrays are converted to doubles. */
const arrayTypes = [Uint8Array, Int16Array, Uint16Array, Int32Array, BigInt64Array, Float32Array];
const DOUBLES = arrayTypes.length;

/** A `tw_array`. */
export function layer(
  core: Core,
  what: string,
  values: Values | undefined,
  width: number,
  height: number,
): number {
  if (values === undefined) return core.pair(0, 0);
  const rows = rowsOf(values);
  const fits = rows
    ? rows.length === height && rows.every((row) => row.length === width)
    : values.length === width * height;
  if (!fits) throw new RangeError(`${what} must have ${height} rows of ${width} values`);
  if (rows) {
    const block = core.reserve(8 * width * height);
    for (let y = 0; y < height; y++) writeDoubles(core, what, rows[y], block + 8 * width * y);
    return core.pair(block, DOUBLES);
  }
  const type = [...arrayTypes, Float64Array].findIndex((kind) => values instanceof kind);
  if (type < 0) return core.pair(doubles(core, what, values), DOUBLES);
  return core.pair(core.copy(values as Uint8Array), type);
}
