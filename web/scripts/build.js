/** Builds the package into dist/. */
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildWasm } from "./wasm.js";

try {
  rmSync("dist", { recursive: true, force: true });
  mkdirSync("dist");
  await buildWasm();
  const tsc = fileURLToPath(import.meta.resolve("typescript/bin/tsc"));
  execFileSync(process.execPath, [tsc, "-p", "src"], { stdio: "inherit" });
  for (const name of ["arguments", "exports", "format"]) rmSync(`dist/${name}.d.ts`);
  const common = /** @type {const} */ ({ format: "esm", target: "es2022", outdir: "dist" });
  await build({ ...common, entryPoints: ["src/index.ts"], bundle: true, minify: true });
  await build({ ...common, entryPoints: ["src/node.ts"], minify: true });
  copyFileSync("../LICENSE", "LICENSE");
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
