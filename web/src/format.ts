import type { Core } from "./core.js";

/** @internal C's `vsnprintf`, for the conversions that the library's messages use. */
export function formatText(
  core: Core,
  text: number,
  size: number,
  format: number,
  values: number,
): number {
  const { u8, i32, f64 } = core.heap;
  const word = (): number => i32[((values += 4) >>> 2) - 1];
  const double = (): number => f64[((values = (values + 15) & ~7) >>> 3) - 1];
  const convert = (_: string, width: string, digits: string | undefined, kind: string): string => {
    const precision = digits === "*" ? word() : Number(digits ?? Infinity);
    if (kind === "%") return kind;
    if (kind === "g") return String(Number(double().toPrecision(digits ? precision : 6)));
    if (kind === "s") return core.readText(word() >>> 0, precision);
    const whole = kind === "d" ? word() : word() >>> 0;
    return whole
      .toString(kind === "X" ? 16 : 10)
      .toUpperCase()
      .padStart(Number(width), "0");
  };
  const formatted = core.readText(format).replace(/%(\d*)(?:\.(\*|\d+))?z?([%gsduX])/g, convert);
  const bytes = new TextEncoder().encode(formatted);
  if (size) u8.set([...bytes.subarray(0, size - 1), 0], text);
  return bytes.length;
}
