// Finding a command, running it, and showing its answer.

import { command } from "./api.js";
import { closer, dialog, show, whenFree } from "./dialog.js";
import { button, control, download, fill, h, isEnter, marked } from "./dom.js";
import { openForm } from "./form.js";
import { t } from "./format.js";
import { choice, choose, isPlayground, stale, state } from "./state.js";
import { readTyped } from "./typed.js";

export { askName, showProgress } from "./dialog.js";

/** The commands that make sense here, of one group or of all. @param {string} group */
export function offered(group = "") {
  const isInGroup = (/** @type {string} */ path) => !group || `${path} `.startsWith(`${group} `);
  return state.start.commands.filter(
    (it) => isInGroup(it.path) && (isPlayground() || !it.needs_a_member),
  );
}

/** A command as it is typed. @param {string} path */
export const slashed = (path) => `/${path.toLowerCase()}`;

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
      button("", [h("code", {}, slashed(path)), h("span", {}, help)], () => openCommand(path)),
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

/**
 * @param {string} path
 * @param {Values} given
 * @param {string | null} server Where to run it, if not where the page is.
 * @param {string} persona The id or the name of the one that it is about, if it is about one.
 */
export async function openCommand(path, given = {}, server = null, persona = choice.persona) {
  const spec = offered().find((it) => it.path === path);
  if (!spec) return openPalette(path);
  /** @type {Record<string, string>} */
  const place = server ? { server, channel: "" } : {};
  // With no channel, there is no "here".
  const options = spec.options.filter(({ name }) => !server || name !== "only_here");
  return openForm({ title: slashed(path), spec, place, options, given, selected: persona });
}

/**
 * Leads from a draft that begins with "/" to its command, or else to the search for one.
 * @param {string} text
 * @returns {boolean} Whether all of the draft was taken, so that it can be cleared.
 */
export function openTyped(text) {
  const [, own, name] = /^[/／](as|channel)\s+(.+)$/i.exec(text.trim()) ?? [];
  if (own && isPlayground()) {
    choose(own.toLowerCase() === "as" ? { person: name } : { channel: name.replace(/^#/, "") });
    return true;
  }
  const { spec, values, rest } = readTyped(text, offered());
  if (spec) openCommand(spec.path, values);
  else openPalette(rest);
  return spec ? !rest : offered(rest).length > 0;
}

/** @param {Button} pressed @param {Record<string, string>} place */
export async function press({ ticket, label }, place = {}, title = label) {
  const reply = await run({ ...place, ticket }, {});
  showReply(reply, place, title);
  return reply;
}

/** @param {Record<string, string>} query @param {Values} values */
export async function run(query, values) {
  const reply = await command(query, values);
  stale("room");
  return reply;
}

/** @param {Reply} reply @param {Record<string, string>} place @param {string} title */
export function showReply(reply, place, title) {
  if (reply.kind === "announced") return dialog.close();
  if (reply.kind === "answer") return show(title, answer(reply, place, title), closer());
  openForm({ title: reply.title, ticket: reply.ticket, place, options: reply.fields, given: {} });
}

/** For a command whose form was closed while it ran. @type {typeof showReply} */
export function showLateReply(reply, place, title) {
  if (reply.kind !== "announced") whenFree(title, () => showReply(reply, place, title));
}

/**
 * @param {Answer} reply
 * @param {Record<string, string>} place
 * @param {string} [title]
 * @param {(reply: Reply) => void} [onPressed] Is told what came of one of its buttons.
 */
export function answer({ text, failed, buttons, file }, place = {}, title, onPressed) {
  const save =
    file &&
    button("", t("download-file", { name: file.name }), () =>
      download(
        file.name,
        Uint8Array.from(atob(file.base64), (it) => it.charCodeAt(0)),
      ),
    );
  const actions = buttons.map((it) =>
    button(it.is_dangerous ? ".danger" : "", it.label, () =>
      press(it, place, title).then(onPressed),
    ),
  );
  return h(
    failed ? "div.answer.failed" : "div.answer",
    { role: failed ? "alert" : "status" },
    h("div.prose", {}, marked(text)),
    h("div.actions", {}, save, actions),
  );
}
