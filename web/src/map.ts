import * as argument from "./arguments.js";
import { type Core, TilewayError } from "./core.js";
import { Handle } from "./resource.js";
import type { Connection, Grid, Layer, Meaning, Rules, Tile, Wrap } from "./types.js";
import { createRules, ruleKeys, Unit } from "./unit.js";

/** The order of `tw_layer`. */
const layers = ["blocked", "cost", "height", "terrain"];
const INFO_BYTES = 64;
const CONNECTION_BYTES = 24;

/** @internal A `tw_values`. */
export function meaningValue(values: Meaning | undefined): number {
  return values === undefined ? 0 : 1 + argument.choice("values", values, ["height", "cost"]);
}

/** A kind of unit besides the map's own. Destroying it frees only its rules. */
class OtherUnit extends Unit {
  constructor(
    readonly map: TileMap,
    rules: Handle,
  ) {
    super(map.core, rules, rules);
  }
}

/** The tiles, with the rules of one kind of unit. `withRules` adds other kinds. */
export class TileMap extends Unit {
  readonly width: number;
  readonly height: number;
  readonly grid: Grid;
  readonly wrap: Wrap;
  /** 4, 6 or 8. */
  readonly directionCount: number;
  /** @internal Counts the attempts to edit, which is cheaper than asking C for the version. */
  edits = 0;
  private ownSearcher?: Handle;
  private readonly given: Rules;

  /** @internal Takes over the C map, even on failure. */
  constructor(core: Core, pointer: number, rules: Rules) {
    const handle = new Handle(pointer, core.c.tw_map_destroy);
    let ownRules;
    try {
      ownRules = createRules(core, handle, rules);
    } catch (error) {
      handle.free();
      throw error;
    }
    super(core, handle, ownRules);
    const given = Object.entries(rules).filter(([key]) => ruleKeys.includes(key));
    this.given = Object.fromEntries(given);
    const info = this.describe();
    const [width, height, grid, wrap] = core.heap.i32.subarray(info >>> 2, (info >>> 2) + 4);
    this.width = width;
    this.height = height;
    this.grid = core.name("grid", grid) as Grid;
    this.wrap = core.name("wrap", wrap) as Wrap;
    this.directionCount = core.c.tw_direction_count(grid);
  }

  get map(): this {
    return this;
  }

  /** Grows with each edit that changes something. */
  get version(): number {
    const { core } = this;
    return core.call(() => {
      const info = this.describe();
      return Number(new BigUint64Array(core.heap.buffer, info + 32, 1)[0]);
    });
  }

  /** Another kind of unit on the same tiles. Rules left out stay as they are. */
  withRules(rules: Rules = {}): Unit {
    argument.checkKeys(rules, ruleKeys);
    const handle = this.core.call(() =>
      createRules(this.core, this.handle, { ...this.given, ...rules }),
    );
    return new OtherUnit(this, handle);
  }

  /** One tile's value. "blocked" gives 0 for an open tile, and more if any layer blocks it. */
  get(layer: Layer, tile: Tile): number {
    return this.readFrom(layer, tile, 1)[0];
  }

  /** A copy of a whole layer, with each tile at `y * width + x`. */
  read(layer: Layer): Float64Array {
    return this.readFrom(layer, [0, 0], this.width * this.height);
  }

  /** Edits one tile. Setting "blocked" to false opens it whichever layer blocked it. */
  set(layer: Layer, tile: Tile, value: number | boolean): void {
    const { core } = this;
    const index = argument.choice("layer", layer, layers);
    const number = argument.real("the value", value);
    this.edit((map) =>
      core.c.tw_map_set(map, index, argument.tile(core, tile), number, core.error),
    );
  }

  /** The extra cost of crossing between two neighbours: 0 for none, Infinity for a wall. */
  setEdge(from: Tile, to: Tile, cost: number, options: { bothWays?: boolean } = {}): void {
    this.connect(this.core.c.tw_map_set_edge, { from, to, cost }, options);
  }

