import type { Tile } from "tileway";
import { indexOf, type Scene } from "../model/scene.js";
import type { Geometry, Point } from "./geometry.js";

const TURN = 0.42;
const SQUASH = 0.6;
/** In the tilted view: the thickness of the lowest ground, and a wall's height. */
const BASE = 0.25;
const WALL = 0.55;

/** Each height as a fraction of the map's span, which is at least that of the digits. */
export function levelsOf({ heights, walls }: Scene): Float32Array {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < heights.length; i++) {
    if (walls[i]) continue;
    if (heights[i] < low) low = heights[i];
    if (heights[i] > high) high = heights[i];
  }
  if (low >= 0 && high <= 9) [low, high] = [0, 9];
  const levels = new Float32Array(heights.length);
  const span = high - low || 1;
  for (let i = 0; i < heights.length; i++) {
    levels[i] = Math.min(Math.max((heights[i] - low) / span, 0), 1);
  }
  return levels;
}

/** The map seen from above, or tilted with each tile on a column; still in units of one step. */
export class Projection {
  /** The tops of the tiles. */
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** The height of each column, when tilted. */
  readonly lift?: Float32Array;
  private readonly tallest: number = 0;

  constructor(
    readonly geometry: Geometry,
    columns?: { levels: Float32Array; walls: Uint8Array },
  ) {
    this.x = geometry.x;
    this.y = geometry.y;
    if (!columns) return;
    const { levels, walls } = columns;
    const relief = 0.6 + 0.4 * Math.cbrt(levels.length);
    const flat = !levels.some(Boolean);
    const lift = (this.lift = new Float32Array(levels.length));
    this.tallest = BASE + relief + WALL;
    this.x = new Float32Array(levels.length);
    this.y = new Float32Array(levels.length);
    const [cos, sin] = [Math.cos(TURN), Math.sin(TURN)];
    for (let i = 0; i < levels.length; i++) {
      // Among hills, walls at the lowest level lie flat, like lakes.
      lift[i] = BASE + levels[i] * relief + (walls[i] && (flat || levels[i]) ? WALL : 0);
      this.x[i] = geometry.x[i] * cos - geometry.y[i] * sin;
      this.y[i] = (geometry.x[i] * sin + geometry.y[i] * cos) * SQUASH - lift[i];
    }
  }

  /** An offset on the ground, as it is seen. */
  turn([x, y]: Point): Point {
    if (!this.lift) return [x, y];
    const [cos, sin] = [Math.cos(TURN), Math.sin(TURN)];
    return [x * cos - y * sin, (x * sin + y * cos) * SQUASH];
  }

  /** The tile seen at a point: the first column that a ray through it meets. */
  tileAt([x, y]: Point): Tile | undefined {
    const { geometry, lift } = this;
    if (!lift) return geometry.tileAt([x, y]);
    const [cos, sin] = [Math.cos(TURN), Math.sin(TURN)];
    for (let height = this.tallest; height >= 0; height -= 0.05) {
      const depth = (y + height) / SQUASH;
      const tile = geometry.tileAt([x * cos + depth * sin, depth * cos - x * sin]);
      if (tile && lift[indexOf(geometry, tile)] >= height) return tile;
    }
    return undefined;
  }

  bounds(): { left: number; top: number; right: number; bottom: number } {
    const { x, y, lift } = this;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i < x.length; i++) {
      left = Math.min(left, x[i]);
      right = Math.max(right, x[i]);
      top = Math.min(top, y[i]);
      bottom = Math.max(bottom, y[i] + (lift?.[i] ?? 0));
    }
    return { left: left - 0.7, top: top - 0.7, right: right + 0.7, bottom: bottom + 0.7 };
  }
}

/** The tiles from the back of the tilted view to its front. */
export function backToFront({ width, height, y }: Geometry): Uint32Array {
  const order = new Uint32Array(width * height);
  // Where columns are shifted, the higher half of a row stands behind the lower half.
  const shift = width > 1 ? y[1] - y[0] : 0;
  const passes = shift === 0 ? [0] : shift > 0 ? [0, 1] : [1, 0];
  let count = 0;
  for (let row = 0; row < height; row++) {
    for (const first of passes) {
      for (let x = first; x < width; x += passes.length) order[count++] = row * width + x;
    }
  }
  return order;
}
