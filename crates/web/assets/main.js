// Starts the page, and keeps its parts in step with tabane.

import { Refusal, address, call, messageOf, token } from "./api.js";
import { mountChat, showChat } from "./chat.js";
import { openPalette, showProgress } from "./commands.js";
import { listen } from "./connection.js";
import { button, byId, fill, fillOnChange, h, select, switcher } from "./dom.js";
import { t } from "./format.js";
import { acceptDrops, importButton } from "./imports.js";
import { mountInspector, refreshInspector } from "./inspector.js";
import { hearWriting, loadEarlier, setReachable, showLog } from "./log.js";
import { refreshMemory } from "./memory.js";
import { refreshSpending } from "./spending.js";
import {
  FIRST_CHOICE,
  choice,
  choose,
  coalesced,
  isPlayground,
  keep,
  recall,
  settle,
  stale,
  state,
  TERMINAL,
  whenStale,
} from "./state.js";

/** Each refresh plans a turn, and a real channel may be busy. */
const REAL_CHANNEL_DELAY_MS = 700;
let pendingRefresh = 0;

/** What is wrong with the connection, which explains any other trouble. */
let connectionTrouble = "";

/** @param {string} text Blank when all is well. */
function showTrouble(text) {
  const shown = connectionTrouble || text;
  fillOnChange(byId("trouble"), shown, () => shown);
  byId("trouble").hidden = !shown;
}

/** The channel or the server of the last visit may be gone. False if there is nowhere left to go. */
function retreat() {
  const change = choice.channel ? { channel: "" } : FIRST_CHOICE;
  if (JSON.stringify({ ...choice, ...change }) === JSON.stringify(choice)) return false;
  choose(change);
  return true;
}

/** The server whose personas `state.room` holds. */
let loadedHome = "";

const refresh = coalesced(async () => {
  const asked = JSON.stringify(choice);
  /** @type {Room} */
  let room;
  try {
    room = await call("room");
    await loadEarlier(room);
    if (choice.view === "spending") await refreshSpending();
  } catch (error) {
    if (asked !== JSON.stringify(choice) || (error instanceof Refusal && retreat())) return;
    return showTrouble(messageOf(error));
  }
  if (asked !== JSON.stringify(choice)) return;
  // What an owner makes in the terminal's playground would never reach Discord.
  const real = room.servers.find(({ id }) => id !== TERMINAL);
  if (real && !loadedHome && choice.home === TERMINAL && !recall("has chosen a server", false)) {
    settle({ home: real.id, channel: "" });
    stale("room");
    return;
  }
  if (!isPlayground() && !choice.channel && room.channels.length)
    return choose({ channel: room.channels[0].id });
  const isNew = (/** @type {Named} */ { id }) =>
    loadedHome === choice.home && !state.room.personas.some((it) => it.id === id);
  const persona =
    room.personas.find(isNew) ?? room.personas.find(({ id }) => id === choice.persona);
  // The default speaker's name depends on the language, and another name is another person.
  settle({
    persona: persona?.id ?? room.main_persona,
    person: isPlayground() ? room.person : choice.person,
  });
  if (!room.turns.some(({ id }) => id === state.turn)) state.turn = "";
  [state.room, loadedHome] = [room, choice.home];
  showTrouble("");
  showHeader();
  showChat();
  if (choice.view === "memory") refreshMemory();
  else if (choice.view !== "spending") refreshInspector();
});

function showHeader() {
  const isSpending = choice.view === "spending";
  byId("bench").hidden = byId("sides").hidden = isSpending || choice.view === "memory";
  byId("memory").hidden = choice.view !== "memory";
  byId("spending").hidden = !isSpending;
  fillOnChange(byId("top"), [choice.view, choice.home, state.room.servers], header);
}

function header() {
  const isSpending = choice.view === "spending";
  /** @type {[string, string][]} */
  const views = ["playground", "channels", "memory", "spending"].map((view) => [
    view,
    t(`view-${view}`),
  ]);
  const servers = state.room.servers.map(({ id, name }) => [id, name]);
  const changeView = (/** @type {string} */ view) =>
    view === "memory"
      ? choose({ view, memoryOf: isPlayground() ? "playground" : "channels" })
      : choose({ view });
  const isJapanese = state.start.language === "ja";
  const settingsQuery = new URLSearchParams({ token, lang: state.start.language });
  const changeLanguage = () => {
    keep("language", isJapanese ? "en" : "ja");
    location.reload();
  };
  return [
    h("h1", {}, h("img", { src: address("/assets/icon.svg"), alt: "" }), "tabane"),
    switcher("view", views, choice.view, changeView),
    !isSpending &&
      select({ id: "server", "aria-label": t("server") }, servers, choice.home, (home) => {
        keep("has chosen a server", true);
        choose({ home });
      }),
    h(
      "div.actions",
      {},
      importButton(),
      button("", t("commands"), () => openPalette(), { id: "commands" }),
      state.start.has_setup &&
        h("a.button", { id: "settings", href: `/setup?${settingsQuery}` }, t("settings-link")),
      button(".quiet", isJapanese ? "English" : "日本語", changeLanguage, {
        id: "language",
        lang: isJapanese ? "en" : "ja",
      }),
      button(".quiet", "◐", changeTheme, {
        id: "theme",
        "aria-label": t("theme"),
        title: t("theme"),
      }),
    ),
  ];
}

function changeTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  keep("theme", root.dataset.theme);
}

/** A narrow screen shows one side at a time. @param {string} side */
function showSide(side) {
  byId("bench").dataset.side = side;
  fill(
    byId("sides"),
    switcher(
      "side",
      [
        ["chat", t("conversation")],
        ["inspector", t("prompt")],
      ],
      side,
      showSide,
    ),
  );
}

/** @param {PageEvent} event */
function hear(event) {
  if (event.kind === "progress") showProgress(event.text);
  if (event.kind === "writing") hearWriting(event);
  if (event.kind !== "changed" || event.channels?.includes(state.room.channel?.id) === false)
    return;
  if (isPlayground()) return stale("room");
  pendingRefresh ||= setTimeout(() => {
    pendingRefresh = 0;
    stale("room");
  }, REAL_CHANNEL_DELAY_MS);
}

/** @param {string} trouble A text's name, or blank. */
function reportConnection(trouble) {
  connectionTrouble = trouble && t(trouble);
  showTrouble("");
  setReachable(!trouble);
}

document.documentElement.dataset.theme = recall("theme", "");
state.start = await call("start");
document.documentElement.lang = state.start.language;
mountChat();
mountInspector();
showSide("chat");
acceptDrops();
whenStale("room", refresh);
whenStale("prompt", () => {
  showLog();
  refreshInspector();
});
listen(hear, reportConnection);
refresh();
