// The right side: one turn's prompt, from its size down to its bytes.

import { call, command, messageOf } from "./api.js";
import { blocks, openBlock } from "./blocks.js";
import { answer } from "./commands.js";
import { button, byId, control, fill, h, marked, select, switcher } from "./dom.js";
import { blockColour, blockName, clock, count, money, percent, share, t } from "./format.js";
import { changes, gates, request, tools } from "./panels.js";
import { choice, coalesced, personaName, showTurn, state } from "./state.js";

const PANELS = { blocks, changes, tools, gates, request };

const heading = h("div.heading");
const summary = h("div.summary");
const verdict = h("div", { id: "verdict" });
const tabs = h("div.tabs");
const panel = h("div.panel", { id: "panel" });

/** @typedef {"blocks" | "changes" | "tools" | "gates" | "request"} Tab */

/** @type {Tab} */
let tab = "blocks";
/** The turn, or why there is none to show. @type {Inspection | string} */
let shown = "";
/** The channel and persona that the verdict is about. */
let subject = "";

export function mountInspector() {
  fill(byId("inspector"), heading, summary, why(), tabs, panel);
}

export const refreshInspector = coalesced(async () => {
  const { room, draft } = state;
  if (subject !== `${room.channel.id} ${choice.persona}`) fill(verdict);
  subject = `${room.channel.id} ${choice.persona}`;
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
  const turns = room.turns.map(({ id, time, persona }) => [
    id,
    t("kept-turn", { time: clock(time), name: persona }),
  ]);
  if (room.is_connected)
    turns.unshift(["", t(draft.trim() ? "next-turn-with-draft" : "next-turn")]);
  fill(
    heading,
    turns.length > 0 &&
      select({ id: "turn", "aria-label": t("turn") }, turns, turn ?? "", showTurn),
    typeof shown !== "string" &&
      h("span", {}, t("model-and-layout", { model: shown.model, layout: shown.report.layout })),
  );
  fill(
    summary,
    typeof shown === "string"
      ? h("div.prose.unavailable", { role: "status" }, marked(shown))
      : [figures(shown), bars(shown)],
  );
  showPanel();
});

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

/** @param {Inspection} turn */
function figures({ tokens, report, prices, comparison, stable_tokens, sent }) {
  const size = figure(
    t("prompt-size"),
    count(tokens),
    t("of-context", {
      share: percent(tokens, report.context_tokens),
      context: report.context_tokens,
    }),
  );
  if (sent) {
    const { prompt, cache_read, output } = sent.usage;
    const cost = sent.cost === null ? "–" : money(sent.cost);
    return h(
      "div.figures",
      {},
      size,
      figure(t("cost"), cost, t("usage", { prompt, output })),
      figure(t("cached"), percent(cache_read, prompt), t("cached-reported", { count: cache_read })),
    );
  }
  const prefix = comparison?.prefix_tokens ?? stable_tokens;
  return h(
    "div.figures",
    {},
    size,
    figure(
      t("price"),
      prices ? money(tokens * prices.input) : "–",
      t(prices ? "price-uncached" : "price-unknown"),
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

  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const reply = await command(
      { path: "tool prompt why" },
      { text: text.value, persona: personaName() },
    );
    if (reply.kind === "answer")
      fill(
        verdict,
        answer(reply),
        button(".quiet", "✕", () => fill(verdict), { "aria-label": t("close") }),
      );
  };
  return h(
    "div.why",
    {},
    h("form", { onsubmit }, text, h("button", { id: "ask-why" }, t("why"))),
    verdict,
  );
}
