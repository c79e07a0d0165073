// Texts and figures in the reader's language.

import { state } from "./state.js";

/** An attribute of `web-page` in the locale files. @param {string} key @param {Record<string, string | number>} values */
export function t(key, values = {}) {
  const text = state.start.texts?.[key] ?? key;
  return text.replace(/\{\$(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? count(value) : value;
  });
}

/** @param {number} number */
export const count = (number) => Math.round(number).toLocaleString(state.start.language);

/** @param {number} micros Millionths of a US dollar. */
export function money(micros) {
  const isSmall = micros > 0 && micros < 100_000;
  const digits = isSmall
    ? { maximumSignificantDigits: 2 }
    : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${(micros / 1e6).toLocaleString("en", digits)}`;
}

/** A sum's cost, marked where it is estimated, or lacks calls of unknown price. @param {Sum} sum */
export function costOf({ cost, estimated, unpriced }) {
  if (unpriced && !cost) return t("unknown");
  const amount = `${estimated ? "≈ " : ""}${money(cost)}`;
  return unpriced ? t("at-least", { amount }) : amount;
}

/** @param {Sum} sum */
export const tokensOf = ({ usage }) => usage.prompt + usage.output;

/** For the length of a bar, so at most 100. @param {number} part @param {number} whole */
export const share = (part, whole) => (whole > 0 ? Math.min(100, (part / whole) * 100) : 0);

/** @param {number} part @param {number} whole */
export function percent(part, whole) {
  const value = whole > 0 ? (part / whole) * 100 : 0;
  return `${value > 0 && value < 10 ? value.toFixed(1) : Math.round(value)}%`;
}

/** @param {string} time */
export const clock = (time) => new Date(time).toLocaleTimeString(state.start.language);

/** @param {TurnStatus} status */
export const statusLine = ({ label, cause }) => (cause ? `${label} · ${cause}` : label);

/** @param {string} block */
export const blockName = (block) => t(`block-${block}`);

/** For an element's `style`. @param {string} block */
export const blockColour = (block) => ({ "--colour": `var(--${block})` });
