/**
 * A saved map is a text map that the program reads, under a title that lists the program's flags
 * for it. A text map holds one number a tile, so heights and costs together take two files.
 */
import type { Meaning, ParseOptions, Tile, TileMap, Tileway } from "tileway";
import { type Scene, sceneOf, type Settings, usedLayers } from "./scene.js";

export interface TextFile {
  name: string;
  text: string;
}

export interface OpenedFile {
  name: string;
  bytes: Uint8Array;
}

const TITLE = "Tileway map:";

/** One layer with the walls: a text map, or a table if a number is no digit. */
export function layerText(map: TileMap, scene: Scene, layer: Meaning): string {
  const { walls, width, height, [`${layer}s` as const]: values } = scene;
  if (
    values.every((value, i) => walls[i] || (Number.isInteger(value) && value >= 0 && value < 10))
  ) {
    return map.toText(layer);
  }
  const cells = Array.from(values, (value, i) => (walls[i] ? "*" : String(value)));
  const row = (y: number): string => `${cells.slice(y * width, (y + 1) * width).join("\t")}\n`;
  return Array.from({ length: height }, (_, y) => row(y)).join("");
}

export function fileStem({ name }: Scene): string {
  const words = name.replace(/\.\w+$/, "").match(/[\p{L}\p{N}]+/gu) ?? ["map"];
  return words.join("-").toLowerCase().slice(0, 60);
}

/** The files of a scene, and the command that finds its path in them. */
export function saveScene(map: TileMap, scene: Scene): { files: TextFile[]; command: string } {
  const [first = "height", ...more] = usedLayers(scene);
  const stem = fileStem(scene);
  const costsName = `${stem}-costs.txt`;
  const flags =
    `--grid ${scene.grid} --corners ${scene.corners} --climb ${scene.climb} --values ${first} ` +
    (more.length ? `--costs ${costsName} ` : "") +
    `--from ${scene.start.join()} --to ${scene.goal.join()}`;
  // A title exactly as wide as the map would be taken for a row.
  const gap = TITLE.length + 1 + flags.length === scene.width ? "  " : " ";
  const files = [
    { name: `${stem}.txt`, text: `${TITLE}${gap}${flags}\n${layerText(map, scene, first)}` },
  ];
  if (more.length) files.push({ name: costsName, text: layerText(map, scene, "cost") });
  return { files, command: `tileway path ${stem}.txt ${flags}` };
}

/** Adds the flags in a saved map's title. The library skips that line as it reads the rest. */
function withFlags({ name, bytes }: OpenedFile): OpenedFile & { flags: Map<string, string> } {
  const head = new TextDecoder().decode(bytes.subarray(0, 1000)).toLowerCase();
  const title = /tileway\s+map:.*/.exec(head)?.[0] ?? "";
  const pairs = [...title.matchAll(/--(\w+)\s+([\w.,:+-]+)/g)];
  return { name, bytes, flags: new Map(pairs.map(([, flag, value]) => [flag, value])) };
}

export function parseTile(text: unknown): Tile | undefined {
  const match = /^(\d+),(\d+)$/.exec(String(text));
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}

/** Reads one map, or a saved map together with its costs. `answers` settle what a file leaves open. */
export function openScene(library: Tileway, opened: OpenedFile[], answers: ParseOptions): Scene {
  const files = opened.map(withFlags);
  const main = files.find(({ flags }) => flags.has("costs")) ?? files[0];
  const others = files.filter((file) => file !== main);
  const { flags } = main;
  if (flags.has("costs") && others.length !== 1) {
    throw new Error(`its costs are in ${flags.get("costs") ?? ""}; open both files together`);
  }
  if (!flags.has("costs") && others.length) throw new Error("open one map at a time");
  // The library checks these names as it makes the map.
  const rules = { corners: flags.get("corners"), climb: flags.get("climb") } as Partial<Settings>;
  const stated = { grid: flags.get("grid"), values: flags.get("values") } as ParseOptions;
  const map = library.parseMap(main.bytes, {
    ...stated,
    ...(flags.size > 0 && { header: false }),
    ...answers,
    costs: others.at(0)?.bytes,
  });
  const ends = { start: parseTile(flags.get("from")), goal: parseTile(flags.get("to")) };
  return sceneOf(map, main.name, { ...rules, ...ends });
}
