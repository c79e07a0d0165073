// The right side: one turn's prompt, from its size down to its bytes.

import { call, command, messageOf } from "./api.js";
import { blocks, openBlock } from "./blocks.js";
import { answer } from "./commands.js";
import { button, byId, control, fill, h, marked, select, switcher } from "./dom.js";
import {
  blockColour,
  blockName,
  clock,
  count,
  money,
  percent,
  share,
  statusLine,
  t,
} from "./format.js";
import { changes, gates, request, tools } from "./panels.js";
import { choice, coalesced, personaName, showTurn, stale, state } from "./state.js";

/** A running turn calls tools, and may end, without a word in its channel. */
const FOLLOW_MS = 1500;

const PANELS = { blocks, changes, tools, gates, request };

const chooser = h("div");
const caption = h("span");
const summary = h("div.summary", { id: "summary" });
const verdict = h("div", { id: "verdict" });
const tabs = h("div.tabs");
const panel = h("div.panel", { id: "panel" });

/** @typedef {"blocks" | "changes" | "tools" | "gates" | "request"} Tab */

/** @type {Tab} */
let tab = "blocks";
/** The turn, or why there is none to show. @type {Inspection | string} */
let shown = "";
/** What the chooser offers. Drawing it again would close its open list. */
let offered = "";
/** The prompt that is on show, in a form that differs whenever a verdict on it might. */
let subject = "";
/** What the summary and the panel show. Drawing them again would take away a selection. */
let drawn = "";
let following = 0;

export function mountInspector() {
  fill(byId("inspector"), h("div.heading", {}, chooser, caption), summary, why(), tabs, panel);
}

export const refreshInspector = coalesced(async () => {
  const { room, draft } = state;
  const turn = state.turn || (room.is_connected ? "" : room.turns[0]?.id);
  try {
    if (turn === undefined) shown = t("kept-none");
    else
      shown = await (turn
        ? call("kept", { turn })
        : call("next", {}, { text: draft, persona: choice.persona }));
  } catch (error) {
    shown = messageOf(error);
  }
  const now = JSON.stringify([room.channel.id, choice.persona, choice.person, turn, sources()]);
  if (subject !== now + draft) fill(verdict);
  subject = now + draft;
  clearTimeout(following);
  if (room.turns.some(({ status }) => status.state === "running"))
    following = setTimeout(() => stale("room"), FOLLOW_MS);

  showChooser(turn ?? "");
  // A verdict is about the next turn, and would be misread beside any other.
  byId("asking").hidden = turn !== "";
  const drawing = JSON.stringify([shown, room.gates, room.channel.id]);
  if (drawing === drawn) return;
  drawn = drawing;
  if (typeof shown === "string") {
    fill(caption);
    fill(summary, h("div.prose.unavailable", { role: "status" }, marked(shown)));
  } else {
    fill(caption, t("model-and-layout", { model: shown.model, layout: shown.report.layout }));
    fill(summary, shown.sent && standing(shown.sent.status), figures(shown), bars(shown));
  }
  showPanel();
});

/** What the prompt is made from. A piece of ours may tell the time, and a draft's id is always new. */
function sources() {
  if (typeof shown === "string") return shown;
  const pieces = shown.report.sections.flatMap((section) => section.pieces);
  const content = pieces.map(({ source, text, tokens }) =>
    source.kind === "text" ? tokens : text,
  );
  return [content, shown.switched_off];
}

/** @param {string} chosen */
function showChooser(chosen) {
  const { room, draft } = state;
  const turns = room.turns.map(({ id, time, persona, status }) => [
    id,
    t("kept-turn", { time: clock(time), name: persona, status: statusLine(status) }),
  ]);
  if (room.is_connected)
    turns.unshift(["", t(draft.trim() ? "next-turn-with-draft" : "next-turn")]);
  const now = JSON.stringify([turns, chosen]);
  if (now === offered) return;
  offered = now;
  fill(
    chooser,
    turns.length > 0 && select({ id: "turn", "aria-label": t("turn") }, turns, chosen, showTurn),
  );
}

/** @param {TurnStatus} status */
function standing(status) {
  return h(
    "div.standing",
    { id: "standing", role: "status", "data-state": status.state },
    h("b", {}, statusLine(status)),
    status.problem && h("div.prose", {}, marked(status.problem)),
  );
}

function showPanel() {
  // A prompt that cannot be made is mended from its blocks and gates, so those stay within reach.
  const turn = typeof shown === "string" ? null : shown;
  if (!turn && tab !== "gates") tab = "blocks";
  const counts = {
    blocks: 0,
    changes: turn?.comparison?.changes.length,
    tools: turn?.sent?.tool_uses.length,
    gates: 0,
    request: 0,
  };
  /** @type {[string, Child][]} */
  const names = Object.entries(counts).map(([name, number]) => [
    name,
    [t(`tab-${name}`), !!number && h("span.count", {}, count(number))],
  ]);
  fill(
    tabs,
    switcher(
      "tab",
      turn ? names : names.filter(([name]) => ["blocks", "gates"].includes(name)),
      tab,
      (name) => showTab(/** @type {Tab} */ (name)),
    ),
  );
  if (turn) fill(panel, PANELS[tab](turn));
  else fill(panel, tab === "gates" ? gates() : blocks(null));
}

