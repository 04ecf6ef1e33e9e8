import { type Core, TilewayError } from "./core.js";
import { type Handle, Resource } from "./resource.js";
import type { Unit } from "./unit.js";

/** An index that answers paths on a map that rarely changes. Pass it as the option `prepared`. */
export class Prepared extends Resource {
  /** @internal */
  constructor(
    readonly unit: Unit,
    handle: Handle,
  ) {
    super(unit.core, handle);
  }

  /** The index as the `tileway prepare` command writes it, for `loadPrepared`. */
  bytes(): Uint8Array {
    const { core } = this;
    return core.call(() => {
      const size = core.reserve(4);
      const start = core.c.tw_prepared_bytes(this.handle.pointer, size) >>> 0;
      return core.readBytes(start, core.heap.u32[size >>> 2]);
    });
  }

  /** @internal */
  pointerIn(core: Core): number {
    if (core !== this.core) throw new TilewayError("argument", "the index is for another map");
    return this.handle.pointer;
  }
}
