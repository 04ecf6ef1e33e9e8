import type { Tile, TileMap, Tileway } from "tileway";
import { indexOf, mapOf, type Scene, type Settings } from "./scene.js";

export type Paint =
  { tool: "wall" | "open" | "erase" } | { tool: "cost" | "height"; value: number };

/** Older steps are dropped once the history holds this many tiles. */
const HISTORY_TILES = 1 << 24;
const MIN_HISTORY = 4;

/** The scene, the library's map that mirrors it, and the history of both. */
export class Editor {
  map: TileMap;
  /** Grows whenever the tiles or the rules change. */
  revision = 0;
  private past: Scene[] = [];
  private future: Scene[] = [];
  /** The scene before the gesture under way. A gesture is undone as one step. */
  private before?: Scene;

  constructor(
    readonly library: Tileway,
    public scene: Scene,
    private readonly onChange: () => void,
  ) {
    this.map = mapOf(library, scene);
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Throws, and changes nothing, if the library refuses the scene. */
  open(scene: Scene): void {
    this.finish();
    const previous = this.scene;
    this.show(scene);
    this.remember(previous);
  }

  configure(settings: Partial<Settings>): void {
    this.open({ ...this.scene, ...settings });
  }

  /** Part of a gesture. */
  moveEnd(end: "start" | "goal", tile: Tile): void {
    if (indexOf(this.scene, tile) === indexOf(this.scene, this.scene[end])) return;
    this.before ??= this.scene;
    this.scene = { ...this.scene, [end]: tile };
    this.onChange();
  }

  /** Part of a gesture. The start and goal are never walled in. */
  paint(tile: Tile, paint: Paint): void {
    const index = indexOf(this.scene, tile);
    const { start, goal } = this.scene;
    const isEnd = [start, goal].some((end) => indexOf(this.scene, end) === index);
    if (paint.tool === "wall" && isEnd) return;
    this.setWall(tile, paint.tool === "wall");
    if (paint.tool === "cost" || paint.tool === "height")
      this.setValue(tile, paint.tool, paint.value);
    if (paint.tool === "erase") {
      this.setValue(tile, "cost", 1);
      this.setValue(tile, "height", 0);
    }
  }

  finish(): void {
    if (this.before) this.remember(this.before);
    this.before = undefined;
  }

  /** Drops the gesture under way. */
  cancel(): void {
    if (this.before) this.show(this.before);
    this.before = undefined;
  }

  undo(): void {
    this.finish();
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.finish();
    this.travel(this.future, this.past);
  }

  private setWall(tile: Tile, wall: boolean): void {
    if (this.write("walls", tile, Number(wall))) this.map.set("blocked", tile, wall);
  }

  private setValue(tile: Tile, layer: "cost" | "height", value: number): void {
    if (this.write(`${layer}s`, tile, value)) this.map.set(layer, tile, value);
  }

  /** Scenes in the history share their layers, so a gesture copies one before it writes to it. */
  private write(layer: "walls" | "costs" | "heights", tile: Tile, value: number): boolean {
    const index = indexOf(this.scene, tile);
    if (this.scene[layer][index] === value) return false;
    this.before ??= this.scene;
    if (this.scene[layer] === this.before[layer]) {
      this.scene = { ...this.scene, [layer]: this.scene[layer].slice() };
    }
    this.scene[layer][index] = value;
    this.revision++;
    this.onChange();
    return true;
  }

  private travel(from: Scene[], to: Scene[]): void {
    const scene = from.pop();
    if (!scene) return;
    to.push(this.scene);
    this.show(scene);
  }

  private remember(scene: Scene): void {
    this.future = [];
    this.past.push(scene);
    let tiles = this.past.reduce((sum, { walls }) => sum + walls.length, 0);
    while (tiles > HISTORY_TILES && this.past.length > MIN_HISTORY) {
      tiles -= this.past.shift()?.walls.length ?? 0;
    }
    this.onChange();
  }

  private show(scene: Scene): void {
    const map = mapOf(this.library, scene);
    this.map.destroy();
    this.map = map;
    this.scene = scene;
    this.revision++;
    this.onChange();
  }
}
