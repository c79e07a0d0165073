// The inspector's other tabs: changes, tools, gates and the raw request.

import { answer, run } from "./commands.js";
import { button, control, download, fill, h } from "./dom.js";
import { blockColour, blockName, t } from "./format.js";
import { choice, homeName, state, TERMINAL } from "./state.js";

/** Pictures are in the request as base64, of which a browser draws megabytes slowly. */
const LONGEST_SHOWN = 200_000;

/** What can be said of a logged turn's request, by the turn's state. @type {Record<string, string>} */
const REQUEST_TEXTS = {
  answered: "request-sent",
  silent: "request-sent",
  "turned-away": "request-turned-away",
  "never-sent": "request-never-sent",
};

/** Why a gate did not move. It outlasts the drawing that follows every command. */
const failure = h("div");

/** @param {Inspection} turn @returns {Child} */
export function changes({ comparison, report, tokens }) {
  if (!comparison) return h("p.hint", {}, t("no-previous-turn"));
  const rows = comparison.changes.map(({ block, at, before }) => {
    const now = at && report.sections[at[0]].pieces[at[1]].text;
    const kind = now === null ? "gone" : before === null ? "new" : "changed";
    return h(
      "div.card",
      { style: blockColour(block) },
      h("header", {}, h("b", {}, blockName(block)), h("span.badge", {}, t(kind))),
      h("p.text", {}, difference(before ?? "", now ?? "")),
    );
  });
  return [
    h(
      "p.hint",
      {},
      t("against-previous", {
        before: comparison.tokens_before,
        now: tokens,
        prefix: comparison.prefix_tokens,
      }),
    ),
    comparison.has_other_model && h("p.hint", {}, t("other-model")),
    comparison.has_other_tools && h("p.hint", {}, t("other-tools")),
    rows.length ? rows : h("p.hint", {}, t("nothing-changed")),
  ];
}

/** Marks what lies between the common opening and the common ending. @param {string} before @param {string} now */
function difference(before, now) {
  const words = new Intl.Segmenter(undefined, { granularity: "word" });
  const [old, fresh] = [before, now].map((text) =>
    [...words.segment(text)].map(({ segment }) => segment),
  );
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [removed, added] = [old, fresh].map((all) => all.slice(head, all.length - tail).join(""));
  return [
    fresh.slice(0, head).join(""),
    removed && h("del", {}, removed),
    added && h("ins", {}, added),
    fresh.slice(fresh.length - tail).join(""),
  ];
}

/** @param {Inspection} turn @returns {Child} */
export function tools({ report, sent }) {
  const style = blockColour("tools");
  const isRunning = sent?.status.state === "running";
  const uses = sent?.tool_uses.map(({ call, result }) =>
    h(
      "div.card",
      { style },
      h(
        "header",
        {},
        h("code", {}, call.name),
        result.is_error && h("span.badge.changed", {}, t("tool-failed")),
      ),
      h("pre", {}, call.arguments),
      h("p.text", {}, `→ ${result.text}`),
    ),
  );
  return [
    uses && [
      h("h3.label", {}, t("tool-calls")),
      uses.length ? uses : h("p.hint", {}, t(isRunning ? "no-tool-calls-yet" : "no-tool-calls")),
    ],
    h(
      "h3.label",
      {},
      t("tools-offered", { count: report.tools.length, tokens: report.tool_tokens }),
    ),
    report.tools.map(({ name, description }) =>
      h("div.card", { style }, h("header", {}, h("code", {}, name)), h("p.text", {}, description)),
    ),
  ];
}

/** @returns {Child} */
export function gates() {
  const rows = state.room.gates.map(({ name, path, help, is_open }) => {
    const onchange = async () => {
      fill(failure);
      const reply = await run({ path }, { enabled: String(toggle.checked) });
      if (reply.kind !== "answer" || !reply.failed) return;
      toggle.checked = is_open;
      fill(failure, answer(reply));
    };
    const toggle = control("input", {
      type: "checkbox",
      role: "switch",
      id: `gate-${name}`,
      checked: is_open,
      onchange,
    });
    return h("label.gate", {}, toggle, h("code", {}, name), h("span", {}, help));
  });
  return [
    h(
      "p.reach.shared",
      {},
      t(choice.home === TERMINAL ? "reach-terminal" : "reach-shared", { name: homeName() }),
    ),
    failure,
    h("div.rows", {}, rows),
  ];
}

/** @param {Inspection} turn @returns {Child} */
export function request({ request, sent }) {
  const indented = JSON.stringify(JSON.parse(request), null, 2);
  const save = button(".primary", t("download-request"), () => download("request.json", request), {
    id: "download-request",
  });
  return [
    h(
      "div.spread",
      {},
      h(
        "p.hint",
        {},
        t(sent ? (REQUEST_TEXTS[sent.status.state] ?? "request-last") : "request-next"),
      ),
      save,
    ),
    h(
      "pre.request",
      { tabindex: 0 },
      indented.slice(0, LONGEST_SHOWN),
      indented.length > LONGEST_SHOWN && "…",
    ),
  ];
}
