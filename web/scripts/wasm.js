/** Compiles the C core to dist/tileway.wasm. */
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import { promisify } from "node:util";

const folders = "base grid map rules search jump sweep field query io/text".split(" ");
const clang = process.env.TILEWAY_CLANG ?? "clang";
const target = [
  "--target=wasm32-wasi",
  "-msimd128",
  "-mbulk-memory",
  "-mnontrapping-fptoint",
  "-msign-ext",
];
// Fused multiply-add would make sums differ from the native build's.
const compileFlags = [
  "-std=gnu11",
  "-DNDEBUG",
  "-ffp-contract=off",
  "-fno-math-errno",
  "-fno-trapping-math",
  "-I../include",
  "-I../src",
];
const linkFlags = [
  "-nostartfiles",
  "-Wl,--no-entry,--strip-all",
  "-Wl,-mllvm,-enable-merge-functions,-mllvm,-inline-threshold=0",
  "-Wl,--stack-first,-z,stack-size=1048576,--max-memory=4294967296",
];
const shrinkFlags = [
  "-Oz",
  "--converge",
  "--low-memory-unused",
  "--traps-never-happen",
  ...["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext"].map(
    (name) => `--enable-${name}`,
  ),
];

/**
 * The package must stay under 100 kB. Only the inner loops are compiled for speed, and TW_INLINE
 * is obeyed only where it stamps out the kernels of the plain search.
 * @param {string} source
 */
function optimisation(source) {
  if (/search.search\.c/.test(source)) return ["-Os"];
  const hot = /sweep.kernel_|jump.(scan|search|waves)/.test(source);
  return [hot ? "-Os" : "-Oz", "-Dalways_inline=unused"];
}

function checkToolchain() {
  const probe = spawnSync(clang, [...target, "-xc", "-", "-o", "build/probe.wasm"], {
    input: "#include <stdlib.h>\nint main(void) { return 0; }",
    encoding: "utf8",
  });
  const failed = [probe, spawnSync("wasm-opt", ["--version"])].find(({ status }) => status !== 0);
  if (!failed) return;
  throw new Error(
    `Cannot build WebAssembly: ${failed.error?.message ?? String(failed.stderr).trim()}\n` +
      "On Debian or Ubuntu: sudo apt-get install clang lld wasi-libc libclang-rt-dev-wasm32 binaryen\n" +
      "Elsewhere, install Binaryen and the WASI SDK, and set TILEWAY_CLANG to the SDK's clang.",
  );
}

/** @param {string} folder @param {string} ending */
function filesIn(folder, ending) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));
}

/**
 * Compiles a file unless its flags and preprocessed text are those of its object file.
 * @param {string} source @param {string} object
 */
async function compile(source, object) {
  const run = promisify(execFile);
  const flags = [...target, ...compileFlags, ...optimisation(source), "-flto", source];
  const { stdout } = await run(clang, [...flags, "-E", "-P"], { maxBuffer: Infinity });
  const stamp = createHash("sha256").update(flags.join()).update(stdout).digest("hex");
  const stampFile = `${object}.stamp`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  await run(clang, [...flags, "-c", "-o", object]);
  writeFileSync(stampFile, stamp);
}

export async function buildWasm() {
  mkdirSync("build/objects", { recursive: true });
  checkToolchain();
  const sources = [...folders.map((folder) => `../src/${folder}`), "native"].flatMap((folder) =>
    filesIn(folder, ".c"),
  );
  const objects = sources.map(
    (source) => `build/objects/${source.replaceAll(sep, "_").replace("..", "")}.o`,
  );
  const waiting = sources.entries();
  const work = async () => {
    for (const [index, source] of waiting) await compile(source, objects[index]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  const names = [...readFileSync("src/exports.ts", "utf8").matchAll(/\| "(\w+)"/g)];
  const exported = names.map(([, name]) => `-Wl,--export=${name}`);
  execFileSync(clang, [
    ...target,
    ...linkFlags,
    ...exported,
    ...objects,
    "-o",
    "build/linked.wasm",
  ]);
  execFileSync("wasm-opt", [...shrinkFlags, "build/linked.wasm", "-o", "dist/tileway.wasm"]);
}
