import type { Exports } from "./exports.js";
import { formatText } from "./format.js";

const errorCodes = [
  "argument",
  "off-map",
  "memory",
  "too-large",
  "unsupported",
  "stale",
  "cancelled",
  "format",
] as const;
export type ErrorCode = (typeof errorCodes)[number];

/** A call was refused. The objects involved stay usable. */
export class TilewayError extends Error {
  override name = "TilewayError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(code === "memory" ? `${message}; destroy() the maps and fields no longer used` : message);
  }
}

/** The order of `tw_names`. */
const nameSets = ["status", "grid", "wrap", "corners", "step", "climb", "algorithm", "shape"];
type NameSet = "status" | "grid" | "wrap" | "corners" | "step" | "algorithm" | "shape";

const ERROR_BYTES = 1024;
const SCRATCH_BYTES = 16384;
const MAX_BYTES = 2 ** 32 - 2 ** 16;

/** Views of the module's memory. An allocation can replace them. */
class Heap {
  readonly u8: Uint8Array;
  readonly i32: Int32Array;
  readonly u32: Uint32Array;
  readonly f64: Float64Array;

  constructor(readonly buffer: ArrayBuffer) {
    this.u8 = new Uint8Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}

/** @internal One instance of the module: its functions, its memory and its errors. */
export class Core {
  /** The `tw_error` of every call. */
  readonly error: number;

  /** Called with each path that C lists, until it returns false. It must not throw. */
  visit?: (path: number) => boolean;
  private views: Heap;
  private readonly scratch: number;
  private used = 0;
  private readonly blocks: number[] = [];
  private readonly names: Record<string, string[]> = {};

  constructor(readonly c: Exports) {
    this.error = c.malloc(ERROR_BYTES + SCRATCH_BYTES);
    this.scratch = this.error + ERROR_BYTES;

    this.views = new Heap(c.memory.buffer);
    nameSets.forEach((set, index) => {
      const names: string[] = (this.names[set] = []);
      for (let name; (name = c.tw_name(index, names.length));) names.push(this.readText(name));
    });
  }

  get heap(): Heap {
    if (this.views.u8.length === 0) this.views = new Heap(this.c.memory.buffer);
    return this.views;
  }

  /** Runs one call of the public interface, then frees what it reserved. */
  call<T>(body: () => T): T {
    const { used } = this;
    const held = this.blocks.length;
    try {
      return body();
    } finally {
      this.used = used;
      while (this.blocks.length > held) this.c.free(this.blocks.pop() ?? 0);
    }
  }

  /** Memory that lasts until the end of the current call. */
  reserve(bytes: number): number {
    if (this.used + bytes <= SCRATCH_BYTES) {
      const block = this.scratch + this.used;
      this.used += (bytes + 7) & ~7;
      return block;
    }
    const block = bytes <= MAX_BYTES ? this.c.malloc(bytes) >>> 0 : 0;
    if (!block) throw new TilewayError("memory", `out of memory for ${bytes} bytes`);
    this.blocks.push(block);
    return block;
  }

  /** Throws for a negative status, and returns any other. */
  check(status: number): number {
    if (status >= 0) return status;
    throw new TilewayError(errorCodes[-1 - status], this.readText(this.error));
  }

  /** Calls a C function that writes a pointer or a size, and returns that. */
  output(write: (out: number) => number): number {
    const out = this.reserve(4);
    this.check(write(out));
    return this.heap.u32[out >>> 2];
  }

  copy(array: ArrayBufferView): number {
    const block = this.reserve(array.byteLength);
    this.heap.u8.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), block);
    return block;
  }

  /** Two 32-bit words: a `tw_tile`, `tw_tiles` or `tw_array`. */
  pair(first: number, second: number, block = this.reserve(8)): number {
    const { i32 } = this.heap;
    i32[block >>> 2] = first;
    i32[(block >>> 2) + 1] = second;
    return block;
  }

  text(text: string): number {
    return this.copy(new TextEncoder().encode(`${text}\0`));
  }

  /** Up to `most` bytes, or to the first zero. */
  readText(start: number, most = Infinity): string {
    const bytes = this.heap.u8.subarray(start, start + most);
    const end = bytes.indexOf(0);
    return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
  }

  readBytes(start: number, count: number): Uint8Array {
    return this.heap.u8.slice(start, start + count);
  }

  readDoubles(start: number, count: number): Float64Array {
    return this.heap.f64.slice(start >>> 3, (start >>> 3) + count);
  }

  readTiles(start: number, count: number): Int32Array {
    return this.heap.i32.slice(start >>> 2, (start >>> 2) + 2 * count);
  }

  name(set: NameSet, value: number): string {
    return this.names[set][value];
  }

  /** The value of an enum's name; 0, the default, for none. */
  value(set: NameSet, name: string | undefined): number {
    if (name === undefined) return 0;
    const known = this.names[set].indexOf(name);
    if (known >= 0) return known;
    const index = nameSets.indexOf(set);
    return this.output((out) => this.c.tw_parse_name(index, this.text(name), out, this.error));
  }
}

/** @internal */
export async function instantiate(source: object): Promise<Core> {
  const module =
    source instanceof WebAssembly.Module
      ? source
      : await WebAssembly.compile(source as BufferSource);
  const instance = await WebAssembly.instantiate(module, {
    host: {
      format_text: (text: number, size: number, format: number, values: number) =>
        formatText(core, text >>> 0, size, format, values),
      parse_number: (text: number) => Number(core.readText(text >>> 0)),
      visit_path: (_: number, path: number) => core.visit?.(path >>> 0),
    },
  });
  const core: Core = new Core(instance.exports as Exports);
  return core;
}
