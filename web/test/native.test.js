/** The package against the native program: the same tiles, costs and bytes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tileway";
import { grids, pairs, program, randomFrom, scratchFile } from "./support.js";

const { parseMap, generate } = await load();
const [width, height] = [70, 46];

const models = {
  walls: { cell: () => ".", options: {} },
  costs: { cell: (random) => 1 + random(9), options: { values: "cost" } },
  real: {
    cell: (random) => `${(1 + random(999)) / 37}`,
    comma: ",",
    options: { values: "cost", step: "mean" },
  },
  heights: {
    cell: (random) => random(6),
    options: { values: "height", climb: "linear:2,0.5", maxUp: 4 },
  },
  walking: { cell: (random) => random(10), options: { climb: "tobler", cellSize: 10, wrap: "x" } },
};

function flagsOf(options) {
  const flag = (key) => `--${key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
  return Object.entries(options).flatMap(([key, value]) => [flag(key), value]);
}

function assertSameCost(ours, printed) {
  if (printed === null) assert.equal(ours, Infinity);
  else assert.ok(Math.abs(ours - printed) <= 1e-9 * printed, `${ours} against ${printed}`);
}

for (const [name, { cell, comma = "", options }] of Object.entries(models)) {
  test(`paths and fields are the program's, with ${name}`, () => {
    const random = randomFrom(name.length);
    for (const grid of grids) {
      const row = () =>
        Array.from({ length: width }, () => (random(6) ? cell(random) : "#")).join(comma);
      const text = Array.from({ length: height }, row).join("\n");
      const map = parseMap(text, { grid, ...options });
      const common = [scratchFile("map.txt", text), ...flagsOf({ grid, ...options }), "--json"];
      const queries = Array.from({ length: 25 }, () => [width, height, width, height].map(random));
      const listing = scratchFile("queries.csv", queries.join("\n"));
      const algorithms = ["auto", "dp", "astar", "bidirectional", "parallel"];
      for (const algorithm of name === "walls" ? [...algorithms, "jps"] : algorithms) {
        const lines = program(
          "batch",
          common[0],
          listing,
          ...common.slice(1),
          "--algorithm",
          algorithm,
        );
        const answers = lines.trim().split("\n").map(JSON.parse);
        queries.forEach(([x0, y0, x1, y1], i) => {
          const path = map.path([x0, y0], [x1, y1], { algorithm });
          assert.equal(path.status, answers[i].status);
          assert.deepEqual(pairs(path.tiles), answers[i].path, `${grid} ${algorithm} ${i}`);
          assertSameCost(path.cost, answers[i].cost);
        });
      }
      const goal = queries.find((query) => map.isOpen(query.slice(2))).slice(2);
      const theirs = JSON.parse(program("field", ...common, "--to", goal));
      const field = map.field({ to: goal });
      theirs.cost.flat().forEach((cost, i) => assertSameCost(field.cost[i], cost));
      theirs.next.flat().forEach((next, i) => {
        const ours = pairs(field.next([i % width, Math.floor(i / width)]));
        assert.deepEqual(ours.sort(), next.sort());
      });
      map.destroy();
    }
  });
}

test("generated maps are the program's", () => {
  for (const landscape of ["maze", "terrain"]) {
    const text = program(
      "generate",
      landscape,
      "--size",
      "55x30",
      "--seed",
      9,
      "--grid",
      "hex-odd-r",
    );
    const ours = generate(landscape, { width: 55, height: 30, seed: 9, grid: "hex-odd-r" });
    assert.equal(ours.toText(), parseMap(text, { values: "height" }).toText());
  }
});
