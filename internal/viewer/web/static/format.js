// Numbers for people.

/** @type {(x: number | null, digits?: number) => string} */
export function number(x, digits = 4) {
  if (x === null) return "–";
  if (Number.isInteger(x) && Math.abs(x) < 1e9) return x.toLocaleString("en");
  const size = Math.abs(x);
  if (size >= 1e3 && size < 1e9) return x.toLocaleString("en", { maximumFractionDigits: digits > 3 ? 3 : 0 });
  return size >= 1e9 || size < 1e-3 ? x.toExponential(1).replace("+", "") : String(Number(x.toPrecision(digits)));
}

/** @type {(seconds: number) => string} */
export function duration(seconds) {
  const size = Math.abs(seconds);
  if (size === 0) return "0";
  if (size >= 1) return `${number(seconds, 3)} s`;
  return size >= 1e-3 ? `${number(seconds * 1e3, 3)} ms` : `${number(seconds * 1e6, size < 1e-5 ? 2 : 3)} µs`;
}

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${number(count, 3)} ${count === 1 ? one : many}`;

/** @type {(name: string) => string} */
export const capital = (name) => name.charAt(0).toUpperCase() + name.slice(1);
