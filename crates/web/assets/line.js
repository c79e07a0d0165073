// One line of a playground's conversation, which changes in place so that a selection survives.

import { address, call, messageOf } from "./api.js";
import { press, run } from "./commands.js";
import { button, byId, fill, fillOnChange, h, marked, patch } from "./dom.js";
import { t } from "./format.js";
import { showTurn, state } from "./state.js";

const QUICK_REACTIONS = ["👍", "❤️", "😂", "👎"];

/** Under the conversation. @param {string} text Blank when all is well. */
export const showProblem = (text) => fill(byId("problem"), marked(text));

/** Runs a command whose success shows in the conversation itself. @param {Record<string, string>} query */
export async function runQuietly(query) {
  const reply = await run(query, {});
  showProblem(reply.kind === "answer" && reply.failed ? reply.text : "");
}

/** @param {string} turn */
export function reveal(turn) {
  showTurn(turn);
  document.getElementById("side-inspector")?.click();
}

/** Gives the line's element, and the function that brings it up to date. @param {Line} first */
export function mountLine({ id, kind }) {
  const [face, header, prose] = [h("div"), h("header"), h("div.prose")];
  const [files, footer] = [h("div.files"), h("footer")];
  const element = ["notice", "refresh"].includes(kind)
    ? h(`div.notice.${kind}`, { id: `line-${id}` }, prose, files, footer)
    : h(
        `article.message.${kind}`,
        { id: `line-${id}` },
        face,
        h("div", {}, header, prose, files, footer),
      );
  let shownText = "";

  /** @param {Line} line @param {boolean} opensTurn Whether no earlier line is of its turn. */
  function update({ text, ...line }, opensTurn) {
    if (text !== shownText) patch(prose, marked((shownText = text)));
    const turn = opensTurn && state.room.turns.find(({ id }) => id === line.turn);
    const isInspected = state.turn === line.turn;
    fillOnChange(face, [line.face, line.name], () =>
      line.face
        ? h("img.face", { src: address("/api/avatar", { image: line.face }), alt: "" })
        : h("span.face", { "aria-hidden": true }, [...line.name][0]),
    );
    fillOnChange(header, [line.name, turn && turn.tokens, isInspected], () => [
      h("b", {}, line.name),
      turn &&
        button(".link", t("see-prompt", { tokens: turn.tokens }), () => reveal(turn.id), {
          id: `turn-${turn.id}`,
          "aria-pressed": isInspected,
        }),
    ]);
    fillOnChange(files, line.files, () => line.files.map(attachment));
    fillOnChange(footer, line, () => [
      line.unfinished === "broken" && h("p.hint.broken", {}, t("broke-off")),
      actions(line),
      line.reactions && kind !== "notice" && reactionBar(id, line.reactions),
    ]);
  }
  return { element, update };
}

/** @param {Omit<Line, "text">} line */
function actions({ id, buttons, edit, delete: deletion, retry, undo }) {
  const quiet = (/** @type {Button | undefined} */ it) =>
    it && button("", it.label, () => runQuietly({ ticket: it.ticket }));
  return h(
    buttons.length || retry || undo ? "div.actions" : "div.actions.on-demand",
    {},
    buttons.map((it, index) => button("", it.label, () => press(it), { id: `do-${id}-${index}` })),
    edit && button(".edit", edit.label, () => press(edit), { id: `edit-${id}` }),
    deletion && askingTwice(deletion),
    quiet(retry),
    quiet(undo),
  );
}

/** @param {Button} deletion */
function askingTwice({ label, ticket }) {
  const ask = (/** @type {boolean} */ isAsking) => {
    element.classList.toggle("danger", isAsking);
    element.textContent = isAsking ? t("confirm-delete") : label;
  };
  const onclick = () => (element.classList.contains("danger") ? runQuietly({ ticket }) : ask(true));
  const element = button(".delete", label, onclick, { onblur: () => ask(false) });
  return element;
}

/** @param {string} message @param {NonNullable<Line["reactions"]>} reactions */
function reactionBar(message, reactions) {
  const toggle = (/** @type {string} */ emoji) =>
    call("react", {}, { message, emoji }).catch((error) => showProblem(messageOf(error)));
  const unused = QUICK_REACTIONS.filter((emoji) => reactions.every((it) => it.emoji !== emoji));
  return h(
    "div.reactions",
    {},
    reactions.map(({ emoji, count, is_own }) =>
      button("", `${emoji} ${count}`, () => toggle(emoji), {
        id: `react-${message}-${emoji}`,
        "aria-pressed": is_own,
      }),
    ),
    unused.map((emoji) =>
      button(".on-demand", emoji, () => toggle(emoji), {
        id: `react-${message}-${emoji}`,
        "aria-label": t("react", { emoji }),
      }),
    ),
  );
}

/** @param {Attachment} file */
function attachment({ name, url, is_picture, description }) {
  const src = address("/api/file", { url });
  const onerror = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).replaceWith(h("p.hint", {}, t("file-gone", { name })));
  if (is_picture) return h("img.attachment", { src, alt: description ?? name, onerror });
  if (/\.(ogg|opus)$/i.test(name)) return h("audio.attachment", { src, controls: true, onerror });
  return h("a.attachment", { href: src, download: name }, name);
}
