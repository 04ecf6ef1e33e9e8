/** Draws a few thousand tiles as shapes, with their numbers and arrows. */
import type { Answer } from "../model/analysis.js";
import type { Scene } from "../model/scene.js";
import type { Camera } from "./camera.js";
import { BLACK, css, isLight, mix, WHITE } from "./colours.js";
import type { Point } from "./geometry.js";
import type { Projection } from "./projection.js";

/** What a picture of the tiles is made from. */
export interface Frame {
  scene: Scene;
  answer: Answer;
  projection: Projection;
  camera: Camera;
  colours: Uint32Array;
  /** The tiles in view, from back to front. */
  visible: Uint32Array;
}

/** The least size of a tile, in pixels, that shows each of these. */
export const MEMO_SCALE = 19;
const DIGIT_SCALE = 28;
const CORNER_SCALE = 44;

export function trace(context: CanvasRenderingContext2D, [x, y]: Point, corners: Point[]): void {
  context.beginPath();
  for (const [dx, dy] of corners) context.lineTo(x + dx, y + dy);
  context.closePath();
}

/** A tile's corners on the screen, for a tile `size` pixels across. */
export function outlineOf(projection: Projection, size: number): Point[] {
  return projection.geometry.outline.map(([x, y]) => projection.turn([x * size, y * size]));
}

function drawSides(
  context: CanvasRenderingContext2D,
  centre: Point,
  corners: Point[],
  drop: number,
  colour: number,
): void {
  corners.forEach((from, i) => {
    const to = corners[(i + 1) % corners.length];
    if (to[0] >= from[0]) return;
    const facing = (to[1] - from[1]) / Math.hypot(to[0] - from[0], to[1] - from[1]);
    context.fillStyle = css(mix(colour, BLACK, 0.28 + 0.16 * facing));
    trace(context, centre, [from, to, [to[0], to[1] + drop], [from[0], from[1] + drop]]);
    context.fill();
  });
}

function drawArrows(context: CanvasRenderingContext2D, frame: Frame, index: number): void {
  const { projection, camera, answer } = frame;
  const moves = answer.moves?.[index] ?? 0;
  const [x, y] = camera.toScreen(projection, index);
  const numbered = label(frame, index) !== "";
  context.beginPath();
  projection.geometry.directions.forEach(([dx, dy], direction) => {
    if (!(moves & (1 << direction))) return;
    const unit = camera.scale / Math.hypot(dx, dy);
    const at = (along: number, aside: number): Point => {
      const [u, v] = projection.turn([dx * along - dy * aside, dy * along + dx * aside]);
      return [x + u * unit, y + v * unit];
    };
    if (!numbered) {
      context.moveTo(x, y);
      context.lineTo(...at(0.42, 0));
    }
    context.moveTo(...at(0.31, 0.11));
    context.lineTo(...at(0.43, 0));
    context.lineTo(...at(0.31, -0.11));
  });
  context.stroke();
}

function short(value: number): string {
  return String(Math.abs(value) < 100 ? Math.round(value * 10) / 10 : Math.round(value));
}

function groundLabel({ heights, costs }: Scene, index: number): string {
  const [height, cost] = [heights[index], costs[index]];
  return `${height ? short(height) : ""}${cost === 1 ? "" : `×${short(cost)}`}`;
}

export function label({ scene, answer: { memo }, camera }: Frame, index: number): string {
  if (memo) return camera.scale >= MEMO_SCALE && memo[index] < Infinity ? short(memo[index]) : "";
  return camera.scale < DIGIT_SCALE || scene.walls[index] ? "" : groundLabel(scene, index);
}

/** While the memo's number has the middle of a large tile, its height and cost move aside. */
function drawCornerLabel(context: CanvasRenderingContext2D, frame: Frame, index: number): void {
  const { scene, camera, projection } = frame;
  const text = groundLabel(scene, index);
  if (!text || camera.scale < CORNER_SCALE || projection.lift) return;
  const [x, y] = camera.toScreen(projection, index);
  context.save();
  context.font = "12px system-ui, sans-serif";
  context.fillText(
    scene.heights[index] ? `▲${text}` : text,
    x - camera.scale * 0.27,
    y - camera.scale * 0.27,
  );
  context.restore();
}

export function drawTiles(context: CanvasRenderingContext2D, frame: Frame): void {
  const { projection, camera, colours, answer } = frame;
  const { scale } = camera;
  const gap = projection.lift ? 0 : Math.min(1.5, scale / 22);
  const corners = outlineOf(projection, scale - gap);
  context.font = `500 ${Math.min(22, Math.max(8.5, scale * 0.28))}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineCap = context.lineJoin = "round";
  for (const index of frame.visible) {
    const centre = camera.toScreen(projection, index);
    const colour = colours[index];
    if (projection.lift)
      drawSides(context, centre, corners, projection.lift[index] * scale, colour);
    context.fillStyle = css(colour);
    trace(context, centre, corners);
    context.fill();
    if (projection.lift && scale > 14) {
      context.lineWidth = 0.75;
      context.strokeStyle = css(mix(colour, BLACK, 0.14));
      context.stroke();
    }
    const text = label(frame, index);
    if (!text && !answer.moves?.[index]) continue;
    context.fillStyle = context.strokeStyle = css(
      mix(colour, isLight(colour) ? BLACK : WHITE, 0.75),
    );
    context.lineWidth = Math.max(1, scale / 36);
    if (text) context.fillText(text, ...centre, scale * 0.8);
    if (answer.memo) drawCornerLabel(context, frame, index);
    if (answer.moves?.[index]) drawArrows(context, frame, index);
  }
}
