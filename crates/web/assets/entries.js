// One remembered thing in the memory view: its sources, and editing and removing it in place.

import { call, messageOf } from "./api.js";
import { quotations } from "./blocks.js";
import { answer, run } from "./commands.js";
import { button, control, fill, h, isEnter } from "./dom.js";
import { t } from "./format.js";
import { keep, recall, whereabouts } from "./state.js";

/**
 * @typedef {object} Host The view that holds the entries.
 * @property {() => void} redraw
 * @property {(key: string) => Promise<Entry | undefined>} reread The entry as it is now.
 * @property {(told: Child) => void} report
 */

/**
 * The open editors by their entries' keys. Each is made once, so what is typed outlasts any drawing.
 * @type {Map<string, HTMLElement>}
 */
const editors = new Map();
/** The source messages that are open. @type {Map<string, HTMLElement>} */
const sources = new Map();
/** The key of the entry whose removal waits for a yes. */
let doomed = "";

/** The editors whose entries are not on show, so that no typed text is out of reach. @param {Entry[]} shown */
export const strayEditors = (shown) =>
  [...editors].flatMap(([key, editor]) => (shown.some((it) => it.key === key) ? [] : [editor]));

/** Source messages are read anew whenever their entries are. @param {Entry[]} shown */
export function refreshSources(shown) {
  for (const [key, quotes] of sources) {
    const source = shown.find((it) => it.key === key)?.source;
    if (source) loadSources(source, quotes);
    else sources.delete(key);
  }
}

/** @param {NonNullable<Entry["source"]>} source @param {HTMLElement} quotes */
async function loadSources({ kind, id }, quotes) {
  try {
    fill(quotes, quotations(await call("sources", { [kind]: id })));
  } catch (error) {
    fill(quotes, h("p.lead", {}, messageOf(error)));
  }
}

/** Where a command runs. An editor keeps it, since the page may have moved on by the time it saves. @param {EntryAction} action */
function placeOf({ path, server, person }) {
  return {
    ...whereabouts(),
    path,
    ...(server && { server, channel: "" }),
    ...(person && { person }),
  };
}

/** @param {Reply} reply */
const told = (reply) => reply.kind === "answer" && answer(reply);

/** @param {Entry} entry @param {NonNullable<Entry["edit"]>} edit @param {Host} host */
function editor({ key, title, text }, { action, option, max_chars }, host) {
  const place = placeOf(action);
  const unsent = `unsent entry ${key}`;
  const left = recall(unsent, /** @type {{ typed: string, known: string | null } | null} */ (null));
  /** The stored text as the reader last saw it. Null once they are told that it is unlisted. */
  let known = left ? left.known : text;
  const oninput = () => keep(unsent, { typed: field.value, known });
  const field = control(
    "textarea",
    { id: `text-${key}`, "aria-label": title ?? t("edit"), oninput },
    left?.typed ?? text,
  );
  const outcome = h("div", {}, left && h("p.hint", {}, t("entry-restored")));
  const fail = (/** @type {Child[]} */ ...problem) =>
    fill(outcome, h("div.answer.failed", { role: "alert" }, problem));
  const close = () => {
    editors.delete(key);
    keep(unsent, null);
    host.redraw();
    document.getElementById(`edit-${key}`)?.focus();
  };
  const save = async () => {
    const length = [...field.value].length;
    if (!field.value.trim()) return fail(t("entry-blank"));
    if (length > max_chars) return fail(t("entry-too-long", { length, limit: max_chars }));
    const now = (await host.reread(key))?.text ?? null;
    if (now !== known) {
      known = now;
      return now === null
        ? fail(t("entry-unlisted"))
        : fail(t("entry-changed"), h("p.text", {}, now));
    }
    const reply = await run(place, { ...action.values, [option]: field.value });
    if (reply.kind === "answer" && reply.failed) return fill(outcome, told(reply));
    host.report(told(reply));
    close();
  };
  const submit = h("button.primary", { id: `save-${key}` }, t("save"));
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    submit.toggleAttribute("disabled", true);
    await save().catch((error) => fail(messageOf(error)));
    submit.toggleAttribute("disabled", false);
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    isEnter(event) && (event.ctrlKey || event.metaKey) && submit.click();
  return h(
    "form.editor",
    { onsubmit, onkeydown },
    field,
    outcome,
    h("div.actions", {}, submit, button("", t("cancel"), close)),
  );
}

/** @param {Entry} entry @param {Host} host */
function controls(entry, host) {
  const { key, edit, remove, source } = entry;
  /** @param {string} next The id of what gets the keyboard. */
  const redraw = (next) => {
    host.redraw();
    document.getElementById(next)?.focus();
  };
  /** @param {string} victim */
  const ask = (victim) => {
    doomed = victim;
    redraw(victim ? `keep-${key}` : `remove-${key}`);
  };
  if (remove && doomed === key) {
    const confirm = async () => {
      ask("");
      host.report(told(await run(placeOf(remove), remove.values)));
    };
    return [
      h("span", {}, t("remove-for-good")),
      button(".danger", t("remove"), confirm, { id: `confirm-${key}` }),
      button("", t("cancel"), () => ask(""), { id: `keep-${key}` }),
    ];
  }
  const toggleSources = () => {
    if (source && !sources.delete(key)) {
      const quotes = h("div.basis", {}, h("p.lead", {}, t("working")));
      sources.set(key, quotes);
      loadSources(source, quotes);
    }
    host.redraw();
  };
  const openEditor = () => {
    if (edit) editors.set(key, editor(entry, edit, host));
    redraw(`text-${key}`);
  };
  return [
    source &&
      button(".link", t("source-messages"), toggleSources, {
        id: `sources-${key}`,
        "aria-expanded": sources.has(key),
      }),
    !editors.has(key) && [
      edit && button(".link", t("edit"), openEditor, { id: `edit-${key}` }),
      remove && button(".link", t("remove"), () => ask(key), { id: `remove-${key}` }),
    ],
  ];
}

/** Entries, and below them once each, why some cannot be changed. @param {Entry[]} entries @param {Host} host */
export function entryList(entries, host) {
  const rows = entries.map((entry) => {
    const { key, title, text, marks, hearsay, is_closed } = entry;
    return h(
      is_closed ? "li.entry.closed" : "li.entry",
      { id: key },
      title && h("b", {}, title),
      editors.get(key) ?? h("p.text", {}, text),
      h(
        "div.about",
        {},
        hearsay && h("span.badge.hearsay", {}, hearsay),
        marks.map((mark) => h("span.badge", {}, mark)),
        h("div.actions", {}, controls(entry, host)),
      ),
      sources.get(key),
    );
  });
  const limitations = [...new Set(entries.map((it) => it.limitation))];
  return [h("ul.entries", {}, rows), limitations.map((it) => it && h("p.hint", {}, it))];
}
