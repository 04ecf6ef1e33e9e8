import * as argument from "./arguments.js";
import { PATH_BYTES, readPath } from "./query.js";
import { Handle, Resource } from "./resource.js";
import type { FieldQuery, Path, Range, Shape, Status, Tile } from "./types.js";
import type { Unit } from "./unit.js";

const queryKeys = ["to", "from", "budget", ...argument.overlayKeys];

/**
 * Every tile's cheapest cost and all its optimal directions. After an edit, reading it throws a
 * "stale" error until `repair` is called.
 */
export class Field extends Resource {
  /** "found", or "goal-blocked" or "start-blocked" if all the sources are blocked. */
  status: Status = "found";
  private copies: { edits?: number; cost?: Float64Array; moves?: Uint8Array } = {};

  /** @internal */
  constructor(readonly unit: Unit) {
    const { core, rules } = unit;
    const field = core.call(() =>
      core.output((out) => core.c.tw_field_create(rules.pointer, out, core.error)),
    );
    super(core, new Handle(field, core.c.tw_field_destroy, rules));
  }

  /** Answers another query in the same memory. */
  fill(query: FieldQuery): this {
    argument.checkKeys(query, queryKeys);
    const { to, from, budget } = query;
    const sources = to ?? from;
    if (!sources || (to && from)) throw new TypeError("a field needs either `to` or `from`");
    return this.update((field, searcher) =>
      this.core.c.web_field_fill(
        field,
        searcher,
        argument.tiles(this.core, sources),
        !to,
        budget !== undefined && budget !== Infinity,
        argument.real("budget", budget ?? 0),
        argument.overlay(this.core, query),
        this.core.error,
      ),
    );
  }

  /** Makes the field equal to a fresh one, in time that follows the area that the edits affect. */
  repair(): this {
    const { core } = this;
    return this.update((field, searcher) => core.c.tw_field_repair(field, searcher, core.error));
  }

  /** The cost of each tile, at `y * width + x`; Infinity out of reach. */
  get cost(): Float64Array {
    const { core } = this;
    return (this.current().cost ??= core.call(() => this.readCosts([0, 0], this.size)));
  }

  /** For each tile, a bit for every optimal direction, numbered as in `neighbour`. */
  get moves(): Uint8Array {
    const { core, size } = this;
    return (this.current().moves ??= core.call(() => {
      const moves = core.reserve(size);
      const first = core.pair(0, 0);
      core.check(core.c.tw_field_read(this.handle.pointer, first, size, 0, moves, core.error));
      return core.readBytes(moves, size);
    }));
  }

  /** One tile's cost, without copying the whole field. */
  costAt(tile: Tile): number {
    return this.core.call(() => this.readCosts(tile, 1)[0]);
  }

  /** Every tile through which `tile` gets its cost, links included. */
  next(tile: Tile): Int32Array {
    const { core } = this;
    return core.call(() => {
      const from = argument.tile(core, tile);
      const list = (next: number, room: number): number =>
        core.output((out) =>
          core.c.tw_field_next(this.handle.pointer, from, next, room, out, core.error),
        );
      const count = list(0, 0);
      const next = core.reserve(8 * count);
      return core.readTiles(next, list(next, count));
    });
  }

  /** The tiles in the field where a move may end, in no set order. */
  range(): Range {
    const { core } = this;
    return core.call(() => {
      const list = (tiles: number, costs: number, room: number): number =>
        core.output((out) =>
          core.c.tw_field_range(this.handle.pointer, tiles, costs, room, out, core.error),
        );
      const count = list(0, 0, 0);
      const tiles = core.reserve(8 * count);
      const costs = core.reserve(8 * count);
      list(tiles, costs, count);
      return { tiles: core.readTiles(tiles, count), costs: core.readDoubles(costs, count) };
    });
  }

  /** A cheapest path from `tile` to a goal, or from a start to `tile`, without searching. */
  path(tile: Tile, options: { shape?: Shape } = {}): Path {
    argument.checkKeys(options, ["shape"]);
    const { core } = this;
    return this.at(tile, (field, searcher, from) => {
      const path = core.reserve(PATH_BYTES);
      const shape = core.value("shape", options.shape);
      core.check(core.c.tw_field_path(field, searcher, from, shape, path, core.error));
      return readPath(core, path);
    });
  }

  /** How many cheapest paths `tile` has, up to 2⁶⁴ − 1. */
  countPaths(tile: Tile): bigint {
    const { core } = this;
    return this.at(tile, (field, searcher, from) => {
      const count = core.reserve(8);
      core.check(core.c.tw_field_count_paths(field, searcher, from, count, 0, core.error));
      return new BigUint64Array(core.heap.buffer, count, 1)[0];
    });
  }

  /** A byte a tile: 1 if it lies on some cheapest path of `tile`. */
  onPaths(tile: Tile): Uint8Array {
    const { core, size } = this;
    return this.at(tile, (field, searcher, from) => {
      const count = core.reserve(8);
      const marks = core.reserve(size);
      core.check(core.c.tw_field_count_paths(field, searcher, from, count, marks, core.error));
      return core.readBytes(marks, size);
    });
  }

  /** The first `limit` of the cheapest paths of `tile`, in a fixed order. */
  listPaths(tile: Tile, limit: number): Int32Array[] {
    const { core } = this;
    const paths: Int32Array[] = [];
    if (argument.whole("limit", limit) < 1) return paths;
    return this.at(tile, (field, searcher, from) => {
      core.visit = (path) => {
        const { u32 } = core.heap;
        return paths.push(core.readTiles(u32[path >>> 2], u32[(path >>> 2) + 1])) < limit;
      };
      const status = core.c.web_field_list_paths(field, searcher, from, core.error);
      core.visit = undefined;
      core.check(status);
      return paths;
    });
  }

  private get size(): number {
    return this.unit.map.width * this.unit.map.height;
  }

  /** The copies of whole layers. An edit drops them, so that C decides whether they are stale. */
  private current(): Field["copies"] {
    const { edits } = this.unit.map;
    this.handle.check();
    if (this.copies.edits !== edits) this.copies = { edits };
    return this.copies;
  }

  private update(change: (field: number, searcher: number) => number): this {
    const { core } = this;
    this.copies = {};
    const status = core.call(() => core.check(change(this.handle.pointer, this.unit.map.searcher)));
    this.status = core.name("status", status) as Status;
    return this;
  }

  private at<T>(tile: Tile, read: (field: number, searcher: number, tile: number) => T): T {
    const { core } = this;
    return core.call(() =>
      read(this.handle.pointer, this.unit.map.searcher, argument.tile(core, tile)),
    );
  }

  private readCosts(tile: Tile, count: number): Float64Array {
    const { core } = this;
    const costs = core.reserve(8 * count);
    const first = argument.tile(core, tile);
    core.check(core.c.tw_field_read(this.handle.pointer, first, count, costs, 0, core.error));
    return core.readDoubles(costs, count);
  }
}
