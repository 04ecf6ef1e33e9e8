/** A link's fragment is "v1." and then JSON, compressed with zlib, in URL-safe base64. */
import type { ParseOptions, TileMap, Tileway } from "tileway";
import { type LayerName, layerNames } from "./analysis.js";
import { layerText, parseTile } from "./files.js";
import { type Scene, sceneOf, usedLayers } from "./scene.js";

const VERSION = "v1";
/** Chat and mail programs cut longer ones. It also bounds what a link can expand to. */
const MAX_FRAGMENT = 8000;

async function pipe(data: BlobPart, through: GenericTransformStream): Promise<Uint8Array> {
  const stream = new Blob([data]).stream().pipeThrough(through);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function encodeLink(map: TileMap, scene: Scene, layers: LayerName[]): Promise<string> {
  const { grid, corners, climb, start, goal } = scene;
  const heights = layerText(map, scene, "height");
  const costs = usedLayers(scene).includes("cost") ? layerText(map, scene, "cost") : undefined;
  const json = JSON.stringify({ grid, corners, climb, start, goal, layers, heights, costs });
  const bytes = await pipe(json, new CompressionStream("deflate"));
  if (bytes.length * (4 / 3) + VERSION.length + 1 > MAX_FRAGMENT) {
    throw new Error("it is too large for a link; save it as a file instead");
  }
  const base64 = btoa(String.fromCharCode(...bytes));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(payload: string): Promise<Record<string, unknown>> {
  try {
    const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const json = new TextDecoder().decode(await pipe(bytes, new DecompressionStream("deflate")));
    return { ...(JSON.parse(json) as object) };
  } catch (cause) {
    throw new Error("it is damaged or was cut short", { cause });
  }
}

export async function decodeLink(
  library: Tileway,
  fragment: string,
): Promise<{ scene: Scene; layers: LayerName[] }> {
  const version = /^v\d{1,4}(?=\.)/.exec(fragment)?.[0];
  if (!version) throw new Error("it is not a link to a Tileway map");
  if (version !== VERSION)
    throw new Error(`it is of version ${version}; this page reads ${VERSION}`);
  if (fragment.length > MAX_FRAGMENT) throw new Error("it is longer than any link this page makes");
  const shared = await unpack(fragment.slice(VERSION.length + 1));
  const [start, goal] = [shared.start, shared.goal].map(parseTile);
  const { heights, costs, grid, corners, climb } = shared;
  const texts = [heights, costs ?? "", grid, corners, climb];
  if (!start || !goal || texts.some((text) => typeof text !== "string")) {
    throw new Error("a part of the map is missing");
  }
  // The library checks these names as it makes the map.
  const options = { grid, costs, values: "height", header: false } as ParseOptions;
  const map = library.parseMap(heights as string, options);
  const scene = sceneOf(map, "Shared map", { corners, climb, start, goal } as Partial<Scene>);
  const listed = Array.isArray(shared.layers) ? shared.layers : [];
  return { scene, layers: layerNames.filter((name) => listed.includes(name)) };
}
