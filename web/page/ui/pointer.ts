/** Mouse, pen and touch on the map. */
import type { Tile } from "tileway";
import type { Paint } from "../model/editor.js";
import { indexOf } from "../model/scene.js";
import type { Point } from "../view/geometry.js";
import { markerRadius } from "../view/marks.js";
import type { App } from "./app.js";

type Drag = (from: Point, to: Point) => void;

/** A finger needs a target of about this radius, in pixels. */
const TOUCH_RADIUS = 24;

function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

function endAt({ stage, editor }: App, point: Point, touch: boolean): "start" | "goal" | undefined {
  const { scale } = stage.camera;
  const reach = Math.max(touch ? TOUCH_RADIUS : markerRadius(scale), scale * 0.4);
  const [start, goal] = [editor.scene.start, editor.scene.goal].map((tile) =>
    distance(stage.pointOf(tile), point),
  );
  if (Math.min(start, goal) > reach) return undefined;
  return start < goal ? "start" : "goal";
}

function dragEnd({ stage, editor }: App, end: "start" | "goal"): Drag {
  return (_, to) => {
    const tile = stage.tileAt(to);
    if (tile && !editor.scene.walls[indexOf(editor.scene, tile)]) editor.moveEnd(end, tile);
  };
}

/** Paints every tile along the way, however far the pointer moved between two events. */
function dragBrush(app: App, first: Tile, paint: Paint): Drag {
  // Painting raises the columns, which must not move the ground from under the stroke.
  const { projection, camera } = app.stage;
  app.brush(first, paint);
  return (from, to) => {
    const steps = Math.ceil(distance(from, to) / (camera.scale * 0.3));
    for (let step = 1; step <= steps; step++) {
      const along = (axis: number): number => from[axis] + ((to[axis] - from[axis]) * step) / steps;
      const tile = projection.tileAt(camera.fromScreen([along(0), along(1)]));
      if (tile) app.brush(tile, paint);
    }
  };
}

function startDrag(app: App, event: PointerEvent, point: Point): Drag {
  const { stage } = app;
  if (event.button === 0 && !event.shiftKey) {
    const end = endAt(app, point, event.pointerType === "touch");
    if (end) return dragEnd(app, end);
    const tile = stage.tileAt(point);
    const paint = tile && app.paintFrom(tile);
    if (tile && paint) return dragBrush(app, tile, paint);
  }
  return (from, to) => {
    stage.camera.pan(to[0] - from[0], to[1] - from[1]);
  };
}

export function attachPointer(app: App): void {
  const { stage, editor } = app;
  const { canvas, camera } = stage;
  const pointers = new Map<number, Point>();
  let drag: Drag | undefined;

  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    // A second finger makes it a pinch, and takes back what the first has painted.
    if (pointers.size > 1) editor.cancel();
    drag = pointers.size === 1 ? startDrag(app, event, pointOf(event)) : undefined;
  });

  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = pointOf(event);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (from) pointers.set(event.pointerId, to);
    if (from && other) {
      camera.zoom(distance(to, other) / (distance(from, other) || 1), other);
      const kept = distance(to, other) / (distance(from, other) || 1);
      camera.pan(
        (to[0] - other[0] - (from[0] - other[0]) * kept) / 2,
        (to[1] - other[1] - (from[1] - other[1]) * kept) / 2,
      );
    } else if (from) {
      drag?.(from, to);
    }
    stage.cursor = event.pointerType === "touch" ? undefined : stage.tileAt(to);
    canvas.style.cursor = endAt(app, to, false) || app.tool === "pan" ? "grab" : "crosshair";
    app.refresh();
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    drag = undefined;
    editor.finish();
  });

  canvas.addEventListener("pointerleave", () => {
    stage.cursor = undefined;
    app.refresh();
  });

  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });

  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a trackpad arrives as small wheel steps with the control key.
    camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), pointOf(event));
    app.refresh();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}
