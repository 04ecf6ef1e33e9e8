import type { Algorithm, Field, Path, Search } from "tileway";
import { Cache } from "./cache.js";
import type { Editor } from "./editor.js";

export const layerNames = ["explored", "memo", "directions", "cheapest", "range", "tilt"] as const;
export type LayerName = (typeof layerNames)[number];

export interface Question {
  algorithm: Algorithm;
  layers: ReadonlySet<LayerName>;
  budget: number;
  /** How many tiles the search has been played for; Infinity for all. */
  position: number;
}

/** What the library found, for the layers that are shown. */
export interface Answer {
  /** The whole search. */
  result: Path;
  /** The search as far as it has been played. */
  shown: Path;
  /** Why the chosen algorithm gave way to A*. */
  refusal?: string;
  explored?: Uint8Array;
  memo?: Float64Array;
  moves?: Uint8Array;
  cheapest?: Uint8Array;
  pathCount?: bigint;
  range?: Int32Array;
}

const destroy = (resource: Search | Field): void => {
  resource.destroy();
};

/** Asks the library only what the last change has put out of date. */
export class Analysis {
  private readonly whole = new Cache<Pick<Answer, "result" | "refusal" | "explored">>();
  private readonly search = new Cache<Search>(destroy);
  private readonly played = new Cache<Pick<Answer, "shown" | "explored">>();
  private readonly field = new Cache<Field>(destroy);
  private readonly cheapest = new Cache<Pick<Answer, "cheapest" | "pathCount">>();
  private readonly range = new Cache<Int32Array>();
  private playback = { rewinds: 0, position: 0, expanded: 0 };

  constructor(private readonly editor: Editor) {}

  answer({ algorithm, layers, budget, position }: Question): Answer {
    const { map, revision, scene } = this.editor;
    const { start, goal } = scene;
    const ends = [revision, start, goal];
    const explores = layers.has("explored");
    const whole = this.whole.get([...ends, algorithm, explores], () =>
      this.run(algorithm, explores),
    );
    const answer: Answer = { ...whole, shown: whole.result };
    if (position < whole.result.expanded) {
      Object.assign(answer, this.play(ends, whole.refusal ? "astar" : algorithm, position));
    }
    const field = (): Field => this.field.get([revision, goal], () => map.field({ to: goal }));
    if (layers.has("memo")) answer.memo = field().cost;
    if (layers.has("directions")) answer.moves = field().moves;
    if (layers.has("cheapest")) {
      const count = () => ({
        cheapest: field().onPaths(start),
        pathCount: field().countPaths(start),
      });
      Object.assign(answer, this.cheapest.get(ends, count));
    }
    if (layers.has("range")) {
      answer.range = this.range.get(
        [revision, start, budget],
        () => map.range(start, budget).tiles,
      );
    }
    return answer;
  }

  private run(algorithm: Algorithm, explores: boolean): Omit<Answer, "shown"> {
    const { map, scene } = this.editor;
    const options = { algorithm, shape: "straight" } as const;
    const search = explores ? map.search(scene.start, scene.goal, options) : undefined;
    try {
      const result = search?.step() ?? map.path(scene.start, scene.goal, options);
      return { result, explored: search?.explored() };
    } catch (error) {
      if (algorithm !== "jps" || !(error instanceof Error)) throw error;
      return { ...this.run("astar", explores), refusal: error.message };
    } finally {
      search?.destroy();
    }
  }

  /** Going forward resumes the search; going back starts it again. */
  private play(ends: unknown[], algorithm: Algorithm, position: number): Partial<Answer> {
    const { map, scene } = this.editor;
    const { playback } = this;
    if (position < playback.position) playback.rewinds++;
    playback.position = position;
    const search = this.search.get([...ends, algorithm, playback.rewinds], () => {
      playback.expanded = 0;
      return map.search(scene.start, scene.goal, { algorithm, shape: "straight" });
    });
    return this.played.get([search, position], () => {
      const shown = search.step(Math.max(1, position - playback.expanded));
      playback.expanded = shown.expanded;
      return { shown, explored: search.explored() };
    });
  }
}
