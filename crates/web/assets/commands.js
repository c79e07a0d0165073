// The dialog in which any command is found, filled in, run and answered.

import { command } from "./api.js";
import { button, byId, control, download, fill, h, isEnter, marked } from "./dom.js";
import { field, isLong, objection, textsOf } from "./fields.js";
import { t } from "./format.js";
import {
  choice,
  homeName,
  isPlayground,
  keep,
  personaName,
  recall,
  stale,
  state,
} from "./state.js";

const CARD = "persona import";
const DOCUMENT = "memory document add";
const IMPORTS = [CARD, DOCUMENT, "memory server import", "config import"];
/** Their `persona` says whom they concern. Elsewhere it would narrow, move or replace something. */
const OF_A_PERSONA = /^(persona (?!import|lore (edit|remove))|tool |conditioning )/;

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
const progress = h("p.progress", { role: "status" });

/** @param {string} text */
export const showProgress = (text) => fill(progress, marked(text));

/** The commands that make sense here, of one group or of all. @param {string} group */
export function offered(group = "") {
  const isInGroup = (/** @type {string} */ path) => !group || `${path} `.startsWith(`${group} `);
  return state.start.commands.filter(
    (it) => isInGroup(it.path) && (isPlayground() || !it.needs_a_member),
  );
}

/** @param {string} title @param {Child[]} body */
function show(title, ...body) {
  const close = button(".quiet", "✕", () => dialog.close(), { "aria-label": t("close") });
  fill(dialog, h("header", {}, h("h2", { id: "dialog-title" }, title), close), body);
  if (!dialog.open) dialog.showModal();
  for (const wanted of ["textarea", "input:enabled, select:enabled", ".primary"]) {
    const first = dialog.querySelector(wanted);
    if (first instanceof HTMLElement) return first.focus();
  }
}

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

/** @param {string} typed */
export function openPalette(typed = "") {
  const search = control("input", {
    id: "palette",
    type: "search",
    value: typed,
    placeholder: t("find-command"),
    "aria-label": t("find-command"),
  });
  const list = h("div.palette");
  const filter = () => {
    const words = search.value.normalize("NFKC").toLowerCase().replace("/", "").split(/\s+/);
    const fits = (/** @type {string} */ text) =>
      words.every((word) => text.toLowerCase().includes(word));
    const found = offered().filter(({ path, help }) => fits(`${path} ${help}`));
    found.sort((one, other) => Number(fits(other.path)) - Number(fits(one.path)));
    const rows = found.map(({ path, help }) =>
      button("", [h("code", {}, `/${path}`), h("span", {}, help)], () => openCommand(path)),
    );
    fill(list, rows.length ? rows : h("p.empty", {}, t("no-command")));
  };
  search.addEventListener("input", filter);
  search.addEventListener("keydown", (event) => {
    if (!isEnter(event)) return;
    event.preventDefault();
    list.querySelector("button")?.click();
  });
  filter();
  show(t("commands"), search, list);
}

/** @param {File} file */
export function openImport(file) {
  const isCard = /\.(png|apng|charx|json)$/i.test(file.name);
  return openCommand(isCard ? CARD : DOCUMENT, { file });
}

/**
 * @param {string} path
 * @param {Values} given
 * @param {string | null} server Where to run it, if not where the page is.
 * @param {string} persona
 */
export async function openCommand(path, given = {}, server = null, persona = personaName()) {
  const [spec] = offered().filter((it) => it.path === path);
  if (!spec) return openPalette(path);
  const has = (/** @type {string} */ name) => spec.options.some((option) => option.name === name);
  const values = { ...given };
  if (has("persona") && OF_A_PERSONA.test(path)) values.persona ??= persona;
  /** @type {Record<string, string>} */
  const place = server ? { server, channel: "" } : {};
  const options = spec.options.filter(({ name }) => !server || name !== "only_here");
  const draft = { title: `/${path}`, path, place, spec, options, values };

  // Run without its text, such a command changes nothing and answers with the text as it now is.
  const asksForText = options.some(
    (it) => isLong(it) && !it.required && ["text", "bot_says"].includes(it.name),
  );
  if (!asksForText || options.some((it) => it.required && !values[it.name])) return showForm(draft);
  return showReply(await command({ ...place, path }, values), draft);
}

/** @param {Button} pressed @param {Record<string, string>} place */
export async function press({ ticket, label }, place = {}, title = label) {
  const draft = { title, path: "", place, options: [], values: {} };
  showReply(await run({ ...place, ticket }, {}), draft);
}

/** @param {Record<string, string>} query @param {Values} values */
export async function run(query, values) {
  const reply = await command(query, values);
  stale("room");
  return reply;
}

/**
 * @typedef {object} Draft A command on its way to being run.
 * @property {string} title
 * @property {string} path Blank where only a ticket is known.
 * @property {string} [ticket]
 * @property {Record<string, string>} place
 * @property {Command} [spec]
 * @property {CommandOption[]} options
 * @property {Values} values
 */

