import type { Algorithm, Tile, Tileway } from "tileway";
import { Analysis, type Answer, type LayerName, layerNames } from "../model/analysis.js";
import { Editor, type Paint } from "../model/editor.js";
import type { Scene } from "../model/scene.js";
import { Stage } from "../view/stage.js";
import { element, input, notify, reason, select } from "./dom.js";

export const tools = ["wall", "cost", "height", "erase", "pan"] as const;
export type Tool = (typeof tools)[number];

/** The state that the page's parts share. The form controls hold the options themselves. */
export class App {
  readonly editor: Editor;
  readonly stage: Stage;
  /** How many tiles the search has been played for; Infinity for all. */
  position = Infinity;
  private readonly analysis: Analysis;
  private readonly listeners: ((answer: Answer) => void)[] = [];
  private scheduled = false;

  constructor(library: Tileway, scene: Scene) {
    this.editor = new Editor(library, scene, () => {
      this.position = Infinity;
      this.refresh();
    });
    this.analysis = new Analysis(this.editor);
    this.stage = new Stage(element("map", HTMLCanvasElement), this.editor);
  }

  get tool(): Tool {
    return tools.find((tool) => input(`tool-${tool}`).checked) ?? "wall";
  }

  get algorithm(): Algorithm {
    return select("algorithm").value as Algorithm;
  }

  get layers(): LayerName[] {
    return layerNames.filter((name) => input(`layer-${name}`).checked);
  }

  set layers(shown: LayerName[]) {
    for (const name of layerNames) input(`layer-${name}`).checked = shown.includes(name);
  }

  open(scene: Scene, layers: LayerName[]): void {
    this.editor.open(scene);
    this.layers = layers;
    this.stage.fit();
    notify();
  }

  /** What the chosen tool paints in a stroke from `tile`. One that starts on a wall clears walls. */
  paintFrom(tile: Tile): Paint | undefined {
    const { tool } = this;
    if (tool === "pan") return undefined;
    if (tool === "wall") return { tool: this.editor.map.get("blocked", tile) ? "open" : "wall" };
    return tool === "erase" ? { tool } : { tool, value: input(`${tool}-value`).valueAsNumber };
  }

  brush(centre: Tile, paint: Paint): void {
    const { geometry } = this.stage;
    const radius = input("brush").valueAsNumber - 0.6;
    for (const [tile] of geometry.near(geometry.centre(centre), radius))
      this.editor.paint(tile, paint);
  }

  onAnswer(listener: (answer: Answer) => void): void {
    this.listeners.push(listener);
  }

  answer(): Answer {
    const { algorithm, position } = this;
    const budget = input("budget").valueAsNumber;
    return this.analysis.answer({ algorithm, layers: new Set(this.layers), budget, position });
  }

  /** Redraws before the next frame, however often it is called. */
  refresh(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    this.stage.canvas.ariaBusy = "true";
    requestAnimationFrame(() => {
      this.scheduled = false;
      this.stage.canvas.ariaBusy = "false";
      this.render();
    });
  }

  render(): void {
    try {
      const answer = this.answer();
      this.stage.tilted = input("layer-tilt").checked;
      this.stage.draw(answer);
      for (const listener of this.listeners) listener(answer);
    } catch (error) {
      notify(`The search failed: ${reason(error)}.`, "error");
    }
  }
}
