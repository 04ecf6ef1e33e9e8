import * as argument from "./arguments.js";
import type { Core } from "./core.js";
import { Field } from "./field.js";
import type { TileMap } from "./map.js";
import * as query from "./query.js";
import { Handle, Resource } from "./resource.js";
import { Search } from "./search.js";
import type * as T from "./types.js";

export const ruleKeys = [
  ...["corners", "diagonal", "step", "climb", "cellSize"],
  ...["maxUp", "maxDown", "maxSlope", "unitSize", "terrainCosts"],
];

/** @internal */
export function createRules(core: Core, map: Handle, rules: T.Rules): Handle {
  const pointer = core.output((out) =>
    core.c.web_rules_create(
      map.pointer,
      core.value("corners", rules.corners),
      core.value("step", rules.step),
      rules.climb === undefined ? 0 : core.text(rules.climb),
      argument.positive("diagonal", rules.diagonal),
      argument.positive("cellSize", rules.cellSize),
      argument.real("maxUp", rules.maxUp ?? Infinity),
      argument.real("maxDown", rules.maxDown ?? Infinity),
      argument.real("maxSlope", rules.maxSlope ?? Infinity),
      argument.whole("unitSize", rules.unitSize ?? 1),
      argument.doubles(core, "terrainCosts", rules.terrainCosts),
      rules.terrainCosts?.length ?? 0,
      out,
      core.error,
    ),
  );
  return new Handle(pointer, core.c.tw_rules_destroy, map);
}

/** One kind of unit on one map: all the questions that depend on the rules of movement. */
export abstract class Unit extends Resource {
  abstract readonly map: TileMap;
  private rangeField?: Field;

  /** @internal */
  constructor(
    core: Core,
    handle: Handle,
    /** @internal */ readonly rules: Handle,
  ) {
    super(core, handle);
  }

  /** A cheapest path to the goal, or to the cheapest of several. */
  path(start: T.Tile, goal: T.Tiles, options: query.PathOptions = {}): T.Path {
    argument.checkKeys(options, query.pathKeys);
    const { core } = this;
    return core.call(() =>
      query.findPath(core, this.map.searcher, this.rules.pointer, start, goal, options),
    );
  }

  /** A path from each start to the goal at the same place in `goals`. */
  paths(starts: T.Tiles, goals: T.Tiles, options: query.PathOptions = {}): T.Path[] {
    const [from, to] = [starts, goals].map(argument.tileList);
    if (from.length !== to.length) throw new RangeError("each start needs one goal");
    return from.map((start, i) => this.path(start, to[i], options));
  }

  /** The cost from each start (a row) to each goal (a column); Infinity where there is no path. */
  costMatrix(starts: T.Tiles, goals: T.Tiles): Float64Array {
    const { core } = this;
    const count = argument.tileCount(starts) * argument.tileCount(goals);
    return core.call(() => {
      const costs = core.reserve(8 * count);
      const status = core.c.tw_cost_matrix(
        this.map.searcher,
        this.rules.pointer,
        0,
        argument.tiles(core, starts),
        argument.tiles(core, goals),
        costs,
        core.error,
      );
      core.check(status);
      return core.readDoubles(costs, count);
    });
  }

  /** A search to run a slice at a time. The arguments are read at its first step. */
  search(start: T.Tile, goal: T.Tiles, options: T.SearchOptions = {}): Search {
    argument.checkKeys(options, query.searchKeys);
    return new Search(this, start, goal, options);
  }

  /** Every tile's cheapest cost to the nearest goal, or from the nearest start. */
  field(asked: T.FieldQuery): Field {
    const field = new Field(this);
    try {
      return field.fill(asked);
    } catch (error) {
      field.destroy();
      throw error;
    }
  }

  /** Where a move from `start` may end for at most `budget`. For its paths too, use `field`. */
  range(start: T.Tile, budget: number, overlay: T.Overlay = {}): T.Range {
    argument.checkKeys(overlay, argument.overlayKeys);
    this.rangeField ??= new Field(this);
    const asked = { ...overlay, from: start, budget: argument.real("budget", budget) };
    return this.rangeField.fill(asked).range();
  }

  /** Whether there is a path. It searches only if the map's regions cannot tell. */
  canReach(start: T.Tile, goal: T.Tile): boolean {
    const { core } = this;
    return core.call(() => {
      const ends = [argument.tile(core, start), argument.tile(core, goal)];
      const { searcher } = this.map;
      return !core.check(core.c.tw_can_reach(searcher, this.rules.pointer, ...ends, core.error));
    });
  }

  /** Whether the unit can stand there. */
  isOpen(tile: T.Tile): boolean {
    const { core } = this;
    return core.call(() => !!core.c.tw_rules_open(this.rules.pointer, argument.tile(core, tile)));
  }

  /** How many groups of open places are joined by steps in either direction. */
  countRegions(): number {
    const { core } = this;
    return core.call(() =>
      core.output((out) => core.c.tw_rules_count_regions(this.rules.pointer, out, core.error)),
    );
  }

  /** Checks and prices any path, such as one that a client sent. */
  price(path: T.Tiles, overlay: T.Overlay = {}): T.Price {
    const { core } = this;
    const count = argument.tileCount(path);
    return core.call(() => {
      const cost = core.reserve(8);
      const running = core.reserve(8 * count);
      const along = this.along(path, overlay);
      const status = core.check(core.c.tw_price_path(...along, cost, running, core.error));
      return {
        status: core.name("status", status) as T.Status,
        cost: status ? Infinity : core.heap.f64[cost >>> 3],
        running: core.readDoubles(running, status ? 0 : count),
        fault: status ? core.readText(core.error) : "",
      };
    });
  }

  /** The tiles of a valid path between which the unit can walk in straight lines. */
  waypoints(path: T.Tiles, overlay: T.Overlay = {}): Int32Array {
    const { core } = this;
    return core.call(() => {
      const waypoints = core.reserve(8 * argument.tileCount(path));
      const count = core.output((out) => {
        const along = this.along(path, overlay);
        // A path with a fault has no waypoints, so its status becomes an argument error.
        const status = core.c.tw_sight_waypoints(...along, waypoints, out, core.error);
        return status > 0 ? -1 : status;
      });
      return core.readTiles(waypoints, count);
    });
  }

  /** Builds now the tables that many queries would build later. It changes speed, never a path. */
  warm(algorithm?: T.Algorithm): void {
    const { core } = this;
    core.call(() =>
      core.check(
        core.c.tw_rules_warm(this.rules.pointer, core.value("algorithm", algorithm), core.error),
      ),
    );
  }

  /** @internal */
  createSearcher(): Handle {
    const { core, rules } = this;
    rules.check();
    const map = this.map.handle.pointer;
    const searcher = core.output((out) => core.c.tw_searcher_create(map, 0, out, core.error));
    return new Handle(searcher, core.c.tw_searcher_destroy, rules);
  }

  /** The first four arguments of the C functions that walk along a given path. */
  private along(path: T.Tiles, overlay: T.Overlay): number[] {
    const { core, map, rules } = this;
    argument.checkKeys(overlay, argument.overlayKeys);
    return [
      map.searcher,
      rules.pointer,
      argument.overlay(core, overlay),
      argument.tiles(core, path),
    ];
  }
}
