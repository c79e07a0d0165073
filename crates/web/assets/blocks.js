// A prompt block by block, with the commands that change each.

import { offered, openCommand } from "./commands.js";
import { button, fill, h } from "./dom.js";
import { blockColour, blockName, count, share, t } from "./format.js";
import { state } from "./state.js";

/** Of the history, until the earlier ones are asked for. */
const NEWEST_PIECES = 6;
/** The kinds of piece whose ids commands take. */
const NUMBERED = ["memory", "lore", "attribute", "sample", "note", "chapter"];
/** Beside each block's governing command. @type {Record<string, string[]>} */
const RELATED = {
  history: ["config context-note", "tool refresh"],
  participants: ["personal nickname", "memory notes list"],
  recall: ["memory notes list"],
  server_info: ["server timezone"],
  story: ["config story", "memory notes update"],
};

/** The reader's own opening and closing, which outlasts each new prompt. @type {Map<string, boolean>} */
const opened = new Map();
let showsWholeHistory = false;

/** @param {string} block */
export function openBlock(block) {
  const rows = [...document.querySelectorAll("details")].filter(
    (row) => row.dataset.block === block,
  );
  for (const row of rows) {
    opened.set(row.id, true);
    row.open = true;
  }
  rows[0]?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** @param {Inspection | null} turn @returns {Child} */
export function blocks(turn) {
  const sections = turn?.report.sections ?? [];
  const unused = state.start.blocks.filter(
    ({ id }) => !sections.some(({ block }) => block === id) && commandsOf(id).length,
  );
  return [
    turn && [
      dropped(turn),
      h(
        "div.rows",
        {},
        sections.map((_, index) => sectionRow(turn, index)),
      ),
    ],
    h("h3.label", {}, t(turn ? "empty-blocks" : "tab-blocks")),
    h(
      "div.rows.unused",
      {},
      unused.map(({ id }) =>
        row(id, `block-${id}`, false, gateBadge(turn, id), () => commandButtons(turn, id)),
      ),
    ),
  ];
}

/** @param {string} block */
function commandsOf(block) {
  const governing = state.start.blocks.find(({ id }) => id === block)?.command;
  return [...(governing ? [governing] : []), ...(RELATED[block] ?? [])].flatMap((group) =>
    offered(group),
  );
}

/** The block's gate, if that is off in this turn. @param {Inspection | null} turn @param {string} block */
function closedGate(turn, block) {
  const gate = state.start.blocks.find(({ id }) => id === block)?.gate;
  const off =
    turn?.switched_off ?? state.room.gates.filter((it) => !it.is_open).map((it) => it.name);
  return off.find((name) => name === gate);
}

/** @param {Inspection | null} turn @param {string} block */
function gateBadge(turn, block) {
  const name = closedGate(turn, block);
  return name && h("span.badge.changed", {}, t("gate-off", { name }));
}

/** @param {Inspection | null} turn @param {string} block */
function commandButtons(turn, block) {
  const gate = closedGate(turn, block);
  const commands = [...(gate ? offered(`capabilities manage ${gate}`) : []), ...commandsOf(block)];
  return h(
    "div.actions.commands",
    {},
    commands.map(({ path, help }) =>
      button("", `/${path}`, () => openCommand(path), {
        title: help,
        id: `${block}-${path.replaceAll(" ", "-")}`,
      }),
    ),
  );
}

/**
 * Its body is made only once it is open, since a prompt is drawn again for each few keys typed.
 * @param {string} block @param {string} id @param {boolean} startsOpen @param {Child} facts @param {() => Child} body
 */
function row(block, id, startsOpen, facts, body) {
  const open = opened.get(id) ?? startsOpen;
  const content = h("div.content", {}, open && body());
  const onclick = () => opened.set(id, !details.hasAttribute("open"));
  const ontoggle = () => content.hasChildNodes() || fill(content, body());
  const summary = h(
    "summary",
    { id: `${id}-summary`, onclick },
    h("b", {}, blockName(block)),
    facts,
  );
  const details = h(
    "details.block",
    { id, open, ontoggle, "data-block": block, style: blockColour(block) },
    summary,
    content,
  );
  return details;
}

/** @param {Inspection} turn @param {number} index @returns {Child} */
function sectionRow(turn, index) {
  const { report, comparison, prices } = turn;
  const { block, heading, pieces, tokens, follows_history } = report.sections[index];
  const isChanged = comparison?.changes.some(
    (it) => it.block === block && (!it.at || it.at[0] === index),
  );
  const isChosen = pieces.some((piece) => piece.score !== undefined || piece.key);
  const partsAt = comparison ? comparison.parts_at : [report.stable_sections, 0];
  const parting = partsAt?.[0] === index ? partsAt[1] : -1;
  const governing = state.start.blocks.find(({ id }) => id === block)?.command;
  const largest = Math.max(...report.sections.map((section) => section.tokens));
  const facts = [
    h(
      "span.remarks",
      {},
      isChanged && h("span.badge.changed", {}, t("changed")),
      gateBadge(turn, block),
      governing && h("code", {}, `/${governing}`),
    ),
    h("span.meter", {}, h("span", { style: { width: `${share(tokens, largest)}%` } })),
    h("span.number", {}, count(tokens)),
    prices && h("span.number.price", {}, `$${((tokens * prices.input) / 1e6).toFixed(5)}`),
  ];
  const body = () => {
    const hidden =
      block === "history" && !showsWholeHistory ? Math.max(0, pieces.length - NEWEST_PIECES) : 0;
    const list = h("div.pieces");
    const from = (/** @type {number} */ first) =>
      pieces.map((_, place) => [
        place === parting && place > 0 && prefixEnd(),
        place >= first && piece(turn, [index, place]),
      ]);
    const showAll = () => {
      showsWholeHistory = true;
      fill(list, from(0));
    };
    fill(
      list,
      hidden > 0 && button(".link", t("show-earlier", { count: hidden }), showAll),
      from(hidden),
    );
    return [heading && h("p.text.lead", {}, heading), list, commandButtons(turn, block)];
  };
  const isConversation = block === "history";
  const twins = report.sections
    .slice(0, index)
    .filter((it) => it.block === block && it.follows_history === follows_history).length;
  const id = `block-${block}${follows_history ? "-after" : ""}${twins > 0 ? `-${twins}` : ""}`;
  return [
    parting === 0 && prefixEnd(),
    row(block, id, isConversation || isChosen || parting > 0, facts, body),
  ];
}

const prefixEnd = () => h("p.prefix-end", {}, t("prefix-ends"));

/** @param {Inspection} turn @param {Place} place */
function piece({ report, edits, bases, comparison, persona_id }, [section, index]) {
  const { source, label, text, tokens, score, key, role } = report.sections[section].pieces[index];
  const { edit, remove, option, server } = edits[section][index];
  const change = comparison?.changes.find(({ at }) => at?.[0] === section && at[1] === index);
  const basis = bases.find((it) => it.source.kind === source.kind && it.source.id === source.id);
  /** @param {string | null} path @param {string} label */
  const action = (path, label) => {
    const values = Object.fromEntries(option ? [option] : []);
    return (
      path &&
      button(".link", label, () => openCommand(path, values, server, persona_id), {
        id: `${path.replaceAll(" ", "-")}-${section}-${index}`,
      })
    );
  };
  return h(
    role === "assistant" ? "div.piece.assistant" : "div.piece",
    {},
    h("p.text", {}, label && h("span.lead", {}, `${label}\n`), text),
    h(
      "div.facts",
      {},
      change && h("span.badge.changed", {}, t(change.before === null ? "new" : "changed")),
      key && h("span.badge", {}, t("fired-on", { key })),
      score !== undefined && h("span.badge", {}, t("score", { score: score.toPrecision(2) })),
      action(edit, t("edit")),
      action(remove, t("remove")),
      h("span.number", {}, count(tokens)),
    ),
    basis && sourceMessages(basis),
  );
}

/** The messages that a note or a chapter rests on. @param {Basis} basis */
function sourceMessages(basis) {
  const { source, count: total } = basis;
  const id = `basis-${source.kind}-${source.id}`;
  const onclick = () => opened.set(id, !details.hasAttribute("open"));
  const key = source.kind === "note" ? "basis-note" : "basis-chapter";
  const title = t(key, { id: String(source.id), count: total });
  const details = h(
    "details.basis",
    { id, open: opened.get(id) ?? false },
    h("summary", { id: `${id}-summary`, onclick }, title),
    quotations(basis),
  );
  return details;
}

/** @param {Basis} basis @returns {Child} */
export function quotations({ count: total, quotes }) {
  return [
    quotes.map(({ time, channel, name, text }) =>
      h("p.text", {}, h("span.lead", {}, `${time} #${channel} ${name}: `), text),
    ),
    quotes.length < total && h("p.lead", {}, t("basis-ends")),
  ];
}

/** @param {Inspection} turn */
function dropped({ report }) {
  const reasons = state.start.drop_reasons;
  const lines = report.dropped.map(({ block, reason, sources, tokens }) => {
    const ids = sources.filter(({ kind }) => NUMBERED.includes(kind)).map(({ id }) => id);
    return h(
      "li",
      {},
      h("b", {}, blockName(block)),
      " ",
      t("dropped-pieces", { count: sources.length, tokens, reason: reasons[reason] }),
      ids.length > 0 && ` [${ids.slice(0, 20).join(", ")}${ids.length > 20 ? ", …" : ""}]`,
    );
  });
  if (report.lacks_tools)
    lines.push(h("li", {}, h("b", {}, blockName("tools")), " ", reasons["over-budget"]));
  return (
    lines.length > 0 && h("div.dropped", {}, h("h3.label", {}, t("dropped")), h("ul", {}, lines))
  );
}
