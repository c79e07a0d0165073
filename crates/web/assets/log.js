// The scrolling part of the left side: a playground's conversation, or a real channel's kept turns.

import { call } from "./api.js";
import { button, fillOnChange, h } from "./dom.js";
import { clock, money, statusLine, t } from "./format.js";
import { mountLine, reveal, runQuietly } from "./line.js";
import {
  choice,
  homeName,
  isPlayground,
  keepInTab,
  personaName,
  recallInTab,
  stale,
  state,
  TERMINAL,
} from "./state.js";

const AT_END_PX = 4;

const [above, list, below] = [h("div.above"), h("div.lines"), h("div.below")];
export const log = h("div.log", { id: "log", role: "log", tabindex: 0 }, above, list, below);

/** The lines on show. @type {Map<string, ReturnType<typeof mountLine>>} */
const shown = new Map();
/** For each channel, the reply being written, of which the store has only the beginning. @type {Map<string, {id: string, text: string}>} */
const writing = new Map();

/** @typedef {{id: string, offset: number} | null} Anchor The first line in view, or `null` at the end. */

/** @param {string} channel @returns {Anchor} */
const anchorOf = (channel) => recallInTab(`scroll ${channel}`, null);

let [shownChannel, scrolledTo, isPressed, isReachable, wantsOlder] = ["", 0, false, true, false];

export function mountLog() {
  log.setAttribute("aria-label", t("conversation"));
  log.addEventListener("scroll", noteScroll);
  log.addEventListener("pointerdown", () => (isPressed = true));
  for (const end of ["pointerup", "pointercancel", "contextmenu"])
    addEventListener(end, () => (isPressed = false));
  // The log also changes size as pictures load, and when it is hidden and shown.
  const sizes = new ResizeObserver(restoreScroll);
  [log, list, below].forEach((it) => sizes.observe(it));
}

const offsetOf = (/** @type {Element} */ element) =>
  element.getBoundingClientRect().top - log.getBoundingClientRect().top;

/** Notes where the reader has scrolled to. */
function noteScroll() {
  if (!log.clientHeight || log.scrollTop === scrolledTo) return;
  scrolledTo = log.scrollTop;
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < AT_END_PX;
  keepInTab(`scroll ${shownChannel}`, isAtEnd ? null : firstInView());
}

/** @returns {Anchor} */
function firstInView() {
  const first = [...list.children].find((it) => offsetOf(it) + it.clientHeight > 0);
  return first ? { id: first.id.replace("line-", ""), offset: offsetOf(first) } : null;
}

function restoreScroll() {
  if (!log.clientHeight || !isPlayground()) return;
  const anchor = anchorOf(shownChannel);
  const element = anchor && shown.get(anchor.id)?.element;
  if (anchor && element) {
    // Any assignment would end a smooth scroll.
    const drift = offsetOf(element) - anchor.offset;
    if (Math.abs(drift) > 1) log.scrollTop += drift;
  } else if (!anchor && !isPressed) log.scrollTop = log.scrollHeight;
  scrolledTo = log.scrollTop;
}

export function scrollToEnd() {
  keepInTab(`scroll ${shownChannel}`, null);
  restoreScroll();
}

/** Adds the earlier pages that the reader has reached. They are read anew, so what is erased goes. @param {Room} room */
export async function loadEarlier(room) {
  const isAsked = wantsOlder && room.channel.id === shownChannel;
  const oldest = room.channel.id === shownChannel ? state.room.messages[0]?.id : undefined;
  const anchor = anchorOf(room.channel.id);
  wantsOlder = false;
  if (!anchor && !isAsked) return;
  const reach = BigInt(oldest ?? anchor?.id ?? 0) - (isAsked ? 1n : 0n);
  while (room.has_older && BigInt(room.messages[0].id) > reach) {
    /** @type {LinePage} */
    const page = await call("earlier", { before: room.messages[0].id });
    room.messages.unshift(...page.messages);
    room.has_older = page.has_older;
  }
  // A page reaches further than was asked, and would add more at each new message.
  if (oldest && !isAsked) {
    const kept = room.messages.filter(({ id }) => BigInt(id) >= reach);
    if (kept.length && kept.length < room.messages.length)
      [room.messages, room.has_older] = [kept, true];
  }
}

function showOlder() {
  keepInTab(`scroll ${shownChannel}`, firstInView());
  wantsOlder = true;
  stale("room");
}

/** @param {{channel: string, id: string, text: string}} event */
export function hearWriting({ channel, id, text }) {
  writing.set(channel, { id, text });
  if (channel === shownChannel) showLog();
}

/** While tabane cannot be reached, nobody is shown as writing. @param {boolean} is */
export function setReachable(is) {
  isReachable = is;
  showLog();
}

export function showLog() {
  const { room } = state;
  if (!room.channel) return;
  noteScroll();
  shownChannel = room.channel.id;
  const isBusy = room.is_busy && isReachable;
  // While busy, a screen reader waits for the whole reply.
  log.setAttribute("aria-busy", String(isBusy));
  if (!isPlayground()) fillOnChange(above, [room.turns, state.turn, room.is_connected], keptTurns);
  else {
    const isEmpty = !room.messages.length && !room.is_off;
    fillOnChange(above, [room.has_older, isEmpty, personaName(), homeName()], () => [
      room.has_older && button(".older", t("show-older"), showOlder, { id: "older" }),
      isEmpty && welcome(),
    ]);
  }
  showLines(room.messages, writing.get(shownChannel));
  fillOnChange(
    below,
    isBusy,
    () =>
      isBusy && [
        h("p.typing", {}, t("typing")),
        button("", t("stop"), () => runQuietly({ path: "tool stop" }), { id: "stop" }),
      ],
  );
  restoreScroll();
}

/** @param {Line[]} lines @param {{id: string, text: string}} [growing] */
function showLines(lines, growing) {
  const ids = new Set(lines.map(({ id }) => id));
  for (const [id, { element }] of shown) {
    if (ids.has(id)) continue;
    element.remove();
    shown.delete(id);
  }
  const turns = new Set();
  let next = list.firstElementChild;
  for (const line of lines) {
    const view = shown.get(line.id) ?? mountLine(line);
    shown.set(line.id, view);
    if (view.element === next) next = next.nextElementSibling;
    else list.insertBefore(view.element, next);
    const isGrowing = line.unfinished === "writing" && growing?.id === line.id;
    const isSpeech = line.kind === "persona";
    view.update(
      isGrowing ? { ...line, text: growing.text } : line,
      isSpeech && !turns.has(line.turn),
    );
    if (isSpeech) turns.add(line.turn);
  }
}

const welcome = () =>
  h(
    "div.empty",
    {},
    h("h2", {}, t("welcome", { name: personaName() })),
    h("p", {}, t("welcome-how")),
    h("p", {}, t("welcome-sandbox", { name: homeName() })),
  );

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
    !is_connected && choice.home !== TERMINAL && h("p.hint", {}, t("not-connected")),
  ];
}
