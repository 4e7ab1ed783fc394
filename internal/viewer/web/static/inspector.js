// The selected entity's components, live and editable.
import { button, find, make, press, write } from "./dom.js";
import { nobody } from "./wire.js";

/** @typedef {import("./wire.js").Field} Field */
/** @typedef {import("./wire.js").Component} Component */
/** @typedef {{element: HTMLElement, show: (field: Field) => void}} Editor */

const mostActors = 16;

/**
 * @param {import("./stage.js").Stage} stage
 * @param {import("./wire.js").Send} send
 * @returns {(status: import("./wire.js").Status) => void}
 */
export function bindInspector(stage, send) {
  const follow = find("button", "follow");
  follow.onclick = () => stage.toggleFollow();
  stage.listeners.push(() => press(follow, stage.camera.follow === stage.selected));
  /** @type {Set<string>} The components that have been folded away. */
  const folded = new Set();
  /** @type {Editor[]} One for each field, in order. */
  let editors = [];
  let [layout, cast] = ["", ""];

  /** @type {(entity: string, component: Component, readOnly: boolean) => HTMLElement} */
  function section(entity, { key, name, own, fields }, readOnly) {
    const summary = make("summary", "", name, ...(own ? [make("span", "badge", "game's own")] : []));
    const details = Object.assign(make("details", "", summary), { open: !folded.has(key) });
    details.ontoggle = () => (details.open ? folded.delete(key) : folded.add(key));
    let row = make("div");
    for (const field of fields ?? []) {
      // The parts of a vector share a row.
      const [, label = field.path, axis = ""] = /^(.*?)\.?\b([XYZW])$/.exec(field.path) ?? [];
      if (!/[YZW]/.test(axis) || row.dataset.vector !== label) {
        row = details.appendChild(make("div", "field", ...(label ? [Object.assign(make("span", "", label), { title: label })] : [])));
        if (axis) row.dataset.vector = label;
      }
      const editor = field.kind === "entity" ? link(stage) : input(field, field.editable && !readOnly, (text) =>
        send({ op: "edit", pane: stage.selectedPane, entity, name: key, path: field.path, text }));
      editor.element.ariaLabel = editor.element.title = field.path ? `${name}.${field.path}` : name;
      row.append(editor.element);
      editors.push(editor);
    }
    return details;
  }

  return ({ selected, actors, readOnly }) => {
    const named = (actors ?? []).slice(0, mostActors);
    if (JSON.stringify(named) !== cast) {
      cast = JSON.stringify(named);
      find("div", "actors").replaceChildren(...named.map(({ name, entity }) => button("chip", name, () => stage.select(entity, 0))));
    }
    find("div", "entity").hidden = !selected;
    find("p", "inspector-hint").hidden = selected !== null;
    if (selected) {
      const name = actors?.find((actor) => actor.entity === selected.entity)?.name ?? "Entity";
      write(find("h2", "entity-name"), `${name} ${selected.name}${selected.alive ? "" : " has been despawned"}`);
    }

    // Elements are kept while only values change, so that typing is not disturbed.
    const components = selected?.components ?? [];
    const shape = JSON.stringify([selected?.entity, components.map((c) => [c.key, c.fields?.map((f) => [f.path, f.kind, f.editable])])]);
    if (shape !== layout) {
      [layout, editors] = [shape, []];
      find("div", "components").replaceChildren(...components.map((c) => section(selected?.entity ?? nobody, c, readOnly)));
    }
    components.flatMap((c) => c.fields ?? []).forEach((field, i) => editors[i].show(field));
  };
}

/** @type {(stage: import("./stage.js").Stage) => Editor} */
function link(stage) {
  let entity = nobody;
  const element = button("chip", "", () => stage.select(entity));
  return {
    element,
    show(field) {
      entity = field.entity;
      element.disabled = entity === nobody;
      write(element, entity === nobody ? "none" : field.text);
    },
  };
}

/** @type {(field: Field, editable: boolean, commit: (text: string) => void) => Editor} */
function input({ kind }, editable, commit) {
  const element = make("input");
  if (kind === "bool") {
    Object.assign(element, { type: "checkbox", disabled: !editable }).onchange = () => commit(String(element.checked));
    return { element, show: (field) => (element.checked = field.text === "true") };
  }
  let exact = "";
  Object.assign(element, { type: "text", readOnly: !editable, spellcheck: false, maxLength: 500 });
  element.onfocus = () => {
    element.value = exact;
    element.select();
  };
  element.onchange = () => commit(element.value);
  element.onkeydown = ({ key }) => {
    if (key === "Escape") element.value = exact;
    if (key === "Escape" || key === "Enter") element.blur();
  };
  return {
    element,
    show({ text }) {
      if (document.activeElement === element) return;
      exact = text;
      element.value = kind === "number" && /[.e]/.test(text) ? brief(Number(text)) : text;
    },
  };
}

/** @type {(x: number) => string} Short enough for a quarter of a row. */
function brief(x) {
  const size = Math.abs(x);
  if (size < 1e-3 || size >= 1e10) return x.toExponential(1);
  return size >= 1e5 ? x.toFixed(0) : String(Number(x.toPrecision(size < 1 ? 3 : 5)));
}
