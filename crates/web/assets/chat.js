// The left side: a playground's conversation, or a real channel's kept turns, and the draft.

import { address, call, messageOf } from "./api.js";
import { askName, openTyped, press } from "./commands.js";
import { button, byId, control, fill, h, isEnter, marked, select } from "./dom.js";
import { clock, money, statusLine, t } from "./format.js";
import {
  choice,
  choose,
  homeName,
  isPlayground,
  keep,
  personaName,
  showTurn,
  stale,
  state,
} from "./state.js";

const PREVIEW_DELAY_MS = 150;
/** The value of "New…", which no name can be. */
const NEW = " ";
const QUICK_REACTIONS = ["👍", "❤️", "😂", "👎"];

/** What the room does not hold: replies that are being written, and notices. @type {Map<string, Line & {channel: string}>} */
const live = new Map();
/** The channels in which a persona is at work. @type {Set<string>} */
const busy = new Set();

const toolbar = h("div.toolbar");
const log = h("div.log", { id: "log", role: "log", tabindex: 0 });
const problem = h("p.problem", { role: "alert" });
const controls = h("div.controls");
const draft = control("textarea", { id: "draft", rows: 2 });
const wantsReply = control("input", { type: "checkbox", id: "wants-reply", checked: true });
const chosenFiles = control("input", { type: "file", id: "files", multiple: true });

export function mountChat() {
  let waiting = 0;
  draft.value = state.draft;
  draft.addEventListener("input", () => {
    setDraft(draft.value);
    clearTimeout(waiting);
    waiting = setTimeout(() => showTurn(""), PREVIEW_DELAY_MS);
  });
  draft.addEventListener("keydown", (event) => {
    if (!isEnter(event) || event.shiftKey || !isPlayground()) return;
    event.preventDefault();
    send();
  });
  log.setAttribute("aria-label", t("conversation"));
  fill(byId("chat"), toolbar, log, problem, h("div.composer", {}, draft, controls));
}

/** @param {string} text */
function setDraft(text) {
  state.draft = text;
  if (draft.value !== text) draft.value = text;
  keep("draft", text);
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
    fill(problem);
    log.scrollTop = log.scrollHeight;
    stale("room");
  } catch (error) {
    fill(problem, messageOf(error));
  }
  isSending = false;
}

/** @param {ChannelEvent} event */
export function hear(event) {
  const { channel } = event;
  if (event.kind === "typing") busy.add(channel);
  if (event.kind === "line") live.set(event.line.id, { ...event.line, channel });
  if (event.kind === "deleted") live.delete(event.id);
  if (event.kind === "idle") busy.delete(channel);
  if (channel !== state.room.channel?.id) return;
  // A reminder comes with no typing before it, and no word of its end.
  const isUnasked = event.kind === "line" && !busy.has(channel);
  if (["idle", "deleted", "reacted"].includes(event.kind) || isUnasked) stale("room");
  showLog();
}

/** After a lost connection, the end of a turn may never be heard of. */
export const forgetTyping = () => busy.clear();

