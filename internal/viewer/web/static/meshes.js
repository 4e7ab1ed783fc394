// The meshes of the simple solids, and those that the viewer has sent.
//
// A vertex is a corner, a stretch and a normal. The stretch moves it along Y by that
// many half-heights, so that one mesh serves capsules and springs of every length.

/** @typedef {{array: WebGLVertexArrayObject, buffers: WebGLBuffer[], count: number, indexed: boolean}} Model */
/** @typedef {{vertices: number[], indices: number[]}} Geometry */

export const [sphere, box, capsule, coil] = [0, 1, 2, 3];

/**
 * Returns a sheet of rows × columns quads.
 * @param {number} rows
 * @param {number} columns
 * @param {(row: number, turn: number) => number[]} vertex turn is from 0 to 2π
 * @returns {Geometry}
 */
function sheet(rows, columns, vertex) {
  /** @type {Geometry} */
  const { vertices, indices } = { vertices: [], indices: [] };
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column < columns; column++) {
      vertices.push(...vertex(row, (2 * Math.PI * column) / columns));
      const [a, b] = [row * columns + column, row * columns + ((column + 1) % columns)];
      if (row < rows) indices.push(a, b, a + columns, b, b + columns, a + columns);
    }
  }
  return { vertices, indices };
}

/** @type {(sides: number, profile: number[][]) => Geometry} Each point is radius, height, stretch, and the normal's two parts. */
const lathe = (sides, profile) =>
  sheet(profile.length - 1, sides, (row, turn) => {
    const [r, y, stretch, out, up] = profile[row];
    return [r * Math.cos(turn), y, r * Math.sin(turn), stretch, out * Math.cos(turn), up, out * Math.sin(turn)];
  });

/** @type {(from: number, to: number, steps: number, stretch: number) => number[][]} From one latitude to another, in quarter turns. */
const arc = (from, to, steps, stretch) =>
  Array.from({ length: steps + 1 }, (_, i) => {
    const angle = ((from + ((to - from) * i) / steps) * Math.PI) / 2;
    return [Math.cos(angle), Math.sin(angle), stretch, Math.cos(angle), Math.sin(angle)];
  });

/** @returns {Geometry} */
function cube() {
  /** @type {Geometry} */
  const { vertices, indices } = { vertices: [], indices: [] };
  for (let face = 0; face < 6; face++) {
    const side = face < 3 ? 1 : -1;
    const turned = (/** @type {number[]} */ v) => [0, 1, 2].map((axis) => v[(axis + face) % 3]);
    for (const [u, v] of [[-1, -1], [1, -1], [1, 1], [-1, 1]]) vertices.push(...turned([side, u * side, v]), 0, ...turned([side, 0, 0]));
    indices.push(...[0, 1, 2, 0, 2, 3].map((i) => 4 * face + i));
  }
  return { vertices, indices };
}

/** @type {(sides: number) => Geometry} */
function helix(sides) {
  const [turns, wire] = [14, 0.16];
  const rows = turns * sides;
  return sheet(rows, 6, (row, turn) => {
    const angle = (2 * Math.PI * row) / sides;
    const radius = Math.min(1, (2 * Math.min(row, rows - row)) / sides) + wire * Math.cos(turn);
    const normal = [Math.cos(turn) * Math.cos(angle), Math.sin(turn), Math.cos(turn) * Math.sin(angle)];
    return [radius * Math.cos(angle), wire * Math.sin(turn), radius * Math.sin(angle), (2 * row) / rows - 1, ...normal];
  });
}

/** @type {((sides: number) => Geometry)[]} By mesh number. */
const solids = [
  (sides) => lathe(sides, arc(1, -1, sides / 2, 0)),
  cube,
  (sides) => lathe(sides, [...arc(1, 0, Math.ceil(sides / 4), 1), ...arc(0, -1, Math.ceil(sides / 4), -1)]),
  (sides) => helix(Math.min(sides, 16)),
];

const details = [32, 16, 10, 6];

export class Meshes {
  /** @type {Map<number, Model[]>} By mesh number, each from fine to coarse. */
  #models = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} budget The triangles that one batch should stay within.
   */
  constructor(gl, budget) {
    this.gl = gl;
    this.budget = budget;
    solids.forEach((solid, id) => this.#addDetails(id, solid));
  }

  /** @param {import("./wire.js").Frame} frame */
  update(frame) {
    for (const { id, outline, vertices } of frame.meshes ?? []) {
      if (outline) this.#addDetails(id, (sides) => lathe(sides, outline.map(([r, y, out, up]) => [r, y, 0, out, up])));
      else this.#models.set(id, [this.#upload(vertices, null)]);
    }
    for (const id of frame.forget ?? []) this.#forget(id);
  }

  /** Forgets the meshes that the viewer has sent. */
  clear() {
    for (const id of this.#models.keys()) if (id >= solids.length) this.#forget(id);
  }

  /** @type {(batch: import("./wire.js").Batch) => Model | undefined} The more there are of a solid, the coarser it is. */
  modelOf({ mesh, count }) {
    const models = this.#models.get(mesh) ?? [];
    return models.find((model) => (model.count / 3) * count <= this.budget) ?? models.at(-1);
  }

  /** @type {(id: number, solid: (sides: number) => Geometry) => void} */
  #addDetails(id, solid) {
    this.#models.set(id, details.map(solid).map((g) => this.#upload(new Float32Array(g.vertices), g.indices)));
  }

  /** @param {number} id */
  #forget(id) {
    for (const model of this.#models.get(id) ?? []) {
      this.gl.deleteVertexArray(model.array);
      for (const buffer of model.buffers) this.gl.deleteBuffer(buffer);
    }
    this.#models.delete(id);
  }

  /**
   * @param {Float32Array} vertices
   * @param {number[] | null} indices With none, the vertices are only the corners of triangles.
   * @returns {Model}
   */
  #upload(vertices, indices) {
    const { gl } = this;
    const [array, buffers] = [gl.createVertexArray(), [gl.createBuffer(), gl.createBuffer()]];
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, indices ? 4 : 3, gl.FLOAT, false, indices ? 28 : 12, 0);
    if (indices) {
      gl.enableVertexAttribArray(1);
      gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 28, 16);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1]);
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
    }
    for (let location = 2; location <= 5; location++) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, 1);
    }
    return { array, buffers, count: indices?.length ?? vertices.length / 3, indexed: indices !== null };
  }
}
