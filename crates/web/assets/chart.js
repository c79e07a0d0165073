// Spending by day as stacked bars, with one day's figures written out below them.

import { control, fill, h } from "./dom.js";
import { costOf, count, money, percent, share, t, tokensOf } from "./format.js";

/** Of the largest lines. All others share one grey. */
const COLOURS = ["system", "server_memories", "recall", "conditioning", "documents", "attributes"];

/** The day that is written out. Blank: today. */
let chosenDay = "";

/** @param {number} place */
const colour = (place) => ({ "--colour": `var(--${COLOURS[place] ?? "tools"})` });

/** @param {Sum[]} sums @returns {Sum} */
function added(sums) {
  const all = (/** @type {(sum: Sum) => number} */ part) =>
    sums.reduce((total, sum) => total + part(sum), 0);
  return {
    calls: all((it) => it.calls),
    cost: all((it) => it.cost),
    estimated: all((it) => it.estimated),
    unpriced: all((it) => it.unpriced),
    usage: {
      prompt: all((it) => it.usage.prompt),
      output: all((it) => it.usage.output),
      cache_read: all((it) => it.usage.cache_read),
      cache_write: all((it) => it.usage.cache_write),
    },
  };
}

/** As many lines as there are colours, and the rest as one. @param {LedgerLine[]} lines @param {(sum: Sum) => number} size */
function seriesOf(lines, size) {
  const used = lines.map(({ name, by_day }) => ({ name, by_day, whole: size(added(by_day)) }));
  used.sort((one, other) => other.whole - one.whole);
  const rest = used.slice(COLOURS.length);
  if (rest.length <= 1) return used;
  const by_day = rest[0].by_day.map((_, day) => added(rest.map((it) => it.by_day[day])));
  return [...used.slice(0, COLOURS.length), { name: t("others", { count: rest.length }), by_day }];
}

/** @param {Ledger} ledger @param {LedgerLine[]} lines @param {boolean} isMoney */
export function chart({ days, total }, lines, isMoney) {
  const size = (/** @type {Sum} */ sum) => (isMoney ? sum.cost : tokensOf(sum));
  const written = (/** @type {Sum} */ sum) =>
    isMoney ? costOf(sum) : `${sum.estimated ? "≈ " : ""}${t("tokens", { count: size(sum) })}`;
  const series = seriesOf(lines, size);
  const highest = Math.max(1, ...total.by_day.map(size));
  const step = 10 ** Math.floor(Math.log10(highest));
  const top = Math.ceil(highest / step) * step;

  const figures = h("div.day-figures", { id: "day-figures" });
  const slider = control("input", {
    type: "range",
    id: "day",
    max: days.length - 1,
    "aria-label": t("day"),
  });
  const choose = (/** @type {number} */ index) => {
    const sum = total.by_day[index];
    const heading = `${days[index]}: ${written(sum)}`;
    chosenDay = index === days.length - 1 ? "" : days[index];
    slider.value = String(index);
    slider.setAttribute("aria-valuetext", heading);
    columns.forEach((column, place) => column.classList.toggle("chosen", place === index));
    fill(
      figures,
      h(
        "p",
        {},
        h("b", {}, heading),
        h("small", {}, `${t("cached")}: ${percent(sum.usage.cache_read, sum.usage.prompt)}`),
      ),
      series.map(({ name, by_day }, place) =>
        h(
          "p.legend",
          { style: colour(place) },
          h("span", {}, name),
          h("span", {}, written(by_day[index])),
        ),
      ),
    );
  };
  const columns = days.map((day, index) =>
    h(
      "div.day",
      { onpointerdown: () => choose(index), onmousemove: () => choose(index) },
      series.map(({ by_day }, place) => {
        const height = share(size(by_day[index]), top);
        return height > 0 && h("span", { style: { ...colour(place), height: `${height}%` } });
      }),
      (days.length - 1 - index) % 7 === 0 && h("small", {}, day.slice(5)),
    ),
  );
  slider.addEventListener("input", () => choose(Number(slider.value)));
  choose(days.includes(chosenDay) ? days.indexOf(chosenDay) : days.length - 1);
  const marks = [top, top / 2, 0].map((mark) => h("small", {}, (isMoney ? money : count)(mark)));
  return [
    h(
      "div.chart",
      {},
      h("div.axis", { "aria-hidden": true }, marks),
      h("div.days", { "aria-hidden": true }, columns),
      slider,
    ),
    figures,
  ];
}