/** @param {Reply} reply @param {Draft} draft */
function showReply(reply, draft) {
  if (reply.kind === "announced") return dialog.close();
  if (reply.kind === "answer") {
    const done = button(".primary", t("close"), () => dialog.close(), { id: "done" });
    return show(draft.title, answer(reply, draft.place, draft.title), h("footer", {}, done));
  }
  const others = draft.options.filter(({ name }) => !reply.fields.some((it) => it.name === name));
  const currents = Object.fromEntries(reply.fields.map((it) => [it.name, it.current ?? ""]));
  showForm({
    ...draft,
    title: reply.title,
    ticket: reply.ticket,
    options: [...reply.fields, ...others],
    values: { ...draft.values, ...currents },
  });
}

/** @param {Answer} reply @param {Record<string, string>} place @param {string} [title] */
export function answer({ text, failed, buttons, file }, place = {}, title) {
  const save =
    file &&
    button("", t("download-file", { name: file.name }), () =>
      download(
        file.name,
        Uint8Array.from(atob(file.base64), (it) => it.charCodeAt(0)),
      ),
    );
  const actions = buttons.map((it) =>
    button(it.is_dangerous ? ".danger" : "", it.label, () => press(it, place, title)),
  );
  return h(
    failed ? "div.answer.failed" : "div.answer",
    { role: failed ? "alert" : "status" },
    h("div.prose", {}, marked(text)),
    h("div.actions", {}, save, actions),
  );
}

/** Says whom the command will affect. @param {Draft} draft */
function reach({ spec, place, path }) {
  const name = homeName();
  if (!spec || / (list|view|export)$|^(help|tool (prompt|estimate))/.test(path)) return null;
  if (!isPlayground() || place.server) return h("p.reach.shared", {}, t("reach-real", { name }));
  return spec.changes_home
    ? h("p.reach.shared", {}, t("reach-shared", { name }))
    : h("p.reach", {}, t("reach-playground"));
}

/** Other commands that would take the same input. @param {Draft} draft */
function alternatives({ path, place, values }) {
  if (path === "memory server add" && isPlayground() && !place.server) {
    return button(".link", t("add-to-real", { name: homeName() }), () =>
      openCommand(path, {}, choice.home),
    );
  }
  if (!IMPORTS.includes(path) || !values.file) return null;
  const others = offered().filter((it) => IMPORTS.includes(it.path) && it.path !== path);
  return h(
    "p.others",
    {},
    t("import-instead"),
    others.map((it) =>
      button(".link", `/${it.path}`, () => openCommand(it.path, { file: values.file })),
    ),
  );
}

/** @param {Draft} draft @param {boolean} restores Whether to bring back what was typed and never sent. */
function showForm(draft, restores = true) {
  const { options, path, place, ticket, title } = draft;
  const isAsked = (/** @type {CommandOption} */ option) => option.current !== undefined;
  const named = options.filter((it) => !isAsked(it) && draft.values[it.name]);
  const key = `unsent ${choice.home} ${title} ${named.map(({ name }) => textsOf(draft.values)[name])}`;
  const typed = restores ? recall(key, null) : null;
  /** @type {Values} */
  const values = { ...draft.values, ...(typed ?? {}) };
  const sheet = {
    path,
    place,
    values,
    onChange: () => options.some(isLong) && keep(key, textsOf(values)),
  };
  const outcome = h("div");
  const submit = control("input", {
    id: "run",
    class: "primary",
    type: "submit",
    value: t(ticket ? "save" : "run"),
  });

  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    // A file stands in for the text that the command asked for.
    const hasFile = values.file instanceof File;
    const sent = options.filter((it) =>
      isAsked(it) ? !(hasFile && it.name === "text") : values[it.name],
    );
    const problem = options
      .map((it) => (hasFile && isAsked(it) ? null : objection(it, values[it.name])))
      .find(Boolean);
    if (problem) return fill(outcome, h("div.answer.failed", { role: "alert" }, problem));
    submit.disabled = true;
    showProgress(t("working"));
    fill(outcome, progress);
    // A path outlives a restart, which a ticket may not. But only the ticket knows which chapter
    // was the latest when its text was fetched.
    const needsTicket = ticket && path === "memory story edit" && !values.chapter;
    const query = path && !needsTicket ? { ...place, path } : { ...place, ticket: ticket ?? "" };
    const reply = await run(
      /** @type {Record<string, string>} */ (query),
      Object.fromEntries(sent.map(({ name }) => [name, values[name]])),
    );
    submit.disabled = false;
    if (reply.kind === "answer" && reply.failed && dialog.open)
      return fill(outcome, answer(reply, place, title));
    if (reply.kind !== "answer" || !reply.failed) keep(key, null);
    if (form.isConnected) showReply(reply, { ...draft, values });
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    isEnter(event) && (event.ctrlKey || event.metaKey) && submit.click();
  const discard = () => {
    keep(key, null);
    showForm(draft, false);
  };
  const form = h(
    "form",
    { onsubmit, onkeydown },
    draft.spec && h("p.help", {}, draft.spec.help),
    reach(draft),
    typed && h("p.others", {}, t("restored"), button(".link", t("discard"), discard)),
    h(
      "div.fields",
      {},
      options.map((it) => field(it, sheet, Boolean(ticket) && named.includes(it))),
    ),
    outcome,
    h("footer", {}, alternatives({ ...draft, values }), submit),
  );
  show(title, form);
}
