// The frame-rate lab: the machine that the game is made to run on, and the clock that copes with it.
import { ClockChart } from "./clockchart.js";
import { find, segments, slider, write } from "./dom.js";
import { duration, number, percent } from "./format.js";
import { clamp, mean } from "./maths.js";

/** @typedef {import("./wire.js").Lab} Lab */
/** @typedef {import("./wire.js").Clock} Clock */

/** @type {[string, Lab][]} */
const presets = [
  ["Gaming PC", { fps: 144, jitter: 0, hitch: 0 }],
  ["Console", { fps: 60, jitter: 0, hitch: 0 }],
  ["Old laptop", { fps: 24, jitter: 0.4, hitch: 0 }],
  ["Awful", { fps: 8, jitter: 0.6, hitch: 0.15 }],
];

const clocks = [
  { kind: "fixed", name: "Fixed", substeps: 0, about: "Equal substeps, with the remainder carried over. The same bits at any frame rate." },
  { kind: "semifixed", name: "SemiFixed", substeps: 16, about: "Each frame is cut into the fewest equal substeps that are short enough." },
  { kind: "variable", name: "Variable", substeps: 0, hz: 15, about: "One step a frame, however long. Behaviour follows the frame rate." },
  { kind: "locked", name: "Locked", substeps: 4, about: "The same steps in every frame. The game's speed follows the frame rate." },
];

/** A slider's travel is a logarithm, and it stops at round values. */
class Stops {
  /** @param {number[]} values */
  constructor(values) {
    this.values = values;
    this.span = Math.log(values[values.length - 1] / values[0]);
  }
  /** @type {(value: number) => number} */
  travelOf = (value) => Math.log(value / this.values[0]) / this.span;
  /** @type {(travel: number) => number} */
  valueAt = (travel) => this.values.reduce((a, b) => (Math.abs(this.travelOf(a) - travel) <= Math.abs(this.travelOf(b) - travel) ? a : b));
}

const rates = new Stops([2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 50, 60, 75, 90, 120, 144, 165, 240, 360]);
const substepRates = new Stops([10, 15, 20, 30, 50, 60, 90, 120, 180, 240, 360, 480, 1000]);

/**
 * @param {import("./wire.js").Send} send
 * @returns {(status: import("./wire.js").Status) => void}
 */
export function bindLab(send) {
  /** @type {Lab} */
  let lab = { fps: 60, jitter: 0, hitch: 0 };
  /** @type {Clock} */
  let clock = { kind: "fixed", hz: 240, substeps: 0, stretch: false };
  let steerable = false;
  /** @param {Partial<Lab>} change */
  const setLab = (change) => send({ op: "lab", lab: (lab = { ...lab, ...change }) });
  /** @param {Partial<Clock>} change */
  const setClock = (change) => send({ op: "clock", clock: (clock = { ...clock, ...change }) });

  const markPreset = segments(find("div", "presets"), presets.map(([name]) => name), (i) => setLab(presets[i][1]));
  const markClock = segments(find("div", "clocks"), clocks.map(({ name }) => name), (i) => {
    const { kind, substeps, hz = 240 } = clocks[i];
    setClock({ kind, substeps, hz, stretch: false });
  });
  /** @type {(id: string, change: (value: number) => void) => (value: number, text: string) => void} */
  function labelled(id, change) {
    const move = slider(find("input", id), change);
    return (value, text) => {
      move(value);
      write(find("output", `${id}-value`), text);
    };
  }
  const show = {
    fps: labelled("fps", (travel) => setLab({ fps: rates.valueAt(travel) })),
    jitter: labelled("jitter", (jitter) => setLab({ jitter })),
    hitch: labelled("hitch", (hitch) => setLab({ hitch })),
    hz: labelled("hz", (travel) => setClock({ hz: substepRates.valueAt(travel) })),
    substeps: labelled("substeps", (substeps) => setClock({ substeps })),
  };
  const stretch = find("input", "stretch");
  stretch.onchange = () => setClock({ stretch: stretch.checked });
  const chart = new ClockChart((fps) => steerable && setLab({ fps: clamp(Math.round(fps), 1, 500) }));

  return ({ gallery, chart: plans, profile, readOnly, speed }) => {
    lab = gallery?.lab ?? lab;
    clock = plans.clock;
    steerable = gallery !== null && !readOnly;
    find("fieldset", "machine").hidden = !gallery;
    markPreset(presets.findIndex(([, { fps, jitter, hitch }]) => fps === lab.fps && jitter === lab.jitter && hitch === lab.hitch));
    show.fps(rates.travelOf(lab.fps), `${lab.fps} fps`);
    show.jitter(lab.jitter, lab.jitter ? `±${percent(lab.jitter)}` : "none");
    show.hitch(lab.hitch, lab.hitch ? duration(lab.hitch) : "none");

    const chosen = clocks.findIndex(({ kind }) => kind === clock.kind);
    markClock(chosen);
    write(find("p", "clock-about"), clocks[chosen]?.about ?? "The game has a clock of its own.");
    find("label", "hz-row").hidden = chosen < 0;
    find("label", "substeps-row").hidden = !clocks[chosen]?.substeps;
    find("label", "stretch-row").hidden = clock.kind !== "semifixed";
    if (chosen >= 0) show.hz(substepRates.travelOf(clock.hz), `${clock.kind === "variable" || clock.kind === "semifixed" ? "≥" : ""}${number(clock.hz)} Hz`);
    show.substeps(clock.substeps, `${clock.kind === "semifixed" ? "≤" : ""}${clock.substeps}`);
    stretch.checked = clock.stretch;
    chart.update(plans, gallery ? lab.fps : speed / (mean(profile.frame.slice(-30)) || 1 / 60));
  };
}
