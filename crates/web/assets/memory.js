// The memory view: a channel's story, and what is known of each person.

import { call, messageOf } from "./api.js";
import { button, byId, control, fill, h, marked, select, switcher } from "./dom.js";
import { entryList, refreshSources, strayEditors } from "./entries.js";
import { count, t } from "./format.js";
import { choice, choose, coalesced, homeName, isPlayground, state, whereabouts } from "./state.js";

const SEARCH_CHARS = 200;
const SEARCH_AFTER_MS = 200;

const search = control("input", { type: "search", id: "memory-search", maxlength: SEARCH_CHARS });
const choosers = h("div.choosers");
const reach = h("p.hint");
const outcome = h("div.outcome", { id: "memory-outcome" });
const body = h("div.remembered");

/** Whose entries are on show, and each list's page. @type {Record<string, string>} */
let wanted = {};
/** What is on show, or why nothing is. @type {MemoryView | string} */
let view = "";
/** The server and channel that `wanted` is for. */
let place = "";
let showsSecrets = false;

/** @returns {Promise<MemoryView>} */
const read = () => call("memory", { ...wanted, search: search.value });

/** @param {MemoryView | string} from */
function entriesOf(from) {
  if (typeof from === "string") return [];
  const { chapters, threads, memories, notes, secrets, profile } = from;
  return [...profile, ...[chapters, threads, memories, notes, secrets].flatMap((it) => it.items)];
}

/** @type {import("./entries.js").Host} */
const host = {
  redraw: draw,
  reread: async (key) => entriesOf(await read()).find((it) => it.key === key),
  report: (told) =>
    fill(
      outcome,
      told,
      told && button(".quiet", "✕", () => fill(outcome), { "aria-label": t("close") }),
    ),
};

function mount() {
  let timer = 0;
  search.placeholder = search.ariaLabel = t("search-memory");
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => want(wanted.about ? { about: wanted.about } : {}), SEARCH_AFTER_MS);
  });
  fill(byId("memory"), h("div.bar", {}, choosers, search), reach, body, outcome);
}

/** @param {Record<string, string>} query */
function want(query) {
  wanted = query;
  refreshMemory();
}

export const refreshMemory = coalesced(async () => {
  if (!search.isConnected) mount();
  const now = `${whereabouts().server} ${state.room.channel.id}`;
  if (place !== now) {
    [place, wanted, showsSecrets] = [now, {}, false];
    fill(outcome);
  }
  showChoosers();
  const before = JSON.stringify(view);
  view = await read().catch(messageOf);
  refreshSources(entriesOf(view));
  // Drawing would take away the reader's selection.
  if (JSON.stringify(view) !== before) draw();
});

function showChoosers() {
  const { channel, channels } = state.room;
  const all = channels.some((it) => it.id === channel.id) ? channels : [channel, ...channels];
  const named = all.filter((it) => it.name);
  const value = (/** @type {Named} */ { id, name }) => (isPlayground() ? name : id);
  fill(
    choosers,
    switcher(
      "memory-of",
      [
        ["playground", t("view-playground")],
        ["channels", t("view-channels")],
      ],
      choice.memoryOf,
      (memoryOf) => memoryOf !== choice.memoryOf && choose({ memoryOf }),
    ),
    named.length > 0 &&
      select(
        { id: "memory-channel", "aria-label": t("channel") },
        named.map((it) => [value(it), `#${it.name}`]),
        value(channel),
        (channel) => choose({ channel }),
      ),
  );
  fill(
    reach,
    t(isPlayground() ? "memory-of-playground" : "memory-of-server", { name: homeName() }),
  );
}

function draw() {
  const stray = strayEditors(entriesOf(view));
  const typing = document.activeElement;
  fill(
    body,
    stray.length > 0 && h("section.wide", {}, h("p.hint", {}, t("entry-not-shown")), stray),
    typeof view === "string"
      ? h("div.prose.unavailable.wide", { role: "status" }, marked(view))
      : [
          view.remarks.map((it) => h("div.caution.prose.wide", {}, marked(it))),
          story(view),
          people(view),
        ],
  );
  // Moving an editor into the new list has taken the keyboard from it.
  if (typing instanceof HTMLElement && typing.isConnected) typing.focus({ preventScroll: true });
}

/** @param {string} name @param {Paged<unknown>} list */
function pager(name, { number, pages }) {
  /** @param {number} to @param {string} key */
  const turn = (to, key) =>
    button("", t(key), () => want({ ...wanted, [name]: String(to) }), {
      id: `${name}-${key}`,
      disabled: to < 0 || to >= pages,
    });
  return (
    pages > 1 &&
    h(
      "div.pager",
      {},
      turn(number - 1, "previous"),
      h("span.hint", {}, t("page-of", { number: number + 1, pages })),
      turn(number + 1, "next"),
    )
  );
}

/** @param {string} title @param {Paged<unknown>} list */
const counted = (title, { total }) => [title, h("span.count", {}, count(total))];

/** @param {string} name @param {Paged<Entry>} list */
const paged = (name, list) => [entryList(list.items, host), pager(name, list)];

/** @param {string} name @param {string} title @param {Paged<Entry>} list */
const part = (name, title, list) =>
  list.total > 0 &&
  h("div.part", { id: name }, h("h3.label", {}, counted(title, list)), paged(name, list));

/** @param {string} otherwise */
const nothing = (otherwise) => h("p.hint", {}, search.value.trim() ? t("no-match") : otherwise);

/** @param {MemoryView} view */
function story({ threads, chapters }) {
  return h(
    "section",
    { id: "story" },
    h("h2", {}, t("block-story")),
    part("threads", t("open-threads"), threads),
    part("chapters", t("chapters"), chapters) || nothing(t("no-chapters")),
  );
}

/** @param {MemoryView} view */
function people({ people: list, about, profile, memories, notes, secrets }) {
  /** @param {string} id @param {Child} label */
  const pick = (id, label) => {
    const show = () => {
      const { chapters = "0", threads = "0", people = "0" } = wanted;
      showsSecrets = false;
      want({ chapters, threads, people, ...(id && { about: id }) });
    };
    return button("", label, show, { id: `about-${id}`, "aria-pressed": id === (about?.id ?? "") });
  };
  const folded = h(
    "details.part",
    { id: "secrets", open: showsSecrets },
    h(
      "summary.label",
      { id: "secrets-summary", onclick: () => (showsSecrets = !folded.hasAttribute("open")) },
      counted(t("secrets"), secrets),
    ),
    paged("secrets", secrets),
  );
  const isEmpty = profile.length + memories.total + notes.total + secrets.total === 0;
  return h(
    "section",
    { id: "people" },
    h("h2", {}, t("what-is-known")),
    h(
      "div.actions.subjects",
      { role: "group" },
      pick("", t("whole-server")),
      list.items.map((it) => pick(it.id, [it.name, h("span.count", {}, count(it.count))])),
    ),
    pager("people", list),
    h("h3", {}, about ? [about.name, " ", h("small", {}, `@${about.handle}`)] : t("whole-server")),
    profile.length > 0 && h("div.part", { id: "profile" }, entryList(profile, host)),
    part("memories", t("memories"), memories),
    part("notes", t("notes"), notes),
    secrets.total > 0 && folded,
    isEmpty && nothing(t("nothing-known")),
  );
}
