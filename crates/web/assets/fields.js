// A command's option as a field of a form.

import { call } from "./api.js";
import { control, fill, h, select } from "./dom.js";
import { t } from "./format.js";
import { state } from "./state.js";

/** Texts that may be longer than this get several lines. */
const ONE_LINE_CHARS = 1000;
const MEGABYTE = 1024 * 1024;

/**
 * @typedef {object} Sheet A form that is being filled in.
 * @property {string} path
 * @property {Record<string, string>} place Where it runs, if not where the page is.
 * @property {Values} values
 * @property {() => void} onChange
 */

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

/** @param {CommandOption} option @param {Sheet} sheet @param {boolean} isSettled */
export function field(option, sheet, isSettled) {
  const id = `field-${option.name}`;
  const attributes = {
    id,
    "aria-describedby": `${id}-help`,
    "aria-required": option.required,
    disabled: isSettled,
  };
  return h(
    isLong(option) ? "div.field.wide" : "div.field",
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
  const value = sheet.values[name] ?? "";
  /** @param {Values[string]} typed */
  const set = (typed) => {
    sheet.values[name] = typed;
    sheet.onChange();
  };
  if (kind.type === "flag" || kind.choices) {
    const choices = kind.choices?.map((choice) => [choice, choice]) ?? [
      ["true", t("yes")],
      ["false", t("no")],
    ];
    return select(attributes, [["", "–"], ...choices], String(value), set);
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
    element.addEventListener("change", () => set(element.files?.[0] ?? ""));
    return element;
  }
  element.value = String(value);
  element.addEventListener("input", () => set(element.value));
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

/** @param {CommandOption} option @param {Sheet} sheet @returns {Promise<{value: string, label?: string}[]>} */
async function suggestions({ name, kind }, { path, place, values }) {
  if (kind.type === "channel")
    return state.room.channels.map((channel) => ({ value: channel.name }));
  if (kind.type === "user") return state.room.people.map((value) => ({ value }));
  return call("suggest", place, { path, focused: name, values: textsOf(values) }).catch(() => []);
}
