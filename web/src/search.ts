import * as argument from "./arguments.js";
import { findPath, PATH_BYTES, readPath } from "./query.js";
import { Resource } from "./resource.js";
import type { Path, SearchOptions, Tile, Tiles } from "./types.js";
import type { Unit } from "./unit.js";

/** A search that runs in slices. It has memory of its own, so other queries may run in between. */
export class Search extends Resource {
  private last?: Path;
  private version = 0;

  /** @internal */
  constructor(
    readonly unit: Unit,
    private readonly start: Tile,
    private readonly goal: Tiles,
    private readonly options: SearchOptions,
  ) {
    super(
      unit.core,
      unit.core.call(() => unit.createSearcher()),
    );
  }

  /**
   * Expands up to `maxWork` more tiles. The status is "limit" until the search ends; after that the
   * answer is given again. Throws a "stale" error if the map was edited since the first step.
   */
  step(maxWork = Infinity): Path {
    const { core, unit } = this;

    const searcher = this.handle.pointer;
    if (this.last && this.last.status !== "limit") {
      unit.map.checkVersion(this.version);
      return this.last;
    }
    this.version = unit.map.version;
    this.last = core.call(() => {
      if (!this.last) {
        const options = { ...this.options, maxWork };
        return findPath(core, searcher, unit.rules.pointer, this.start, this.goal, options, true);
      }
      const path = core.reserve(PATH_BYTES);
      const cap = BigInt(argument.workCap(maxWork));
      core.check(core.c.tw_resume_path(searcher, cap, path, core.error));
      return readPath(core, path);
    });
    return this.last;
  }

  /** A byte a tile: bit 0 if it was reached from the start so far, bit 1 if from the goal. */
  explored(): Uint8Array {
    const { core } = this;
    const size = this.unit.map.width * this.unit.map.height;
    if (!this.last) return new Uint8Array(size);
    return core.call(() => {
      const explored = core.reserve(size);
      core.c.tw_searcher_explored(this.handle.pointer, explored);
      return core.readBytes(explored, size);
    });
  }
}
