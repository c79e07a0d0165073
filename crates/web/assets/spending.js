// What the models have cost: by day, server and model, beside the caps.

import { call } from "./api.js";
import { byId, fill, h, switcher } from "./dom.js";
import { count, money, percent, share, t } from "./format.js";
import { figure } from "./inspector.js";

const COLOURS = [
  "system",
  "server_memories",
  "recall",
  "attributes",
  "participants",
  "lore",
  "history",
];

const shown = { grouping: "by_server", measure: "" };

export async function refreshSpending() {
  show(await call("spending"));
}

/** @param {Sum} sum */
const tokensOf = ({ usage }) => usage.prompt + usage.output;

/** @param {number} index */
const colour = (index) => ({
  "--colour": `var(--${COLOURS[Math.min(index, COLOURS.length - 1)]})`,
});

/** @param {Cap | null} cap */
function capText(cap) {
  if (!cap) return "–";
  return "money" in cap ? money(cap.money) : t("tokens", { count: cap.tokens });
}

/** How much of its monthly cap a line has used. @param {LedgerLine} line */
function gauge({ month, monthly_cap: cap }) {
  if (!cap) return "–";
  const [used, limit] = "money" in cap ? [month.cost, cap.money] : [tokensOf(month), cap.tokens];
  const meter = h(
    share(used, limit) >= 80 ? "span.meter.near" : "span.meter",
    {},
    h("span", { style: { width: `${share(used, limit)}%` } }),
  );
  return h(
    "span.gauge",
    {},
    meter,
    t("of-cap", { share: percent(used, limit), cap: capText(cap) }),
  );
}

/** @param {Ledger} ledger */
function show(ledger) {
  const { total, notes } = ledger;
  const { usage, cost, calls } = total.month;
  const measure = shown.measure || (total.by_day.some((day) => day.cost > 0) ? "cost" : "tokens");
  const lines = shown.grouping === "by_server" ? ledger.by_server : ledger.by_model;
  /** @param {keyof typeof shown} what */
  const change = (what) => (/** @type {string} */ value) => {
    shown[what] = value;
    show(ledger);
  };
  fill(
    byId("spending"),
    h(
      "div.figures",
      {},
      figure(t("this-month"), money(cost), t("calls", { count: calls })),
      figure(
        t("measure-tokens"),
        count(tokensOf(total.month)),
        t("usage", { prompt: usage.prompt, output: usage.output }),
      ),
      figure(
        t("cached"),
        percent(usage.cache_read, usage.prompt),
        t("cached-reported", { count: usage.cache_read }),
      ),
      h(
        "div.figure",
        {},
        h("span.label", {}, t("budget")),
        gauge(total),
        h("small", {}, t("daily-share", { cap: capText(total.daily_cap) })),
      ),
      h(
        "div.figure",
        {},
        h("span.label", {}, t("spent-on-notes")),
        gauge(notes),
        h("small", {}, `${money(notes.month.cost)} · ${t("calls", { count: notes.month.calls })}`),
      ),
    ),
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
    lines.length > 0 && [
      table(t("server"), ledger.by_server, true),
      table(t("model"), ledger.by_model, false),
    ],
    h("p.hint", {}, t("spending-notes")),
  );
}

/** @param {Ledger} ledger @param {LedgerLine[]} lines @param {boolean} isMoney */
function chart({ days, total }, lines, isMoney) {
  const size = (/** @type {Sum} */ sum) => (isMoney ? sum.cost : tokensOf(sum));
  const written = isMoney ? money : count;
  const highest = Math.max(1, ...total.by_day.map(size));
  const step = 10 ** Math.floor(Math.log10(highest));
  const top = Math.ceil(highest / step) * step;
  const columns = days.map((day, index) => {
    const sum = total.by_day[index];
    const parts = lines.map((line) => size(line.by_day[index]));
    const details = lines.flatMap(({ name }, place) =>
      parts[place] ? [`${name}: ${written(parts[place])}`] : [],
    );
    const title = [
      `${day}: ${written(size(sum))}`,
      `${t("cached")}: ${percent(sum.usage.cache_read, sum.usage.prompt)}`,
      ...details,
    ].join("\n");
    const stack = parts.map(
      (part, place) =>
        part > 0 && h("span", { style: { ...colour(place), height: `${share(part, top)}%` } }),
    );
    return h(
      "div.day",
      { title, role: "img", "aria-label": title },
      stack,
      (days.length - 1 - index) % 5 === 0 && h("small", {}, day.slice(5)),
    );
  });
  return [
    h(
      "div.chart",
      {},
      h(
        "div.axis",
        {},
        [top, top / 2, 0].map((mark) => h("small", {}, written(mark))),
      ),
      h("div.days", {}, columns),
    ),
    h(
      "div.legend",
      {},
      lines.map(({ name }, place) => h("span", { style: colour(place) }, name)),
    ),
  ];
}

/** @param {string} title @param {LedgerLine[]} lines @param {boolean} hasCaps */
function table(title, lines, hasCaps) {
  const headings = [
    title,
    t("this-month"),
    t("measure-tokens"),
    t("cached"),
    ...(hasCaps ? [t("monthly-cap"), t("member-cap")] : []),
  ];
  const rows = lines.map((line) => {
    const { cost, usage } = line.month;
    const cells = [
      money(cost),
      count(tokensOf(line.month)),
      percent(usage.cache_read, usage.prompt),
      ...(hasCaps ? [gauge(line), capText(line.daily_cap)] : []),
    ];
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, line.name),
      cells.map((cell) => h("td", {}, cell)),
    );
  });
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  return h(
    "section",
    { tabindex: 0, "aria-label": title },
    h("table", {}, head, h("tbody", {}, rows)),
  );
}
