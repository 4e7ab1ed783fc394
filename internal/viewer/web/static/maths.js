// Vectors, in double precision.

/** @typedef {[number, number, number]} Vec */

/** @type {(a: Vec, b: Vec, k?: number) => Vec} a + k·b */
export const add = (a, b, k = 1) => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => add(a, b, -1);
/** @type {(a: Vec, k: number) => Vec} */
export const scale = (a, k) => [k * a[0], k * a[1], k * a[2]];
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const length = (a) => Math.hypot(...a);
/** @type {(a: Vec) => Vec} */
export const unit = (a) => scale(a, 1 / length(a));
/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
/** @type {(values: number[]) => number} */
export const mean = (values) => sum(values) / Math.max(values.length, 1);

/**
 * Returns the column-major matrix whose row i takes a point p to rows[i]·(p − origin) + offsets[i].
 * @param {Vec[]} rows
 * @param {Vec} origin
 * @param {number[]} offsets
 */
export function matrix(rows, origin, offsets) {
  const m = new Float32Array(16);
  rows.forEach((row, i) => {
    [m[i], m[4 + i], m[8 + i]] = row;
    m[12 + i] = offsets[i] - dot(row, origin);
  });
  return m;
}
