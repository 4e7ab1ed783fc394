// The keyboard: shortcuts, and the controls of a playable scene.
import { find, make } from "./dom.js";

/** By position, so that they are under the same fingers on any layout. */
const controls = {
  right: ["KeyD", "ArrowRight"], left: ["KeyA", "ArrowLeft"], forward: ["KeyW", "ArrowUp"], back: ["KeyS", "ArrowDown"],
  primary: ["Space"], secondary: ["ShiftLeft", "ShiftRight"],
};

/** The keys for each part of a scene's input. */
const legends = new Map([["X and Y", "W A S D"], ["X", "A D"], ["Y", "W S"], ["Primary", "Space"], ["Secondary", "Shift"]]);

/**
 * @param {import("./wire.js").Send} send
 * @param {Record<string, () => void>} shortcuts By character.
 * @returns {(description: string) => void} Says what the controls do; nothing, if the scene is not playable.
 */
export function bindKeys(send, shortcuts) {
  /** @type {Set<string>} */
  const down = new Set();
  let described = "";

  function tell() {
    const held = (/** @type {string[]} */ codes) => Number(codes.some((code) => down.has(code)));
    const { right, left, forward, back, primary, secondary } = controls;
    send({ op: "input", input: { x: held(right) - held(left), y: held(forward) - held(back), buttons: held(primary) | (held(secondary) << 1) } });
  }

  addEventListener("keydown", (event) => {
    const { target, code } = event;
    const typing = target instanceof HTMLInputElement && (target.type === "text" || code.startsWith("Arrow"));
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (described && Object.values(controls).flat().includes(code)) {
      event.preventDefault();
      if (!event.repeat) {
        down.add(code);
        tell();
      }
    } else if (code !== "Space" || target === document.body || target instanceof HTMLCanvasElement) {
      shortcuts[event.key.toLowerCase()]?.();
    }
  });
  addEventListener("keyup", (event) => {
    if (!down.delete(event.code)) return;
    event.preventDefault();
    tell();
  });
  addEventListener("blur", () => {
    if (down.size === 0) return;
    down.clear();
    tell();
  });

  return (description) => {
    if (description === described) return;
    described = description;
    const hint = find("p", "keys");
    hint.hidden = description === "";
    hint.replaceChildren(...description.split(/\b(X and Y|X|Y|Primary|Secondary)\b/).flatMap((part) =>
      legends.get(part)?.split(" ").flatMap((key) => [make("kbd", "", key), " "]) ?? part));
  };
}
