// What the charts share: a sharp canvas, scales, and axes.

export const colours = { ours: "#3ddbb4", naive: "#ff7a5c", amber: "#ffb454", text: "#e4e9f4", dim: "#93a0ba", rule: "#282f41" };

/** @typedef {(value: number) => number} Scale */

/** @type {(low: number, high: number, from: number, to: number) => Scale} */
export const linear = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);

/** @type {(low: number, high: number, from: number, to: number) => Scale} */
export const logarithmic = (low, high, from, to) => (value) => from + (Math.log(value / low) / Math.log(high / low)) * (to - from);

/** @type {(low: number, high: number, count: number) => number[]} At most about that many round values in a range. */
export function ticks(low, high, count) {
  const rough = (high - low) / count || 1;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((k) => k * decade >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

/** A cleared canvas, in CSS pixels. */
export class Sheet {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this canvas cannot draw in 2D");
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: `10.5px ${getComputedStyle(canvas).fontFamily}`, textBaseline: "middle", lineJoin: "round" });
    this.pen = pen;
  }

  /** @type {(text: string, x: number, y: number, align: CanvasTextAlign, colour?: string) => void} */
  text(text, x, y, align, colour = colours.dim) {
    Object.assign(this.pen, { textAlign: align, fillStyle: colour }).fillText(text, x, y);
  }

  /** @type {(points: number[][], colour: string, width?: number, dashes?: number[]) => void} */
  line(points, colour, width = 1, dashes = []) {
    const pen = Object.assign(this.pen, { strokeStyle: colour, lineWidth: width });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.stroke();
  }

  /** @type {(x: number, y: number, width: number, height: number, colour: string) => void} */
  box(x, y, width, height, colour) {
    Object.assign(this.pen, { fillStyle: colour }).fillRect(x, y, width, height);
  }

  /** @type {(x: number, y: number, radius: number, colour: string) => void} */
  dot(x, y, radius, colour) {
    const pen = Object.assign(this.pen, { fillStyle: colour });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  /** @type {(values: number[], y: Scale, left: number, label: (value: number) => string) => void} Labelled lines across. */
  rules(values, y, left, label) {
    for (const value of values) {
      const at = Math.round(y(value));
      this.box(left, at, this.width - left, 1, colours.rule);
      this.text(label(value), left - 5, at, "right");
    }
  }
}
