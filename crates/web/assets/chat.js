// The left side: the choosers, the log and the draft.

import { call, messageOf } from "./api.js";
import { askName, openCommand, openTyped } from "./commands.js";
import { button, byId, control, fill, fillOnChange, h, isEnter, select } from "./dom.js";
import { keepDraft, restoreDraft } from "./draft.js";
import { t } from "./format.js";
import { showProblem } from "./line.js";
import { log, mountLog, scrollToEnd, showLog } from "./log.js";
import {
  choice,
  choose,
  isPlayground,
  keep,
  personaName,
  recall,
  showTurn,
  stale,
  state,
} from "./state.js";

const PREVIEW_DELAY_MS = 150;
/** The value of "New…", which no name can be. */
const NEW = " ";

const toolbar = h("div.toolbar");
const obstacle = h("p.obstacle", { id: "obstacle", role: "status" });
const controls = h("div.controls");
const draft = control("textarea", { id: "draft", rows: 2 });
const wantsReply = control("input", { type: "checkbox", id: "wants-reply" });
const chosenFiles = control("input", { type: "file", id: "files", multiple: true });

export function mountChat() {
  let waiting = 0;
  restoreDraft();
  draft.value = state.draft;
  draft.addEventListener("input", () => {
    keepDraft(draft.value);
    clearTimeout(waiting);
    waiting = setTimeout(() => showTurn(""), PREVIEW_DELAY_MS);
  });
  draft.addEventListener("keydown", (event) => {
    if (!isEnter(event) || event.shiftKey || !isPlayground()) return;
    event.preventDefault();
    send();
  });
  wantsReply.checked = recall("wants-reply", true);
  wantsReply.addEventListener("change", () => keep("wants-reply", wantsReply.checked));
  mountLog();
  const problem = h("p.problem.prose", { id: "problem", role: "alert" });
  fill(byId("chat"), toolbar, log, obstacle, problem, h("div.composer", {}, draft, controls));
}

/** @param {string} text */
function setDraft(text) {
  draft.value = text;
  keepDraft(text);
}

/** @param {string} text @param {string | null} persona @param {File[]} files */
function say(text, persona, files) {
  if (!files.length) return call("say", {}, { text, persona });
  const form = new FormData();
  form.append("text", text);
  form.append("persona", persona ?? "");
  for (const file of files) form.append("file", file);
  return call("say-with-files", {}, form);
}

let isSending = false;

async function send() {
  const text = draft.value;
  const files = [...(chosenFiles.files ?? [])];
  if ((!text.trim() && !files.length) || isSending) return;
  if (/^\/[a-z]/i.test(text.normalize("NFKC").trim())) return openTyped(text) && setDraft("");
  isSending = true;
  try {
    await say(text, wantsReply.checked ? choice.persona : null, files);
    chosenFiles.value = "";
    // Only now, so that a message that did not arrive is still there to send again.
    setDraft(draft.value.startsWith(text) ? draft.value.slice(text.length) : draft.value);
    showProblem("");
    scrollToEnd();
    stale("room");
  } catch (error) {
    showProblem(messageOf(error));
  }
  isSending = false;
}

export function showChat() {
  const { room } = state;
  const { channels, channel, personas, person, people } = room;
  fillOnChange(toolbar, [choice, channels, channel, personas, person, people], choosers);
  const isBlocked = personas.some((it) => it.id === choice.persona && it.blocks_person);
  fillOnChange(obstacle, [room.is_off, isBlocked, person, personaName()], () =>
    room.is_off
      ? remedy(t("channel-off"), t("switch-on"), "server channel", { mode: "normal" })
      : isBlocked &&
        remedy(
          t("speaker-blocked", { person, name: personaName() }),
          t("unblock"),
          "server user-blacklist remove",
          { user: person },
        ),
  );
  draft.placeholder = t(isPlayground() ? "draft" : "draft-real", { name: personaName() });
  draft.setAttribute("aria-label", draft.placeholder);
  draft.disabled = !room.is_connected;
  fillOnChange(controls, isPlayground(), () =>
    isPlayground()
      ? [
          h("label.attach", {}, t("attach"), chosenFiles),
          h("label", {}, wantsReply, t("wants-reply")),
          button(".primary", t("send"), send, { id: "send" }),
        ]
      : h("small", {}, t("nothing-is-sent")),
  );
  showLog();
}

/** @param {string} text @param {string} label @param {string} path @param {Values} values */
const remedy = (text, label, path, values) => [
  h("span", {}, text),
  button("", label, () => openCommand(path, values)),
];

function choosers() {
  const { room } = state;
  const labelled = (/** @type {string} */ label, /** @type {Child} */ chooser) =>
    h("label", {}, h("span", {}, label), chooser);
  const personas = room.personas.map(({ id, name }) => [id, name]);
  const channel = isPlayground()
    ? nameChooser(
        "channel",
        room.channels.map(({ name }) => name),
        room.channel.name,
        t("new-channel"),
        "#",
      )
    : select(
        { id: "channel" },
        room.channels.map(({ id, name }) => [id, `#${name}`]),
        choice.channel,
        (channel) => choose({ channel }),
      );
  return [
    labelled(
      t("persona"),
      select({ id: "persona" }, personas, choice.persona, (persona) => choose({ persona })),
    ),
    labelled(t("channel"), channel),
    isPlayground() &&
      labelled(t("speak-as"), nameChooser("person", room.people, room.person, t("new-person"))),
  ];
}

/** @param {"channel" | "person"} what @param {string[]} known @param {string} chosen @param {string} another */
function nameChooser(what, known, chosen, another, prefix = "") {
  const names = [...new Set([...known, chosen])].sort().map((name) => [name, prefix + name]);
  // tabane decides what a name may be.
  const accept = (/** @type {string} */ typed) =>
    call("room", { [what]: typed || " " }).then(
      () => {
        showProblem("");
        choose({ [what]: typed });
      },
      (error) => showProblem(messageOf(error)),
    );
  const chooser = select({ id: what }, [...names, [NEW, `${another}…`]], chosen, (name) => {
    if (name !== NEW) return choose({ [what]: name });
    chooser.value = chosen;
    askName(another, accept);
  });
  return chooser;
}
