/** Draws what lies on top of the tiles: the path, its two ends and the cursor. */
import type { Tile } from "tileway";
import { indexOf } from "../model/scene.js";
import { css, isLight, type Palette } from "./colours.js";
import type { Point } from "./geometry.js";
import { type Frame, label, outlineOf, trace } from "./tiles.js";

const BEAD_SCALE = 32;

export function markerRadius(scale: number): number {
  return Math.min(Math.max(scale * 0.3, 12), 19);
}

function place({ camera, projection, scene }: Frame, tile: Tile): Point {
  return camera.toScreen(projection, indexOf(scene, tile));
}

function drawPath(context: CanvasRenderingContext2D, frame: Frame, palette: Palette): void {
  const { tiles } = frame.answer.shown;
  const { scale } = frame.camera;
  const width = Math.min(Math.max(scale * 0.2, 2.5), 6);
  context.beginPath();
  for (let i = 0; i < tiles.length; i += 2)
    context.lineTo(...place(frame, [tiles[i], tiles[i + 1]]));
  context.lineWidth = width + 3;
  context.strokeStyle = css(palette.casing);
  context.stroke();
  context.lineWidth = width;
  context.strokeStyle = css(palette.path);
  context.stroke();
}

/** The path would hide the memo's numbers beneath it, so it carries them as beads. */
function drawBeads(context: CanvasRenderingContext2D, frame: Frame, palette: Palette): void {
  const { tiles } = frame.answer.shown;
  if (!frame.answer.memo || frame.camera.scale < BEAD_SCALE) return;
  const radius = markerRadius(frame.camera.scale);
  context.font = `600 ${radius * 0.9}px system-ui, sans-serif`;
  for (let i = 0; i < tiles.length; i += 2) {
    const tile: Tile = [tiles[i], tiles[i + 1]];
    const [x, y] = place(frame, tile);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = css(palette.path);
    context.fill();
    context.fillStyle = css(palette.casing);
    context.fillText(label(frame, indexOf(frame.scene, tile)), x, y + 1, radius * 1.7);
  }
}

/** The two ends differ in shape and letter as well as in colour. */
function drawEnd(
  context: CanvasRenderingContext2D,
  frame: Frame,
  end: "start" | "goal",
  colour: number,
): void {
  const [x, y] = place(frame, frame.scene[end]);
  const radius = markerRadius(frame.camera.scale);
  context.beginPath();
  if (end === "start") context.arc(x, y, radius, 0, 2 * Math.PI);
  else context.roundRect(x - radius * 0.92, y - radius * 0.92, radius * 1.84, radius * 1.84, 4);
  context.save();
  context.shadowColor = "rgb(0 0 0 / 45%)";
  context.shadowBlur = 8;
  context.shadowOffsetY = 2;
  context.fillStyle = css(colour);
  context.fill();
  context.restore();
  context.lineWidth = 2.5;
  context.strokeStyle = "#fff";
  context.stroke();
  context.font = `700 ${radius * 1.1}px system-ui, sans-serif`;

  context.fillStyle = isLight(colour) ? "#1b1f2a" : "#fff";
  context.fillText(end === "start" ? "S" : "G", x, y + 1);
}

export function drawMarks(
  context: CanvasRenderingContext2D,
  frame: Frame,
  palette: Palette,
  cursor?: Tile,
): void {
  context.lineCap = context.lineJoin = "round";
  context.textAlign = "center";
  context.textBaseline = "middle";
  drawPath(context, frame, palette);
  drawBeads(context, frame, palette);
  drawEnd(context, frame, "start", palette.start);
  drawEnd(context, frame, "goal", palette.goal);
  if (!cursor) return;
  trace(
    context,
    place(frame, cursor),
    outlineOf(frame.projection, Math.max(frame.camera.scale, 9)),
  );
  for (const [width, colour] of [[4, "#fff"] as const, [2, "#1b1f2a"] as const]) {
    context.lineWidth = width;
    context.strokeStyle = colour;
    context.stroke();
  }
}
