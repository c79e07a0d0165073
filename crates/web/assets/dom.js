// Building elements. Strings only ever become text nodes, so nothing that anyone wrote is markup.

import { markdown } from "./markdown.js";

/**
 * @param {string} shape A tag and its classes, such as `button.quiet`.
 * @param {Record<string, unknown>} attributes `onclick` and the like take listeners, and `style` an object.
 * @param {Child[]} children
 */
export function h(shape, attributes = {}, ...children) {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value))
        element.style.setProperty(property, String(setting));
    } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodes(children) {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

/**
 * Replaces the children. The keyboard stays on the element that has the same id.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  parent.replaceChildren(...nodes(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * `fill`, unless `data` is what it was the last time. Drawing again would close a menu and lose a click.
 * @param {HTMLElement} parent
 * @param {unknown} data All that the children depend on.
 * @param {() => Child} children
 */
export function fillOnChange(parent, data, children) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(parent) === key) return;
  drawnFrom.set(parent, key);
  fill(parent, children());
}

/**
 * Changes marked text in place, so that a selection or an opened spoiler outlasts its growing.
 * @param {Element} parent
 * @param {(Node | string)[]} children
 */
export function patch(parent, children) {
  const shown = [...parent.childNodes];
  children.forEach((child, index) => {
    const [old, node] = [shown[index], typeof child === "string" ? new Text(child) : child];
    if (!old) parent.append(node);
    else if (old instanceof Text && node instanceof Text) {
      let same = 0;
      while (same < old.length && old.data[same] === node.data[same]) same++;
      old.replaceData(same, old.length - same, node.data.slice(same));
    } else if (old instanceof Element && node instanceof Element && lookOf(old) === lookOf(node)) {
      patch(old, [...node.childNodes]);
    } else old.replaceWith(node);
  });
  shown.slice(children.length).forEach((old) => old.remove());
}

const lookOf = (/** @type {Element} */ element) =>
  [element.tagName, ...["class", "title", "start"].map((it) => element.getAttribute(it))].join();

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {"input" | "textarea" | "select"} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export const control = (tag, attributes, ...children) =>
  /** @type {HTMLInputElement} */ (h(tag, attributes, children));

/** @param {string} classes @param {Child} label @param {() => unknown} onclick @param {Record<string, unknown>} attributes */
export const button = (classes, label, onclick, attributes = {}) =>
  h(`button${classes}`, { type: "button", onclick, ...attributes }, label);

/**
 * @param {Record<string, unknown>} attributes
 * @param {string[][]} choices Each as its value and its label.
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function select(attributes, choices, chosen, choose) {
  const options = choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  const element = control("select", attributes, options);
  element.addEventListener("change", () => choose(element.value));
  return element;
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} name
 * @param {[value: string, label: Child][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function switcher(name, choices, chosen, choose) {
  const buttons = choices.map(([value, label]) =>
    button("", label, () => choose(value), {
      id: `${name}-${value}`,
      "aria-pressed": value === chosen,
    }),
  );
  return h("div.switcher", { role: "group" }, buttons);
}

/** Text as Discord would show it. @param {string} text */
export const marked = (text) => markdown(text, h);

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Safari ends the composition before it sends the Enter that confirmed it, and marks that key with 229.
 * @param {KeyboardEvent} event
 */
export const isEnter = (event) =>
  event.key === "Enter" && !event.isComposing && event.keyCode !== 229;
