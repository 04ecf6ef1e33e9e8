/** The table of algorithms, measured whenever the map has been left alone for a moment. */
import type { Algorithm } from "tileway";
import { Cache } from "../model/cache.js";
import type { App } from "./app.js";
import { create, element, formatNumber, reason } from "./dom.js";

const titles: Record<Algorithm, string> = {
  dp: "Memo",
  astar: "A*",
  bidirectional: "Both ends",
  parallel: "Parallel †",
  jps: "Jump points",
  auto: "Auto",
};
const IDLE_MS = 300;
/** Browsers coarsen their clocks, so a short search is repeated for a whole round. */
const ROUND_MS = 1;
/** The fastest round counts: the first ones run before the engine has optimised the code. */
const MEASURE_MS = 25;

function timeOf(run: () => unknown): number {
  let best = Infinity;
  const until = performance.now() + MEASURE_MS;
  for (let round = 0; round < 2 || performance.now() < until; round++) {
    const began = performance.now();
    let runs = 0;
    do {
      run();
      runs++;
    } while (performance.now() - began < ROUND_MS);
    best = Math.min(best, (performance.now() - began) / runs);
  }
  return best;
}

function formatTime(ms: number): string {
  const [value, unit] = ms < 1 ? [ms * 1000, "µs"] : [ms, "ms"];
  return `${value.toLocaleString("en", { maximumSignificantDigits: 2 })} ${unit}`;
}

function measure({ editor: { map, scene } }: App, algorithm: Algorithm): HTMLElement[] {
  const run = () => map.path(scene.start, scene.goal, { algorithm });
  try {
    const { cost, expanded } = run();
    const time = formatTime(timeOf(run));
    const texts = [cost < Infinity ? formatNumber(cost) : "none", formatNumber(expanded), time];
    return texts.map((textContent) => create("td", { textContent }));
  } catch (error) {
    const textContent = algorithm === "jps" ? "needs uniform costs" : "failed";
    return [create("td", { textContent, title: reason(error), colSpan: 3, className: "refused" })];
  }
}

export function attachComparison(app: App): void {
  const body = element("comparison", HTMLTableSectionElement);
  const rows = Object.entries(titles).map(([name, textContent]) => {
    const row = body.insertRow();
    const heading = create("th", { textContent, scope: "row" });
    row.dataset.algorithm = name;
    row.append(heading, create("td", { colSpan: 3 }));
    return { algorithm: name as Algorithm, row, heading };
  });
  let timer = 0;
  // One row a task, so that a drag on a large map can cut in.
  const fill = (index: number): void => {
    const { algorithm, row, heading } = rows[index];
    row.replaceChildren(heading, ...measure(app, algorithm));
    if (index + 1 < rows.length) timer = window.setTimeout(fill, 0, index + 1);
    else body.ariaBusy = "false";
  };
  const measured = new Cache<number>();
  app.onAnswer(() => {
    const { revision, scene } = app.editor;
    for (const { algorithm, row } of rows)
      row.classList.toggle("chosen", algorithm === app.algorithm);
    measured.get([revision, scene.start, scene.goal], () => {
      clearTimeout(timer);
      body.ariaBusy = "true";
      return (timer = window.setTimeout(fill, IDLE_MS, 0));
    });
  });
}
