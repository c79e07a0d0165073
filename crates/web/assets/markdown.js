// Discord's Markdown: simple-markdown, which Discord's own client builds on, with Discord's rules.

import SimpleMarkdown from "./simple-markdown.js";

/** @import { Rule, State } from "./simple-markdown.js" */

const { defaultRules, inlineRegex, parserFor } = SimpleMarkdown;
const MAX_LIST_DEPTH = 10;

/** @param {string} shape @param {string | Marked[]} content @returns {Marked} */
const element = (shape, content, attributes = {}) => ({
  type: "element",
  shape,
  content,
  attributes,
});

/** A rule that is tried before the library's. @param {Rule["match"]} match @param {Rule["parse"]} parse */
const rule = (match, parse) => ({ order: -1, match, parse });

/** @param {RegExp} pattern @param {(state: State) => unknown} isAllowed @returns {Rule["match"]} */
const atLineStart =
  (pattern, isAllowed = () => true) =>
  (source, state) =>
    (state.prevCapture?.[0] ?? "\n").endsWith("\n") && isAllowed(state)
      ? pattern.exec(source)
      : null;

/** The state for what is inside a block. @param {State} state @param {object} marks */
const within = (state, marks) => ({ ...state, prevCapture: null, ...marks });

/** @param {RegExp} pattern Its groups are the mark and the rest. @param {(mark: string) => string} shape */
const titleRule = (pattern, shape) =>
  rule(
    atLineStart(pattern, (state) => !state.inTitle),
    ([, mark, text], parse, state) =>
      element(shape(mark), parse(text, within(state, { inTitle: true }))),
  );

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const TIME_STYLES = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNIT_SECONDS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
];

/** @param {number} seconds @param {string} style */
function time(seconds, style) {
  const language = document.documentElement.lang || undefined;
  const written = (/** @type {string} */ style) =>
    new Date(seconds * 1000).toLocaleString(language, TIME_STYLES[style]);
  if (style !== "R") return element("time", written(style), { title: written("F") });
  const ahead = seconds - Date.now() / 1000;
  const [unit, size] = UNIT_SECONDS.find(([, size]) => Math.abs(ahead) >= size) ?? ["second", 1];
  const relative = new Intl.RelativeTimeFormat(language).format(Math.round(ahead / size), unit);
  return element("time", relative, { title: written("F") });
}

/** @param {Event} event */
function reveal(event) {
  const spoiler = /** @type {HTMLElement} */ (event.currentTarget);
  const isOtherKey = event instanceof KeyboardEvent && !["Enter", " "].includes(event.key);
  if (isOtherKey || spoiler.ariaExpanded === "true") return;
  event.preventDefault();
  spoiler.ariaExpanded = "true";
}

const { escape, autolink, url, link, em, strong, u, del, inlineCode, text } = defaultRules;

const parse = parserFor({
  ...{ escape, autolink, url, em, strong, u, del, inlineCode },
  // The library's own pattern takes minutes over a long run of `[a](`.
  link: {
    ...link,
    match: inlineRegex(/^\[([^[\]\n]+)\]\(<?(https?:\/\/(?:[^\s()<>]|\([^\s()]*\))+)>?\)/),
  },
  // A run of text ends with its line, so that the next may begin a block, and before a link.
  text: {
    ...text,
    match: inlineRegex(/^(?:\n|[^]+?(?=[^0-9A-Za-z \u00c0-\uffff]|https?:\/\/|$))/),
  },
  shrug: rule(inlineRegex(/^¯\\_\(ツ\)_\/¯/), ([content]) => ({ type: "text", content })),
  codeBlock: rule(inlineRegex(/^```(?:[\w+#.-]+\n)?\n*([^]+?)\n?```\n?/), ([, code]) =>
    element("pre", code),
  ),
  spoiler: rule(inlineRegex(/^\|\|([^]+?)\|\|/), ([, hidden], parse, state) =>
    element("span.spoiler", parse(hidden, state), {
      role: "button",
      tabindex: 0,
      "aria-expanded": false,
      onclick: reveal,
      onkeydown: reveal,
    }),
  ),
  time: rule(inlineRegex(/^<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/), ([, seconds, style]) =>
    time(Number(seconds), style ?? "f"),
  ),
  heading: titleRule(/^(#{1,3}) +(\S.*)\n?/, (mark) => `span.heading.level-${mark.length}`),
  subtext: titleRule(/^(-#) +(\S.*)\n?/, () => "small.subtext"),
  quote: rule(
    atLineStart(/^(?: *>>> ([^]*)|(?: *> .*\n?)+)/, (state) => !state.inQuote),
    ([lines, rest], parse, state) => {
      const quoted = rest ?? lines.replace(/^ *> /gm, "").replace(/\n$/, "");
      return element("blockquote", parse(quoted, within(state, { inQuote: true })));
    },
  ),
  list: rule(
    atLineStart(
      /^( *)(?:[-*] +\S.*\n?(?:\1(?:[-*] | +)\S.*\n?)*|(\d{1,9})\. +\S.*\n?(?:\1(?:\d{1,9}\. | +)\S.*\n?)*)/,
      (state) => !state.inTitle && Number(state.depth ?? 0) < MAX_LIST_DEPTH,
    ),
    ([lines, indent, start], parse, state) => {
      const bullet = new RegExp(`^${indent}(?:[-*]|\\d+\\.) +`, "m");
      const inner = { depth: Number(state.depth ?? 0) + 1 };
      const items = lines.split(bullet).slice(1);
      return element(
        start ? "ol" : "ul",
        items.map((item) => element("li", parse(item.trimEnd(), within(state, inner)))),
        { start },
      );
    },
  ),
});

/** @type {Record<string, string>} */
const TAGS = { em: "em", strong: "strong", u: "u", del: "s", inlineCode: "code" };

/** @param {Marked[]} pieces @returns {(Marked | string)[]} */
function simplified(pieces) {
  /** @type {(Marked | string)[]} */
  const all = [];
  for (const piece of pieces) {
    if (piece.type !== "text") all.push(asElement(piece));
    else if (typeof all.at(-1) === "string") all[all.length - 1] += String(piece.content);
    else all.push(String(piece.content));
  }
  return all;
}

/** @param {Marked} piece */
function asElement(piece) {
  if (piece.type === "element") return piece;
  if (piece.type !== "link") return element(TAGS[piece.type], piece.content);
  const href = piece.target ?? "";
  return /^https?:\/\//i.test(href)
    ? element("a", piece.content, { href, title: href, target: "_blank", rel: "noreferrer" })
    : element("span", piece.content);
}

/**
 * @param {string} source
 * @param {(shape: string, attributes: Record<string, unknown>, children: Child) => Node} build
 */
export function markdown(source, build) {
  /** @param {string | Marked[]} content @returns {(Node | string)[]} */
  const built = (content) =>
    typeof content === "string"
      ? [content]
      : simplified(content).map((it) =>
          typeof it === "string"
            ? it
            : build(it.shape ?? "", it.attributes ?? {}, built(it.content)),
        );
  try {
    return built(parse(source, { inline: true }));
  } catch {
    // Marks can be nested deeper than the stack allows.
    return [source];
  }
}
