/** Column and row, from 0 at the top left. */
export type Tile = readonly [x: number, y: number];
/** One tile, a list of tiles, or x, y, x, y, … in a flat array. */
export type Tiles = readonly Tile[] | ArrayLike<number>;
/** One value a tile: row after row in a flat array, or a list of rows. */
export type Values = ArrayLike<number | boolean> | readonly ArrayLike<number | boolean>[];

export type Grid = "square4" | "square8" | `hex-${"odd" | "even"}-${"r" | "q"}`;
export type Wrap = "none" | "x" | "y" | "xy";
export type Corners = "never" | "one" | "always";
export type Climb = "steep" | "none" | `linear:${number},${number}` | "tobler" | "langmuir";
export type Algorithm = "auto" | "dp" | "astar" | "bidirectional" | "parallel" | "jps";
export type Shape = "any" | "straight" | "fewest-turns";
export type Layer = "blocked" | "cost" | "height" | "terrain";
export type Meaning = "height" | "cost";
export type Status = "found" | "no-path" | "start-blocked" | "goal-blocked" | "closest" | "limit";

/** How one kind of unit moves. */
export interface Rules {
  /** A diagonal needs both (default), one or none of the tiles beside it open. */
  corners?: Corners;
  /** The length of a diagonal, from 1 to 2. Default: √2. */
  diagonal?: number;
  /** A step pays for the tile entered (default), or the mean of both tiles. */
  step?: "entered" | "mean";
  /** What a rise or fall costs. Default: "steep". */
  climb?: Climb;
  /** Scales every length. Walking times need it, in metres. */
  cellSize?: number;
  maxUp?: number;
  maxDown?: number;
  /** The greatest |rise| / length of a step. */
  maxSlope?: number;
  /** The unit covers n × n tiles from its top left; on hexes, n − 1 rings. */
  unitSize?: number;
  /** A factor on the cost for each terrain type. Infinity blocks, as does a type past the end. */
  terrainCosts?: ArrayLike<number>;
}

export interface GridOptions extends Rules {
  /** Default: "square4", or the grid that the text states. */
  grid?: Grid;
  wrap?: Wrap;
}

export interface MapOptions extends GridOptions {
  /** Needed unless a layer is a list of rows. */
  width?: number;
  height?: number;
  /** Not 0: blocked. */
  blocked?: Values;
  /** Above 0; Infinity or NaN is blocked. Default: 1. */
  costs?: Values;
  /** Infinity or NaN is blocked. Default: 0. */
  heights?: Values;
  /** Types from 0 to 255, priced by `terrainCosts`. */
  terrain?: Values;
  /** Both or neither: the true size of a cell in each row. */
  cellWidths?: ArrayLike<number>;
  cellHeights?: ArrayLike<number>;
}

export interface ParseOptions extends GridOptions {
  /** What the numbers mean. */
  values?: Meaning;
  /** The numbers that mean blocked. */
  blocked?: ArrayLike<number>;
  /** Whether a table's first row or column, if it counts upward, is a header. */
  header?: boolean;
  /** The text of a second layer. */
  costs?: string | Uint8Array;
  heights?: string | Uint8Array;
}

export interface GenerateOptions extends GridOptions {
  width: number;
  height: number;
  seed?: number | bigint;
  /** Whether a terrain's numbers are heights (default) or costs. */
  values?: Meaning;
}

/** What holds for one query only. */
export interface Overlay {
  /** Other units. */
  blocked?: Tiles;
  /** May be crossed, but no path ends there. */
  passOnly?: Tiles;
  /** Entering one ends the move. */
  stops?: Tiles;
}

export interface SearchOptions extends Overlay {
  algorithm?: Algorithm;
  /** Visited in order on the way. */
  via?: Tiles;
  /** Any tile this many steps from a goal will do. */
  within?: number;
  /** If no goal can be reached, go as near as possible. */
  closest?: boolean;
  /** Which of the equally cheap paths to give. Default: "any". */
  shape?: Shape;
  /** List no tiles. */
  costOnly?: boolean;
}

/** Give `to` or `from`. */
export interface FieldQuery extends Overlay {
  to?: Tiles;
  from?: Tiles;
  /** Leave out the tiles that cost more. */
  budget?: number;
}

export interface Path {
  status: Status;
  /** Infinity when there is no path. */
  cost: number;
  /** x, y, x, y, … from start to goal; empty when there is no path. */
  tiles: Int32Array;
  expanded: number;
  /** The one that ran. */
  algorithm: Algorithm;
  /** Always 1 in WebAssembly. */
  threads: number;
}

/** The tiles where a move may end, as x, y, x, y, …, and what each costs. */
export interface Range {
  tiles: Int32Array;
  costs: Float64Array;
}

export interface Price {
  /** "found" for a valid path. */
  status: Status;
  cost: number;
  /** The cost so far at each tile; empty unless the path is valid. */
  running: Float64Array;
  /** The first fault, or "". */
  fault: string;
}

/** An edge or a link, one way. */
export interface Connection {
  from: Tile;
  to: Tile;
  cost: number;
}
