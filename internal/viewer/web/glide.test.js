import assert from "node:assert/strict";
import { test } from "node:test";
import { Glide } from "./static/glide.js";
import { instanceSize, lineSize } from "./static/wire.js";

const halfway = 60; // milliseconds: a glide of 0.1 s is given 0.12

/**
 * Returns a picture of spheres and lines, each an entity and its X.
 * @param {{solids?: number[][], lines?: number[][], target?: number, glide?: number, w?: number}} parts w is that of every rotation.
 */
function picture({ solids = [], lines = [], target = 0, glide = 0.1, w = 1 }) {
  const data = new Uint8Array(solids.length * instanceSize + lines.length * lineSize);
  const [floats, words] = [new Float32Array(data.buffer), new Uint32Array(data.buffer)];
  solids.forEach(([entity, x], i) => ([floats[13 * i], floats[13 * i + 6], words[13 * i + 10]] = [x, w, entity]));
  lines.forEach(([entity, x], i) => ([floats[13 * solids.length + 9 * i], words[13 * solids.length + 9 * i + 6]] = [x, entity]));
  const pane = { bubble: "1", origin: [target, 0, 0], ground: [target, 0, 0], batches: [{ mesh: 0, count: solids.length }], lines: lines.length, data };
  return { show: 1, glide, follow: "0", target: [target, 0, 0], panes: [pane] };
}

const floatsAt = (/** @type {Glide} */ glide, /** @type {number} */ now) => new Float32Array(glide.at(now).panes[0].data.buffer);

test("each part moves from its own last place, though the rows have been shuffled", () => {
  const from = picture({ solids: [[5, 0], [6, 10], [6, 20], [7, 30]] });
  const to = picture({ solids: [[6, 12], [6, 24], [9, 50], [5, 2]] });
  const glide = new Glide(from, to, 0);
  const floats = floatsAt(glide, halfway);
  assert.deepEqual([0, 1, 2, 3].map((row) => floats[13 * row]), [11, 22, 50, 1]);
  assert.equal(glide.at(2 * halfway), to);
});

test("panning moves nothing", () => {
  const glide = new Glide(picture({ solids: [[5, 3]] }), picture({ solids: [[5, -1]], target: 4 }), 0);
  assert.equal(floatsAt(glide, halfway)[0], -1);
  assert.deepEqual(glide.at(halfway).panes[0].ground, [4, 0, 0]);
});

test("a rotation goes the short way", () => {
  const glide = new Glide(picture({ solids: [[5, 0]] }), picture({ solids: [[5, 0]], w: -1 }), 0);
  assert.equal(floatsAt(glide, halfway)[6], -1);
});

test("only the lines of an entity glide", () => {
  const floats = floatsAt(new Glide(picture({ lines: [[5, 0], [0, 0]] }), picture({ lines: [[5, 8], [0, 8]] }), 0), halfway);
  assert.deepEqual([floats[0], floats[9]], [4, 8]);
});

test("a picture that asks for no glide is shown at once", () => {
  const to = picture({ solids: [[5, 8]], glide: 0 });
  assert.equal(new Glide(picture({ solids: [[5, 0]] }), to, 0).at(0), to);
});