export function showChat() {
  const { room } = state;
  if (!busy.has(room.channel.id)) {
    const stored = new Set(room.messages.map(({ id }) => id));
    const newest = BigInt(room.messages.at(-1)?.id ?? 0);
    for (const [id, line] of live) {
      const isPast =
        line.kind !== "notice" && (stored.has(id) || BigInt(id) < newest || !room.messages.length);
      if (line.channel === room.channel.id && isPast) live.delete(id);
    }
  }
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
  fill(
    toolbar,
    h(
      "label",
      {},
      h("span", {}, t("persona")),
      select({ id: "persona" }, personas, choice.persona, (persona) => choose({ persona })),
    ),
    h("label", {}, h("span", {}, t("channel")), channel),
    isPlayground() &&
      h(
        "label",
        {},
        h("span", {}, t("speak-as")),
        nameChooser("person", room.people, room.person, t("new-person")),
      ),
  );
  draft.placeholder = t(isPlayground() ? "draft" : "draft-real", { name: personaName() });
  draft.setAttribute("aria-label", draft.placeholder);
  draft.disabled = !room.is_connected;
  fill(
    controls,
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

/** @param {"channel" | "person"} what @param {string[]} known @param {string} chosen @param {string} another */
function nameChooser(what, known, chosen, another, prefix = "") {
  const names = [...new Set([...known, chosen])].sort().map((name) => [name, prefix + name]);
  const chooser = select({ id: what }, [...names, [NEW, `${another}…`]], chosen, (name) => {
    if (name !== NEW) return choose({ [what]: name });
    chooser.value = chosen;
    askName(another, (typed) => choose({ [what]: typed }));
  });
  return chooser;
}

export function showLog() {
  if (!isPlayground()) return fill(log, keptTurns());
  const { room } = state;
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80;
  const here = [...live.values()].filter(({ channel }) => channel === room.channel.id);
  const lines = [...new Map([...room.messages, ...here].map((line) => [line.id, line])).values()];
  lines.sort((one, other) => Number(BigInt(one.id) - BigInt(other.id)));
  const isBusy = busy.has(room.channel.id);
  // While busy, a screen reader waits for the whole reply.
  log.setAttribute("aria-busy", String(isBusy));
  fill(
    log,
    lines.length
      ? lines.map((line, index) => message(line, lines[index - 1]))
      : h(
          "div.empty",
          {},
          h("h2", {}, t("welcome", { name: personaName() })),
          h("p", {}, t("welcome-how")),
          h("p", {}, t("welcome-sandbox", { name: homeName() })),
        ),
    isBusy && h("p.typing", {}, t("typing")),
  );
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}

/** @param {Line} line @param {Line | undefined} before */
function message({ id, kind, name, text, files, buttons, reactions }, before) {
  const actions = h(
    "div.actions",
    {},
    buttons.map((it) => button("", it.label, () => press(it))),
  );
  const content = [h("div.prose", {}, marked(text)), files.map(attachment), actions];
  if (kind === "notice") return h("div.notice", {}, content);
  const image = kind === "persona" && state.room.personas.find((it) => it.name === name)?.avatar;
  const face = image
    ? h("img.face", { src: address("/api/avatar", { image }), alt: "" })
    : h("span.face", { "aria-hidden": true }, [...name][0]);
  // Ids tell the time, so a reply's turn is the one that began since the line before it.
  const turn =
    kind === "persona" &&
    state.room.turns.find(
      (it) => BigInt(it.id) <= BigInt(id) && BigInt(it.id) >= BigInt(before?.id ?? 0),
    );
  const inspect =
    turn &&
    button(".link", t("see-prompt", { tokens: turn.tokens }), () => reveal(turn.id), {
      id: `turn-${turn.id}`,
      "aria-pressed": state.turn === turn.id,
    });
  return h(
    `article.message.${kind}`,
    {},
    face,
    h(
      "div",
      {},
      h("header", {}, h("b", {}, name), inspect),
      content,
      reactions && reactionBar(id, reactions),
    ),
  );
}

/** @param {string} message @param {NonNullable<Line["reactions"]>} reactions */
function reactionBar(message, reactions) {
  const toggle = (/** @type {string} */ emoji) =>
    call("react", {}, { message, emoji }).catch((error) => fill(problem, messageOf(error)));
  const unused = QUICK_REACTIONS.filter((emoji) => reactions.every((it) => it.emoji !== emoji));
  return h(
    "div.reactions",
    {},
    reactions.map(({ emoji, count, is_own }) =>
      button("", `${emoji} ${count}`, () => toggle(emoji), { "aria-pressed": is_own }),
    ),
    unused.map((emoji) =>
      button(".unused", emoji, () => toggle(emoji), { "aria-label": t("react", { emoji }) }),
    ),
  );
}

/** @param {Attachment} file */
function attachment({ name, url, is_picture, description }) {
  const src = address("/api/file", { url });
  if (is_picture) return h("img.attachment", { src, alt: description ?? name });
  if (/\.(ogg|opus)$/i.test(name)) return h("audio.attachment", { src, controls: true });
  return h("a.attachment", { href: src, download: name }, name);
}

/** @param {string} turn */
function reveal(turn) {
  showTurn(turn);
  document.getElementById("side-inspector")?.click();
}

function keptTurns() {
  const { turns, is_connected } = state.room;
  const rows = turns.map(({ id, time, persona, tokens, cost, status }) =>
    button(
      ".turn",
      [
        h("b", {}, persona),
        h("span", {}, clock(time)),
        h("span", {}, t("tokens", { count: tokens }), cost !== null && ` · ${money(cost)}`),
        h("span.status", {}, statusLine(status)),
      ],
      () => reveal(id),
      { id: `turn-${id}`, "aria-pressed": state.turn === id },
    ),
  );
  return [
    h("h2.label", {}, t("kept-turns")),
    rows,
    h("p.hint", {}, t(rows.length ? "kept-how" : "kept-none")),
    !is_connected && h("p.hint", {}, t("not-connected")),
  ];
}