/** @param {Tab} name */
function showTab(name) {
  tab = name;
  showPanel();
}

/** @param {string} label @param {string} value @param {string} remark */
export const figure = (label, value, remark) =>
  h("div.figure", {}, h("span.label", {}, label), h("b", {}, value), h("small", {}, remark));

/** What a logged turn has used. @param {NonNullable<Inspection["sent"]>} sent @param {boolean} isAssumed */
function used({ status, usage, cost, is_estimated }, isAssumed) {
  const { prompt, cache_read, output } = usage;
  if (prompt === 0) {
    const remark = t(status.state === "running" ? "usage-pending" : "usage-none");
    return [figure(t("cost"), "–", remark), figure(t("cached"), "–", "")];
  }
  const amount =
    cost === null ? t("unknown") : `${is_estimated || isAssumed ? "≈ " : ""}${money(cost)}`;
  const remarks = [
    t(is_estimated ? "usage-estimated" : "usage", { prompt, output }),
    isAssumed && t("price-assumed"),
    status.state === "running" && t("usage-so-far"),
  ];
  return [
    figure(t("cost"), amount, remarks.filter(Boolean).join(" · ")),
    is_estimated && cache_read === 0
      ? figure(t("cached"), "–", t("cached-unreported"))
      : figure(
          t("cached"),
          percent(cache_read, prompt),
          t("cached-reported", { count: cache_read }),
        ),
  ];
}

/** @param {Inspection} turn */
function figures({ tokens, report, prices, is_price_assumed, comparison, stable_tokens, sent }) {
  const size = figure(
    t("prompt-size"),
    count(tokens),
    t("of-context", {
      share: percent(tokens, report.context_tokens),
      context: report.context_tokens,
    }),
  );
  if (sent) return h("div.figures", {}, size, used(sent, is_price_assumed));
  const prefix = comparison?.prefix_tokens ?? stable_tokens;
  return h(
    "div.figures",
    {},
    size,
    figure(
      t("price"),
      prices ? money(tokens * prices.input) : t("unknown"),
      t(is_price_assumed ? "price-assumed" : prices ? "price-uncached" : "price-unknown"),
    ),
    figure(
      t("cacheable"),
      percent(prefix, tokens),
      t(comparison ? "prefix-shared" : "prefix-likely", { count: prefix }),
    ),
  );
}

/** The prompt against the whole context, and below that, enlarged. @param {Inspection} turn */
function bars({ tokens, report, comparison, stable_tokens }) {
  const { context_tokens, reply_tokens, tool_tokens, sections } = report;
  const parts = [{ block: "tools", tokens: tool_tokens }, ...sections].filter(
    (part) => part.tokens > 0,
  );
  const width = (/** @type {number} */ size) => ({ width: `${share(size, context_tokens)}%` });
  const enlarged = parts.map(({ block, tokens: size }) => {
    const label = `${blockName(block)} · ${t("tokens", { count: size })}`;
    const reveal = () => {
      showTab(block === "tools" ? "tools" : "blocks");
      openBlock(block);
    };
    // The list below gives the keyboard the same.
    return button("", share(size, tokens) > blockName(block).length && blockName(block), reveal, {
      style: { ...blockColour(block), "flex-grow": size },
      title: label,
      "aria-label": label,
      tabindex: -1,
    });
  });
  const prefix = comparison?.prefix_tokens ?? stable_tokens;
  return h(
    "div.bars",
    {
      style: {
        "--used": `${share(tokens, context_tokens)}%`,
        "--prefix": `${share(prefix, tokens)}%`,
      },
    },
    h(
      "div.scale",
      {},
      h("span", {}, t("context-size", { count: context_tokens })),
      h("span", {}, t("reply-room", { count: reply_tokens })),
    ),
    h(
      "div.context",
      { "aria-hidden": true },
      parts.map((part) =>
        h("span", { style: { ...blockColour(part.block), ...width(part.tokens) } }),
      ),
      h("span.reply", { style: width(reply_tokens) }),
    ),
    h("div.lens"),
    h("div.bundle", {}, enlarged),
    h(
      "div.prefix",
      { style: { visibility: prefix > 0 ? "visible" : "hidden" } },
      h("span", {}, t("cached-prefix")),
    ),
  );
}

function why() {
  const text = control("input", {
    id: "why",
    placeholder: t("why-placeholder"),
    "aria-label": t("why-placeholder"),
    autocomplete: "off",
    required: true,
  });

  text.addEventListener("input", () => fill(verdict));
  /** @returns {Promise<void>} */
  const ask = async () => {
    fill(verdict);
    const asked = subject;
    const reply = await command(
      { path: "tool prompt why" },
      { text: text.value, persona: personaName(), message: state.draft },
    );
    if (asked !== subject) return ask();
    if (reply.kind === "answer")
      fill(
        verdict,
        answer(reply),
        button(".quiet", "✕", () => fill(verdict), { "aria-label": t("close") }),
      );
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    ask();
  };
  return h(
    "div.why",
    { id: "asking" },
    h("form", { onsubmit }, text, h("button", { id: "ask-why" }, t("why"))),
    verdict,
  );
}
