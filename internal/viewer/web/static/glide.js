// Moves smoothly from one picture to the next, when the viewer sends fewer of them than the game has frames.
import { add, sub } from "./maths.js";
import { instanceSize, lineSize } from "./wire.js";

/** @typedef {import("./wire.js").Frame} Frame */
/** @typedef {import("./wire.js").Pane} Pane */
/** @typedef {import("./maths.js").Vec} Vec */
/** @typedef {{start: number, count: number}} Span Records in a pane's data. It starts at a word of four bytes. */
/** @typedef {{words: number, floats: number, points: number[], rotation?: number}} Layout The entity follows the floats. */

/** @type {Layout} */
const instance = { words: instanceSize / 4, floats: 10, points: [0], rotation: 3 };
/** @type {Layout} */
const line = { words: lineSize / 4, floats: 6, points: [0, 3] };

/** A glide lasts this much longer than asked, so that a picture that is a little late stops nothing. */
const slack = 1.2;

export class Glide {
  #began;
  #panes;

  /**
   * @param {Frame | null} from What is on the canvas, which may be part of the way through another glide.
   * @param {Frame} to
   * @param {number} began When it arrived, in milliseconds.
   */
  constructor(from, to, began) {
    this.to = to;
    this.#began = began;
    const alike = from && to.glide > 0 && from.show === to.show && from.map === to.map && from.follow === to.follow
      && from.panes.length === to.panes.length && from.panes[0].bubble === to.panes[0].bubble;
    this.#panes = alike ? to.panes.map((pane, i) => paneGlide(from.panes[i], pane, sub(from.target, to.target))) : null;
  }

  /** @type {(now: number) => Frame} Once it is over, that is `to` itself. */
  at(now) {
    const left = 1 - (now - this.#began) / (1000 * slack * this.to.glide);
    return this.#panes && left > 0 ? { ...this.to, panes: this.#panes.map((paneAt) => paneAt(Math.min(left, 1))) } : this.to;
  }
}

/**
 * Returns the pane with a share of the way left to go. What was not in the last picture waits where it is.
 * @param {Pane} from
 * @param {Pane} to
 * @param {Vec} shift From the old picture's coordinates to the new one's.
 * @returns {(left: number) => Pane}
 */
function paneGlide(from, to, shift) {
  const [floats, back] = [floatsOf(to.data), new Float32Array(to.data.length / 4)];
  const before = spansOf(from);
  for (const [key, span] of spansOf(to)) {
    const old = before.get(key);
    if (old) measure(back, key === "lines" ? line : instance, shift, from.data, old, to.data, span);
  }
  const data = to.data.slice();
  const blended = floatsOf(data);

  return (left) => {
    for (let i = 0; i < back.length; i++) if (back[i] !== 0) blended[i] = floats[i] + left * back[i];
    /** @type {(now: Vec, then: Vec | undefined, way?: number) => Vec} */
    const place = (now, then, way = 1) => (then ? add(now, sub(add(then, shift, way), now), left) : now);
    return {
      ...to, data, origin: place(to.origin, from.origin, -1), ground: place(to.ground, from.ground, -1),
      labels: to.labels?.map((label) => ({ ...label, at: place(label.at, from.labels?.find((old) => old.entity === label.entity)?.at) })) ?? null,
      planets: to.planets?.map((planet, i) => ({ ...planet, centre: place(planet.centre, from.planets?.[i]?.centre) })) ?? null,
    };
  };
}

/** @type {(data: Uint8Array) => Float32Array} */
const floatsOf = (data) => new Float32Array(data.buffer, data.byteOffset, data.length / 4);

/** @param {Pane} pane */
function spansOf(pane) {
  /** @type {Map<string, Span>} */
  const spans = new Map();
  let start = 0;
  for (const { mesh, clear, count } of pane.batches ?? []) {
    spans.set(`${mesh} ${clear}`, { start, count });
    start += count * instance.words;
  }
  return spans.set("lines", { start, count: pane.lines });
}

/**
 * Writes, for each float of a span's records, the way back to its value in the old picture.
 * @param {Float32Array} back
 * @param {Layout} layout
 * @param {Vec} shift
 * @param {Uint8Array} oldData
 * @param {Span} oldSpan
 * @param {Uint8Array} data
 * @param {Span} span
 */
function measure(back, layout, shift, oldData, oldSpan, data, span) {
  const [then, now] = [floatsOf(oldData), floatsOf(data)];
  const { words, floats, points, rotation } = layout;
  // Coils belong to no entity, and keep their order.
  pair(keysOf(oldData, oldSpan, layout), keysOf(data, span, layout), layout === instance, (oldRow, row) => {
    const [a, b] = [oldSpan.start + oldRow * words, span.start + row * words];
    for (let i = 0; i < floats; i++) back[b + i] = then[a + i] - now[b + i];
    for (const at of points) for (let i = 0; i < 3; i++) back[b + at + i] += shift[i];
    if (rotation === undefined) return;
    let agreement = 0;
    for (let i = rotation; i < rotation + 4; i++) agreement += then[a + i] * now[b + i];
    if (agreement < 0) for (let i = rotation; i < rotation + 4; i++) back[b + i] = -then[a + i] - now[b + i]; // the short way round
  });
}

/** @type {(data: Uint8Array, span: Span, layout: Layout) => Float64Array} The low 53 bits of each record's entity. */
function keysOf(data, { start, count }, { words, floats }) {
  const [whole, keys] = [new Uint32Array(data.buffer, data.byteOffset, data.length / 4), new Float64Array(count)];
  for (let row = 0, at = start + floats; row < count; row++, at += words) keys[row] = whole[at] + (whole[at + 1] % 2 ** 21) * 2 ** 32;
  return keys;
}

/**
 * Finds each key among the old ones. The parts of one entity come together and in order, and mostly nothing has moved.
 * @param {Float64Array} oldKeys
 * @param {Float64Array} keys
 * @param {boolean} pairZeros
 * @param {(oldRow: number, row: number) => void} found
 */
function pair(oldKeys, keys, pairZeros, found) {
  /** @type {Map<number, number> | undefined} */
  let firstRows;
  let oldRow = -1;
  keys.forEach((key, row) => {
    if (key === 0 && !pairZeros) return;
    if (oldKeys[++oldRow] !== key) {
      if (keys[row - 1] === key) return;
      firstRows ??= oldKeys.reduceRight((rows, oldKey, i) => rows.set(oldKey, i), new Map());
      oldRow = firstRows.get(key) ?? -1;
    }
    if (oldRow >= 0) found(oldRow, row);
  });
}
