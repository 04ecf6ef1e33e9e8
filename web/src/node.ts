/** Node's entry point: its `fetch` cannot read files, and bundlers must not see `node:fs`. */
import { readFile } from "node:fs/promises";
import { load as loadFrom } from "./index.js";

export * from "./index.js";

export const load: typeof loadFrom = async (wasm) =>
  loadFrom(wasm ?? (await readFile(new URL("./tileway.wasm", import.meta.url))));