  /** The whole cost of a step between any two tiles. Infinity removes the link. */
  setLink(from: Tile, to: Tile, cost: number, options: { bothWays?: boolean } = {}): void {
    this.connect(this.core.c.tw_map_set_link, { from, to, cost }, options);
  }

  edges(): Connection[] {
    return this.list(this.core.c.tw_map_edges);
  }

  links(): Connection[] {
    return this.list(this.core.c.tw_map_links);
  }

  /** The tile one step away, across a wrap too. Directions are numbered round the tile. */
  neighbour(tile: Tile, direction: number): Tile | undefined {
    const { core } = this;
    argument.whole("direction", direction);
    return core.call(() => {
      const next = core.reserve(8);
      const from = argument.tile(core, tile);
      const found = core.c.tw_map_neighbour(this.handle.pointer, from, direction, next);
      return found ? this.tileAt(next) : undefined;
    });
  }

  /** The fewest steps between two tiles, were the map empty. */
  distance(a: Tile, b: Tile): number {
    const { core } = this;
    // C takes it on trust that both are on the map; reading them checks that.
    for (const tile of [a, b]) this.get("blocked", tile);
    return core.call(() =>
      core.c.tw_map_distance(this.handle.pointer, argument.tile(core, a), argument.tile(core, b)),
    );
  }

  /** The walls and one layer as a text map. Throws if one of its values is not a digit. */
  toText(values: Meaning = "height"): string {
    const { core } = this;
    const size = (this.width + 1) * this.height;
    return core.call(() => {
      const text = core.reserve(size);
      const map = this.handle.pointer;
      core.check(core.c.tw_format_text_map(map, meaningValue(values), text, size, core.error));
      return core.readText(text, size);
    });
  }

  /** @internal One searcher serves all the map's units. */
  get searcher(): number {
    return (this.ownSearcher ??= this.createSearcher()).pointer;
  }

  /** @internal */
  checkVersion(version: number): void {
    if (this.version !== version) throw new TilewayError("stale", "the map has changed since");
  }

  private describe(): number {
    const info = this.core.reserve(INFO_BYTES);
    this.core.c.tw_map_describe(info, this.handle.pointer);
    return info;
  }

  private readFrom(layer: Layer, tile: Tile, count: number): Float64Array {
    const { core } = this;
    const index = argument.choice("layer", layer, layers);
    return core.call(() => {
      const values = core.reserve(8 * count);
      const first = argument.tile(core, tile);
      core.check(core.c.tw_map_read(this.handle.pointer, index, first, count, values, core.error));
      return core.readDoubles(values, count);
    });
  }

  private edit(change: (map: number) => number): void {
    this.edits++;
    this.core.call(() => this.core.check(change(this.handle.pointer)));
  }

  private connect(
    set: Core["c"]["tw_map_set_edge"],
    { from, to, cost }: Connection,
    options: { bothWays?: boolean },
  ): void {
    const { core } = this;
    argument.checkKeys(options, ["bothWays"]);
    this.edit((map) => {
      const connection = argument.tile(core, from, core.reserve(CONNECTION_BYTES));
      argument.tile(core, to, connection + 8);
      core.heap.f64[(connection >>> 3) + 2] = argument.real("the cost", cost);
      return set(map, connection, options.bothWays ?? true, core.error);
    });
  }

  private list(write: Core["c"]["tw_map_edges"]): Connection[] {
    const { core } = this;
    return core.call(() => {
      const count = write(this.handle.pointer, 0, 0);
      const first = core.reserve(count * CONNECTION_BYTES);
      write(this.handle.pointer, first, count);
      return Array.from({ length: count }, (_, i) => {
        const at = first + i * CONNECTION_BYTES;
        const cost = core.heap.f64[(at >>> 3) + 2];
        return { from: this.tileAt(at), to: this.tileAt(at + 8), cost };
      });
    });
  }

  private tileAt(pointer: number): Tile {
    const { i32 } = this.core.heap;
    return [i32[pointer >>> 2], i32[(pointer >>> 2) + 1]];
  }
}
