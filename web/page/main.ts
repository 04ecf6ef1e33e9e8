import { load } from "tileway";
import wasm from "tileway/tileway.wasm";
import { presets } from "./model/presets.js";
import { App } from "./ui/app.js";
import { attachComparison } from "./ui/comparison.js";
import { attachControls } from "./ui/controls.js";
import { notify, reason } from "./ui/dom.js";
import { attachKeyboard } from "./ui/keyboard.js";
import { attachPlayback } from "./ui/playback.js";
import { attachPointer } from "./ui/pointer.js";
import { attachReadout } from "./ui/readout.js";
import { attachTransfer, openLink } from "./ui/transfer.js";

async function main(): Promise<void> {
  const library = await load(wasm);
  const { make, title, layers } = presets.highlands;
  const app = new App(library, make(library, title));
  app.layers = layers;
  attachControls(app);
  attachPointer(app);
  attachKeyboard(app);
  attachPlayback(app);
  attachComparison(app);
  attachReadout(app);
  attachTransfer(app);
  await openLink(app);
}

main().catch((error: unknown) => {
  notify(`The page could not start; it needs WebAssembly with SIMD. ${reason(error)}`, "error");
});
