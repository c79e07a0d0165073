// A command's option as a field of a form.

import { call } from "./api.js";
import { button, control, fill, h, select } from "./dom.js";
import { t } from "./format.js";
import { state } from "./state.js";

/** Texts that may be longer than this get several lines. */
const ONE_LINE_CHARS = 1000;
const MEGABYTE = 1024 * 1024;

/** @param {CommandOption} option */
export const isLong = ({ kind }) => kind.type === "text" && (kind.max ?? 0) > ONE_LINE_CHARS;

/** @param {Values} values @returns {Record<string, string>} */
export const textsOf = (values) =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      typeof value === "string" ? [[name, value]] : [],
    ),
  );

/** Why the value cannot be sent, if that is plain without sending it. @param {CommandOption} option @param {Values[string]} value */
export function objection({ kind, name, required }, value) {
  if (required && !value) return t("field-missing", { name });
  const limit = kind.max ?? Infinity;
  if (value instanceof File && value.size > limit) {
    return t("file-too-large", {
      name: value.name,
      size: Math.ceil(value.size / MEGABYTE),
      limit: limit / MEGABYTE,
    });
  }
  return null;
}

/** @param {CommandOption} option @param {Sheet} sheet */
export function field(option, sheet) {
  const id = `field-${option.name}`;
  const attributes = {
    id,
    "aria-describedby": `${id}-help`,
    "aria-required": option.required || option.is_asked,
  };
  return h(
    `div.field${isLong(option) ? ".wide" : ""}${option.is_asked ? ".asked" : ""}`,
    {},
    h(
      "label",
      { for: id },
      option.name,
      option.required && h("span.needed", { "aria-hidden": true }, " *"),
    ),
    input(option, sheet, attributes),
    h("small", { id: `${id}-help` }, option.help),
  );
}

/** @param {CommandOption} option @param {Sheet} sheet @param {Record<string, unknown>} attributes @returns {Child} */
function input(option, sheet, attributes) {
  const { name, kind } = option;
  const value = sheet.values()[name] ?? "";
  const set = (/** @type {Values[string]} */ typed) => sheet.set(name, typed);
  const settle = () => option.is_target && sheet.settle();
  const choices = choicesOf(kind);
  if (choices) {
    const typed = String(value).toLowerCase().replace(/^#/, "");
    const chosen = choices.find((it) =>
      it.some((word) => word.toLowerCase().replace(/^#/, "") === typed),
    );
    // A value that was typed in the chat is shown as it will be sent, even if it is no choice.
    const other = value && !chosen ? [[String(value), String(value)]] : [];
    return select(
      attributes,
      [["", "–"], ...choices, ...other],
      chosen?.[0] ?? String(value),
      (picked) => {
        set(picked);
        settle();
      },
    );
  }
  const element = control(isLong(option) ? "textarea" : "input", {
    ...attributes,
    autocomplete: "off",
  });
  if (kind.type === "file") {
    element.type = "file";
    const chosen = new DataTransfer();
    if (value instanceof File) chosen.items.add(value);
    element.files = chosen.files;
    const clear = () => {
      element.value = "";
      update();
    };
    const clearer = button(".link", t("clear-file"), clear, { hidden: !value });
    const update = () => {
      set(element.files?.[0] ?? "");
      clearer.hidden = !element.value;
    };
    element.addEventListener("change", update);
    return [element, clearer];
  }
  element.value = String(value);
  element.addEventListener("input", () => set(element.value));
  element.addEventListener("change", settle);
  if (kind.type === "number") {
    element.inputMode = "decimal";
    element.placeholder = `${kind.min} – ${kind.max}`;
  }
  if (kind.type === "number" || kind.type === "text") return element;

  const list = h("datalist", { id: `${element.id}-list` });
  const suggest = async () =>
    fill(
      list,
      (await suggestions(option, sheet)).map(({ value, label }) => h("option", { value }, label)),
    );
  element.setAttribute("list", list.id);
  element.addEventListener("focus", suggest);
  element.addEventListener("input", suggest);
  return [element, list];
}

/** Each as its value and its label. @param {CommandOption["kind"]} kind */
function choicesOf({ type, choices }) {
  if (type === "channel") return state.room.channels.map(({ id, name }) => [id, `#${name}`]);
  if (type === "flag")
    return [
      ["true", t("yes")],
      ["false", t("no")],
    ];
  return choices?.map((choice) => [choice, choice]);
}

/** @param {CommandOption} option @param {Sheet} sheet @returns {Promise<{value: string, label?: string}[]>} */
async function suggestions({ name, kind }, { path, place, values }) {
  if (kind.type === "user") return state.room.people.map((value) => ({ value }));
  return call("suggest", place, { path, focused: name, values: textsOf(values()) }).catch(() => []);
}
