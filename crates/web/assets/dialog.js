// The one dialog, and what waits its turn for it.

import { button, byId, control, fill, h, marked } from "./dom.js";
import { t } from "./format.js";

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
export const progress = h("p.progress", { role: "status" });
const queueNote = h("p.others.waiting", { role: "status", hidden: true });

/** @type {{label: string, open: () => unknown}[]} */
const waiting = [];

/** @param {string} text */
export const showProgress = (text) => fill(progress, marked(text));

/** @param {string} title @param {Child[]} body */
export function show(title, ...body) {
  const close = button(".quiet", "✕", () => dialog.close(), { "aria-label": t("close") });
  fill(dialog, h("header", {}, h("h2", { id: "dialog-title" }, title), close), queueNote, body);
  if (!dialog.open) dialog.showModal();
  focusFirst();
}

export function focusFirst() {
  for (const wanted of [
    ".asked textarea",
    "textarea",
    ".fields :is(input, select)",
    "input",
    ".primary",
  ]) {
    const first = dialog.querySelector(wanted);
    if (first instanceof HTMLElement) return first.focus();
  }
}

/** Something that cannot be done, and why. @param {string} text */
export const trouble = (text) =>
  h("div.answer.failed", { role: "alert" }, h("div.prose", {}, marked(text)));

export const closer = () =>
  h(
    "footer",
    {},
    button(".primary", t("close"), () => dialog.close(), { id: "done" }),
  );

/**
 * Opens something without taking the place of what is on show.
 * @param {string} label
 * @param {() => unknown} open Calls `show` before it waits for anything.
 */
export function whenFree(label, open) {
  waiting.push({ label, open });
  advance();
}

function advance() {
  if (!dialog.open) waiting.shift()?.open();
  queueNote.hidden = !waiting.length;
  fill(queueNote, t("waiting", { names: waiting.map(({ label }) => label).join(", ") }));
}

dialog.addEventListener("close", () => {
  // Chromium gives the focus back without the caret, and typing would then go nowhere.
  const focused = document.activeElement;
  if (focused instanceof HTMLTextAreaElement) {
    focused.blur();
    focused.focus();
  }
  advance();
});

/** @param {string} title @param {(name: string) => void} accept */
export function askName(title, accept) {
  const name = control("input", {
    id: "new-name",
    "aria-label": title,
    required: true,
    maxlength: 32,
    autocomplete: "off",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    dialog.close();
    accept(name.value);
  };
  show(title, h("form", { onsubmit }, name, h("footer", {}, h("button.primary", {}, t("add")))));
}
