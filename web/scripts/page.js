/** Builds the page into site/. With --serve, serves it on this computer alone. */
import { context } from "esbuild";

const builder = await context({
  entryPoints: ["page/main.ts", "page/style.css", "page/index.html", "page/icon.svg"],
  loader: { ".wasm": "binary", ".html": "copy", ".svg": "copy" },
  alias: { tileway: "./dist/index.js", "tileway/tileway.wasm": "./dist/tileway.wasm" },
  // A classic script, unlike a module, also runs when the page is opened as a file.
  format: "iife",
  define: { "import.meta.url": "location.href" },
  target: "es2022",
  bundle: true,
  minify: true,
  outdir: "site",
});
await builder.rebuild();
if (process.argv.includes("--serve")) {
  const { port } = await builder.serve({ servedir: "site", host: "127.0.0.1" });
  console.log(`Open http://127.0.0.1:${port}/ in a browser. Ctrl-C stops the server.`);
} else {
  await builder.dispose();
}
