// Pause, step, slow motion and the timeline.
import { find, press, slider, write } from "./dom.js";
import { counted, duration, percent } from "./format.js";
import { mean } from "./maths.js";

/**
 * @param {import("./wire.js").Send} send
 * @returns {(status: import("./wire.js").Status) => void}
 */
export function bindTransport(send) {
  const [pause, loop, speed, timeline] = [find("button", "pause"), find("button", "loop"), find("select", "speed"), find("input", "timeline")];
  let [paused, looping] = [false, false];
  pause.onclick = () => send({ op: "pause", on: !paused });
  loop.onclick = () => send({ op: "loop", on: !looping });
  for (const op of /** @type {const} */ (["frame", "substep", "reset"])) find("button", op).onclick = () => send({ op });
  speed.onchange = () => {
    send({ op: "speed", value: Number(speed.value) });
    speed.blur();
  };
  const moveTimeline = slider(timeline, (value) => send({ op: "scrub", value }));

  return (status) => {
    const { gallery, profile } = status;
    [paused, looping] = [status.paused, gallery?.loop ?? false];
    write(pause, paused ? "Play" : "Pause");
    press(loop, looping);
    loop.hidden = !gallery;
    if (document.activeElement !== speed) speed.value = String(status.speed);
    Object.assign(timeline, { min: status.earliest, max: status.latest });
    moveTimeline(status.time);
    const time = find("output", "time");
    write(time, `${status.time.toFixed(paused ? 3 : 1)} s`);
    Object.assign(time.dataset, { time: status.time, step: status.step });

    const frames = Math.max(profile.frame.length, 1);
    const cost = profile.rows.reduce((total, row) => total + mean(row.nanos.slice(-Math.min(frames, 20))), 0) / 1e9;
    const parts = [counted(status.entities, "entity", "entities"), counted(profile.substeps.at(-1) ?? 0, "substep"), `${duration(cost)} a frame`];
    if (gallery && !paused && gallery.pace < 0.8) parts.push(`running at ${percent(gallery.pace)} of real time`);
    write(find("div", "hud"), parts.join(" · "));
  };
}
