import type { Climb, Corners, Grid, Meaning, Tile, TileMap, Tileway } from "tileway";

export interface Settings {
  grid: Grid;
  corners: Corners;
  climb: Climb;
  start: Tile;
  goal: Tile;
}

/** All that is undone, saved and shared. */
export interface Scene extends Settings {
  name: string;
  width: number;
  height: number;
  walls: Uint8Array;
  costs: Float64Array;
  heights: Float64Array;
}

/** What the page can redraw as the pointer moves. The library itself takes far more. */
const MAX_TILES = 2048 * 2048;
const MAX_SIDE = 8192;

export function sameTile(a: Tile, b: Tile): boolean {
  return a[0] === b[0] && a[1] === b[1];
}

export function contains(size: { width: number; height: number }, [x, y]: Tile): boolean {
  return x >= 0 && y >= 0 && x < size.width && y < size.height;
}

export function indexOf({ width }: { width: number }, [x, y]: Tile): number {
  return y * width + x;
}

export function tileAt({ width }: { width: number }, index: number): Tile {
  return [index % width, Math.floor(index / width)];
}

/** The layers that hold more than plain ground. */
export function usedLayers({ walls, costs, heights }: Scene): Meaning[] {
  const used: Meaning[] = [];
  if (heights.some((height, i) => height !== 0 && !walls[i])) used.push("height");
  if (costs.some((cost, i) => cost !== 1 && !walls[i])) used.push("cost");
  return used;
}

export function mapOf(library: Tileway, scene: Scene): TileMap {
  const { width, height, grid, corners, climb, walls, costs, heights } = scene;
  return library.createMap({ width, height, grid, corners, climb, blocked: walls, costs, heights });
}

/** The ends of a long path, so that a map that names none still shows a route. */
function distantEnds(map: TileMap, walls: Uint8Array): [Tile, Tile] {
  const middle = walls.indexOf(0, (map.height >> 1) * map.width + (map.width >> 1));
  const farthest = (from: Tile): Tile => {
    const { cost } = map.field({ from });
    let best = indexOf(map, from);
    for (let i = 0; i < cost.length; i++) if (cost[i] < Infinity && cost[i] > cost[best]) best = i;
    return tileAt(map, best);
  };
  const start = farthest(tileAt(map, Math.max(0, middle < 0 ? walls.indexOf(0) : middle)));
  return [start, farthest(start)];
}

/** Copies a map into a scene, and destroys the map. */
export function sceneOf(map: TileMap, name: string, settings: Partial<Settings> = {}): Scene {
  try {
    const { width, height, grid } = map;
    if (width * height > MAX_TILES || Math.max(width, height) > MAX_SIDE) {
      throw new Error(
        `it has ${width} × ${height} tiles; this page takes as many as 2048 × 2048, ` +
          `and ${MAX_SIDE} on a side`,
      );
    }
    const walls = new Uint8Array(map.read("blocked")).map(Math.sign);
    const { corners = "never", climb = "steep" } = settings;
    const [start, goal] =
      settings.start && settings.goal ? [settings.start, settings.goal] : distantEnds(map, walls);
    if (!contains(map, start) || !contains(map, goal)) {
      throw new Error("its start or goal is off the map");
    }
    const layers = { walls, costs: map.read("cost"), heights: map.read("height") };
    return { name, width, height, grid, corners, climb, start, goal, ...layers };
  } finally {
    map.destroy();
  }
}
