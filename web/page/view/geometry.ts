import type { Tile, TileMap, Tileway } from "tileway";
import { contains, indexOf } from "../model/scene.js";

export type Point = readonly [x: number, y: number];

/** Where the tiles of one grid lie, in units of one step. The library gives the centres. */
export class Geometry {
  readonly width: number;
  readonly height: number;
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** The distance between columns and between rows. */
  readonly pitch: Point;
  /** A tile's corners about its centre, clockwise. */
  readonly outline: Point[];
  /** The offset of the neighbour in each direction. */
  readonly directions: Point[];

  constructor({ tileCentre, createMap }: Tileway, { width, height, grid }: TileMap) {
    this.width = width;
    this.height = height;
    const [origin, across] = [tileCentre(grid, [0, 0]), tileCentre(grid, [2, 2])];
    this.pitch = [(across[0] - origin[0]) / 2, (across[1] - origin[1]) / 2];

    // Every layout repeats after two rows and two columns.
    const block = [0, 1, 2, 3].map((i) => tileCentre(grid, [i & 1, i >> 1]));
    this.x = new Float32Array(width * height);
    this.y = new Float32Array(width * height);
    for (let row = 0, i = 0; row < height; row++) {
      for (let column = 0; column < width; column++, i++) {
        const centre = block[(column & 1) + 2 * (row & 1)];
        this.x[i] = centre[0] + (column & ~1) * this.pitch[0];
        this.y[i] = centre[1] + (row & ~1) * this.pitch[1];
      }
    }

    const sample = createMap({ width: 5, height: 5, grid });
    this.directions = Array.from({ length: sample.directionCount }, (_, direction) => {
      const [x, y] = tileCentre(grid, sample.neighbour([2, 2], direction) ?? [2, 2]);
      return [x - across[0], y - across[1]];
    });
    sample.destroy();

    const sides = grid.startsWith("hex") ? 6 : 4;
    const radius = 0.5 / Math.cos(Math.PI / sides);
    const first = grid.endsWith("q") ? 0 : 0.5;
    this.outline = Array.from({ length: sides }, (_, corner) => {
      const angle = ((corner + first) * 2 * Math.PI) / sides;
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    });
  }

  /** The tile under a point, if there is one. */
  tileAt(point: Point): Tile | undefined {
    let nearest: Tile | undefined;
    let least = Infinity;
    for (const [tile, distance] of this.near(point, Math.SQRT1_2)) {
      if (distance < least) [nearest, least] = [tile, distance];
    }
    return nearest;
  }

  /** The tiles whose centres are within `radius` of a point, with their distances. */
  *near([x, y]: Point, radius: number): Generator<[Tile, number]> {
    const column = Math.round(x / this.pitch[0]);
    const row = Math.round(y / this.pitch[1]);
    const reach = Math.ceil(radius / Math.min(...this.pitch)) + 1;
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const tile: Tile = [column + dx, row + dy];
        if (!contains(this, tile)) continue;
        const index = indexOf(this, tile);
        const distance = Math.hypot(this.x[index] - x, this.y[index] - y);
        if (distance <= radius) yield [tile, distance];
      }
    }
  }

  centre(tile: Tile): Point {
    const index = indexOf(this, tile);
    return [this.x[index], this.y[index]];
  }
}
