/** Play, step and scrub through the search. */
import type { App } from "./app.js";
import { button, counted, formatNumber, input, onClick, part, select, setText } from "./dom.js";

/** How long a whole search plays, unless that is under a tile in every MAX_TILE_MS. */
const PLAY_MS = 6000;
const MAX_TILE_MS = 150;

export function attachPlayback(app: App): void {
  const scrubber = input("position");
  /** While playing: when it began, and from where. */
  let playing: { since: number; from: number } | undefined;

  const seek = (position: number): void => {
    app.position = position < app.answer().result.expanded ? position : Infinity;
    app.refresh();
  };
  const reached = (): number => (app.position === Infinity ? 0 : app.answer().shown.expanded);

  onClick("play", () => {
    playing = playing ? undefined : { since: performance.now(), from: Math.max(1, reached()) };
    if (playing) seek(playing.from);
    app.refresh();
  });
  onClick("step", () => {
    playing = undefined;
    seek(reached() + 1);
  });
  scrubber.addEventListener("input", () => {
    playing = undefined;
    seek(scrubber.valueAsNumber);
  });
  select("algorithm").addEventListener("change", () => {
    seek(Infinity);
  });

  app.onAnswer(({ result, shown, refusal }) => {
    if (app.position === Infinity) playing = undefined;
    scrubber.max = String(Math.max(1, result.expanded));
    scrubber.value = String(Math.min(app.position, result.expanded));
    setText("play-label", playing ? "Pause" : "Play");
    button("play").dataset.playing = String(Boolean(playing));
    setText(
      "progress",
      `${formatNumber(shown.expanded)} of ${counted(result.expanded, "tile")} expanded`,
    );
    const pausable = Boolean(refusal) || !["jps", "auto"].includes(app.algorithm);
    for (const control of [button("play"), button("step"), scrubber]) control.disabled = !pausable;
    const note = pausable ? "" : "This one runs in one go; choose another to play it.";
    setText("refusal", refusal ? `Showing A* instead: ${refusal}.` : note);
    part("refusal").hidden = pausable && !refusal;
    if (!playing) return;
    const tileMs = Math.min(PLAY_MS / result.expanded, MAX_TILE_MS);
    seek(playing.from + Math.floor((performance.now() - playing.since) / tileMs));
  });
}
