// What the models have cost: by day, server and model, beside the caps.

import { call } from "./api.js";
import { chart } from "./chart.js";
import { button, byId, fill, h, marked, switcher } from "./dom.js";
import { costOf, count, money, percent, share, t, tokensOf } from "./format.js";
import { figure } from "./inspector.js";

/** Of a table, until the others are asked for. */
const FIRST_ROWS = 20;

const shown = { grouping: "by_server", measure: "" };
/** The titles of the tables that are shown whole. @type {Set<string>} */
const unfolded = new Set();

export async function refreshSpending() {
  show(await call("spending"));
}

/** @param {Sum} sum */
const tokenCount = (sum) => `${sum.estimated ? "≈ " : ""}${count(tokensOf(sum))}`;

/** @param {Cap | null} cap @param {LedgerLine} line */
function capText(cap, { can_cost_money }) {
  if (!cap) return "–";
  if ("tokens" in cap) return t("tokens", { count: cap.tokens });
  return can_cost_money ? money(cap.money) : t("does-not-bind", { cap: money(cap.money) });
}

/** How much of its monthly cap a line has used, as the cap counts it. @param {LedgerLine} line */
function gauge(line) {
  const { month, counted, of_other_payer: other, monthly_cap: cap } = line;
  const isMoney = cap && "money" in cap;
  if (!cap || (isMoney && !line.can_cost_money)) return h("span.gauge", {}, capText(cap, line));
  const [used, spent, limit] = isMoney
    ? [counted.cost, month.cost + other.cost, cap.money]
    : [counted.tokens, tokensOf(month) + tokensOf(other), cap.tokens];
  // A cap of nothing is always used up.
  const [part, whole] = limit > 0 ? [used, limit] : [1, 1];
  const reserved = isMoney ? money(used - spent) : t("tokens", { count: used - spent });
  return h(
    "span.gauge",
    {},
    h(
      share(part, whole) >= 80 ? "span.meter.near" : "span.meter",
      {},
      h("span", { style: { width: `${share(part, whole)}%` } }),
    ),
    t("of-cap", { share: percent(part, whole), cap: capText(cap, line) }),
    used > spent && h("small", {}, t("with-reserved", { amount: reserved })),
    isMoney && month.unpriced > 0 && h("small", {}, t("not-counted", { count: month.unpriced })),
  );
}

/** @param {Ledger} ledger */
function figures({ total, notes }) {
  const { usage, calls } = total.month;
  /** @param {string} label @param {LedgerLine} line @param {string} remark */
  const capped = (label, line, remark) =>
    h("div.figure", {}, h("span.label", {}, label), gauge(line), h("small", {}, remark));
  const isIdle = total.daily_cap && "money" in total.daily_cap && !total.can_cost_money;
  return h(
    "div.figures",
    {},
    figure(t("this-month"), costOf(total.month), t("calls", { count: calls })),
    figure(
      t("measure-tokens"),
      tokenCount(total.month),
      t("usage", { prompt: usage.prompt, output: usage.output }),
    ),
    figure(
      t("cached"),
      percent(usage.cache_read, usage.prompt),
      t("cached-reported", { count: usage.cache_read }),
    ),
    capped(
      t("budget"),
      total,
      isIdle ? t("nothing-priced") : t("daily-share", { cap: capText(total.daily_cap, total) }),
    ),
    capped(
      t("spent-on-notes"),
      notes,
      `${costOf(notes.month)} · ${t("calls", { count: notes.month.calls })}`,
    ),
  );
}

/** @param {Ledger} ledger */
function show(ledger) {
  const { total, remarks } = ledger;
  const measure = shown.measure || (total.by_day.some((day) => day.cost > 0) ? "cost" : "tokens");
  const lines = shown.grouping === "by_server" ? ledger.by_server : ledger.by_model;
  /** @param {keyof typeof shown} what */
  const change = (what) => (/** @type {string} */ value) => {
    shown[what] = value;
    show(ledger);
  };
  fill(
    byId("spending"),
    figures(ledger),
    remarks.map((remark) => h("div.caution.prose", {}, marked(remark))),
    total.month.estimated > 0 &&
      h("p.hint", {}, t("estimated-calls", { count: total.month.estimated })),
    h(
      "section",
      {},
      h(
        "div.spread",
        {},
        h("h2", {}, t("by-day")),
        switcher(
          "grouping",
          [
            ["by_server", t("server")],
            ["by_model", t("model")],
          ],
          shown.grouping,
          change("grouping"),
        ),
        switcher(
          "measure",
          [
            ["cost", t("cost")],
            ["tokens", t("measure-tokens")],
          ],
          measure,
          change("measure"),
        ),
      ),
      lines.length ? chart(ledger, lines, measure === "cost") : h("p.hint", {}, t("nothing-spent")),
    ),
    table(ledger, t("server"), ledger.by_server, true),
    table(ledger, t("model"), ledger.by_model, false),
    ledger.own_keys.length > 0 && table(ledger, t("own-keys"), ledger.own_keys, true),
    h("p.hint", {}, t("spending-notes")),
  );
}

/** @param {Ledger} ledger @param {string} title @param {LedgerLine[]} lines @param {boolean} hasCaps */
function table(ledger, title, lines, hasCaps) {
  if (!lines.length) return null;
  /** @type {[heading: string, cell: (line: LedgerLine) => Child][]} */
  const columns = [
    [t("this-month"), ({ month }) => costOf(month)],
    [t("measure-tokens"), ({ month }) => tokenCount(month)],
    [t("cached"), ({ month }) => percent(month.usage.cache_read, month.usage.prompt)],
  ];
  if (hasCaps)
    columns.push(
      [t("monthly-cap"), gauge],
      [t("member-cap"), (line) => capText(line.daily_cap, line)],
    );
  const listed = unfolded.has(title) ? lines : lines.slice(0, FIRST_ROWS);
  const rows = listed.map((line) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, line.name),
      columns.map(([heading, cell]) => h("td", { "data-label": heading }, cell(line))),
    ),
  );
  const headings = [title, ...columns.map(([heading]) => heading)];
  const head = headings.map((heading) => h("th", { scope: "col" }, heading));
  const unfold = () => {
    unfolded.add(title);
    show(ledger);
  };
  return h(
    "section",
    { "aria-label": title },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows)),
    listed.length < lines.length && button("", t("show-all", { count: lines.length }), unfold),
  );
}
