// What the steps of set-up are made of: fields, notes, and a form that tries before it saves.

import { call, messageOf } from "./api.js";
import { button, control, fill, h } from "./dom.js";
import { t } from "./format.js";

const MARKS = { fine: "✓", warning: "!", problem: "✗" };

/** @template T @param {string} request @param {object} fields @returns {Promise<T>} */
export const ask = (request, fields = {}) => call("setup", {}, { [request]: fields });

/** @param {string} shape @param {string} href @param {Child} label @param {string} [id] */
export const outside = (shape, href, label, id) =>
  h(shape, { id, href, target: "_blank", rel: "noreferrer" }, label);

/** A text with its links, code and bold words. @param {string} text */
export function rich(text) {
  const parts = text.split(/(https:\/\/[\w./?&=+%-]*[\w/]|`[^`]+`|\*\*[^*]+\*\*)/);
  return parts.map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", {}, part.slice(1, -1));
    return part.startsWith("**") ? h("b", {}, part.slice(2, -2)) : outside("a", part, part);
  });
}

/** @param {string} text */
export const help = (text) => h("p.text", {}, rich(text));

/** @param {SetupNote[]} list */
export const notes = (list) =>
  list.map(({ level, text }) =>
    h(`p.finding.${level}`, {}, h("b", {}, MARKS[level]), h("span.text", {}, rich(text))),
  );

/** @param {string | null} lock */
export const lockNote = (lock) => notes(lock ? [{ level: "warning", text: lock }] : []);

/** @param {unknown} error */
export const errorNote = (error) => notes([{ level: "problem", text: messageOf(error) }]);

/** @param {string} label @param {HTMLElement} input @param {Child} hint */
export const field = (label, input, hint = "") =>
  h("div.entry", {}, h("label", { for: input.id }, label), input, hint && h("small", {}, hint));

/** @param {string} id @param {Record<string, unknown>} attributes */
export const input = (id, attributes = {}) =>
  control("input", { id, autocomplete: "off", spellcheck: "false", ...attributes });

/**
 * The address and the key, as far as an offer asks for them.
 * @param {string} name
 * @param {SetupOffer} offer
 * @param {boolean} disabled
 */
export function serverFields(name, offer, disabled) {
  const address = input(`${name}-address`, { value: offer.address, inputmode: "url", disabled });
  const key = input(`${name}-key`, { type: "password", disabled });
  // A saved key goes to no new address.
  const explain = () => {
    const isKept = offer.key?.is_saved && address.value === (offer.address ?? "");
    const otherwise = offer.key?.is_saved ? "key-again" : !offer.key?.is_needed && "key-optional";
    key.placeholder = isKept ? t("key-saved") : otherwise ? t(otherwise) : "";
  };
  address.addEventListener("input", explain);
  explain();
  const source = offer.key?.url ? rich(t("key-source", { url: offer.key.url })) : "";
  return {
    elements: [
      typeof offer.address === "string" && field(t("address"), address),
      !!offer.key && field(t("key"), key, source),
    ],
    values: () => ({ address: address.value, key: key.value }),
  };
}

/**
 * Shows in `place` that work is under way, and then what it gives or why it failed.
 * @param {HTMLElement} place
 * @param {() => Promise<Child>} work
 */
export async function attempt(place, work) {
  const waiting = h("p.waiting", {}, t("trying"));
  fill(place, waiting);
  const outcome = await work().catch(errorNote);
  // A later attempt may have taken the place.
  if (waiting.parentNode !== place) return;
  fill(place, outcome);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {Child} fields
 * @param {() => object} answer
 * @param {SetupSaved} saved
 */
export function savingForm(name, label, fields, answer, saved) {
  const outcome = h("div.findings", { id: `${name}-outcome`, role: "status" });
  const submit = h("button.primary", { id: `${name}-save` }, label);
  const save = async (/** @type {boolean} */ insists) => {
    submit.toggleAttribute("disabled", true);
    await attempt(outcome, async () => {
      /** @type {{is_saved: boolean, notes: SetupNote[]}} */
      const result = await ask("save", { answer: answer(), insists });
      if (result.is_saved) await saved(result.notes);
      const insist = button("", t("keep-anyway"), () => save(true), { id: `${name}-insist` });
      return [notes(result.notes), !result.is_saved && insist];
    });
    submit.toggleAttribute("disabled", false);
    outcome.scrollIntoView({ block: "nearest" });
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(false);
  };
  return h("form.stack", { onsubmit }, fields, submit, outcome);
}
