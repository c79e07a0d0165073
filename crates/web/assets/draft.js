// The unsent message. Each tab has its own, and a new tab begins with the latest of any.

import { keep, keepInTab, recall, recallInTab, state } from "./state.js";

const KEPT_DRAFTS = 10;

/** Earlier releases kept one for all tabs, as `draft`. @returns {string[]} */
const unsent = () => recall("drafts", [recall("draft", "")].filter(Boolean));

export function restoreDraft() {
  state.draft = recallInTab("draft", unsent().at(-1) ?? "");
  keepInTab("draft", state.draft);
}

/** @param {string} text */
export function keepDraft(text) {
  const others = unsent().filter((it) => it !== state.draft && it !== text);
  keep("drafts", [...others, text].filter(Boolean).slice(-KEPT_DRAFTS));
  keep("draft", null);
  keepInTab("draft", text);
  state.draft = text;
}
