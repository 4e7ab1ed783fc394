// What the clock does at each frame rate: how many substeps, how long, and where the game slows down.
import { colours, logarithmic, Sheet } from "./chart.js";
import { find, write } from "./dom.js";
import { counted, duration, number, percent } from "./format.js";
import { clamp } from "./maths.js";

const left = 40;

export class ClockChart {
  #canvas = find("canvas", "clock-chart");
  /** @type {import("./wire.js").Chart | null} */
  #plans = null;
  #fps = 60;
  /** @type {number | null} The frame rate under the pointer. */
  #pointed = null;

  /** @param {(fps: number) => void} choose Called when a frame rate is clicked or dragged over. */
  constructor(choose) {
    const canvas = this.#canvas;
    canvas.onpointerdown = canvas.onpointermove = (event) => {
      const fastest = this.#plans?.fps.at(-1) ?? 1;
      this.#pointed = fastest ** clamp((event.offsetX - left) / (canvas.clientWidth - left), 0, 1);
      if (event.buttons === 1) choose(this.#pointed);
      this.#draw();
    };
    canvas.onpointerleave = () => {
      this.#pointed = null;
      this.#draw();
    };
  }

  /** @type {(plans: import("./wire.js").Chart, fps: number) => void} */
  update(plans, fps) {
    this.#plans = plans;
    this.#fps = fps;
    this.#draw();
  }

  #draw() {
    const plans = this.#plans;
    if (!plans || this.#canvas.clientWidth === 0) return;
    const sheet = new Sheet(this.#canvas);
    const [top, bottom, fastest] = [30, sheet.height - 16, plans.fps[plans.fps.length - 1]];
    const middle = (top + bottom) / 2;
    const x = logarithmic(1, fastest, left, sheet.width);

    const slowed = plans.fps.filter((_, i) => plans.speed[i] < 0.999);
    if (slowed.length > 0) {
      const width = x(Math.max(...slowed)) - left;
      sheet.box(left, top, width, bottom - top, "#ff7a5c24");
      sheet.text(width > 70 ? "slowed down" : "slowed", left + 4, bottom - 9, "left", colours.naive);
    }
    for (const fps of [1, 3, 10, 30, 60, 144]) sheet.text(String(fps), x(fps), bottom + 10, "center");
    sheet.text("fps", sheet.width, bottom + 10, "right");

    const fps = this.#pointed ?? this.#fps;
    const at = clamp(Math.round(((plans.fps.length - 1) * Math.log(fps)) / Math.log(fastest)), 0, plans.fps.length - 1);
    /** @type {(title: string, values: number[], marks: number[], from: number, to: number, colour: string, label: (v: number) => string) => void} */
    const curve = (title, values, marks, from, to, colour, label) => {
      const y = logarithmic(marks[0] / 2.5, 2.5 * marks[marks.length - 1], from, to);
      const points = values.map((value, i) => [x(plans.fps[i]), clamp(y(value), to, from)]);
      sheet.rules(marks, y, left, label);
      sheet.line(points, colour, 2);
      sheet.dot(points[at][0], points[at][1], 3.5, colour);
      sheet.text(title, x(Math.sqrt(fastest)) + 8, to + 2, "center", colour);
    };
    curve("substeps a frame", plans.count, [1, 10, 100], middle - 6, top + 6, colours.ours, String);
    curve("substep length", plans.dt, [0.001, 0.01, 0.1], bottom, middle + 6, colours.amber, (dt) => duration(dt).replace(" ", ""));

    for (const [name, rate, row, colour] of /** @type {const} */ ([["limit", plans.limit, 20, colours.naive], ["target", plans.target, 7, colours.text]])) {
      if (rate < 1 || rate > fastest) continue;
      sheet.line([[x(rate), row + 7], [x(rate), bottom]], colour, 1, [3, 3]);
      sheet.text(`${name} ${number(rate, 3)} fps`, clamp(x(rate), 42, sheet.width - 42), row, "center", colour);
    }
    sheet.box(x(clamp(fps, 1, fastest)) - 0.5, top, 1, bottom - top, "#ffffff50");

    const pace = Math.abs(plans.speed[at] - 1) < 0.02 ? "in real time" : `at ${percent(plans.speed[at])} of real time`;
    const count = counted(Number(plans.count[at].toPrecision(2)), "substep");
    write(find("p", "clock-reading"), `At ${Math.round(fps)} fps a frame has about ${count} of ${duration(plans.dt[at])}, and the game runs ${pace}.`);
  }
}
