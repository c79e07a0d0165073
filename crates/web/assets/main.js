// Starts the page, and keeps its parts in step with tabane.

import { Refusal, address, call, messageOf } from "./api.js";
import { forgetTyping, hear, mountChat, showChat, showLog } from "./chat.js";
import { openPalette, showProgress } from "./commands.js";
import { button, byId, fill, h, select, switcher } from "./dom.js";
import { t } from "./format.js";
import { acceptDrops, importButton } from "./imports.js";
import { mountInspector, refreshInspector } from "./inspector.js";
import { refreshMemory } from "./memory.js";
import { refreshSpending } from "./spending.js";
import {
  FIRST_CHOICE,
  TERMINAL,
  choice,
  choose,
  coalesced,
  isPlayground,
  keep,
  recall,
  state,
  whenStale,
} from "./state.js";

/** A real channel's turns happen without telling the page. */
const POLL_MS = 5000;

/** @param {string} text Blank when all is well. */
function showTrouble(text) {
  fill(byId("trouble"), text);
  byId("trouble").hidden = !text;
}

/** The server whose personas `state.room` holds. */
let loadedHome = "";

const refresh = coalesced(async () => {
  const asked = JSON.stringify(choice);
  /** @type {Room} */
  let room;
  try {
    room = await call("room");
    if (choice.view === "spending") await refreshSpending();
  } catch (error) {
    // The server or channel of the last visit may be gone.
    const canRetreat = error instanceof Refusal && (choice.home !== TERMINAL || !isPlayground());
    return canRetreat ? choose(FIRST_CHOICE) : showTrouble(messageOf(error));
  }
  if (asked !== JSON.stringify(choice)) return;
  if (!isPlayground() && !choice.channel && room.channels.length)
    return choose({ channel: room.channels[0].id });
  const isNew = (/** @type {Named} */ { id }) =>
    loadedHome === choice.home && !state.room.personas.some((it) => it.id === id);
  const persona =
    room.personas.find(isNew) ?? room.personas.find(({ id }) => id === choice.persona);
  keep("choice", Object.assign(choice, { persona: persona?.id ?? room.main_persona }));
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
  /** @type {[string, string][]} */
  const views = ["playground", "channels", "memory", "spending"].map((view) => [
    view,
    t(`view-${view}`),
  ]);
  const servers = state.room.servers.map(({ id, name }) => [id, name]);
  const changeView = (/** @type {string} */ view) =>
    view === "memory"
      ? choose({ view, memoryOf: isPlayground() ? "playground" : "channels" })
      : choose({ view, channel: (view !== "channels") === isPlayground() ? choice.channel : "" });
  const isJapanese = state.start.language === "ja";
  const changeLanguage = () => {
    keep("language", isJapanese ? "en" : "ja");
    location.reload();
  };
  fill(
    byId("top"),
    h("h1", {}, h("img", { src: address("/assets/icon.svg"), alt: "" }), "tabane"),
    switcher("view", views, choice.view, changeView),
    !isSpending &&
      select({ id: "server", "aria-label": t("server") }, servers, choice.home, (home) =>
        choose({ home, channel: "" }),
      ),
    h(
      "div.actions",
      {},
      importButton(),
      button("", t("commands"), () => openPalette(), { id: "commands" }),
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
  );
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

function listen() {
  const events = new EventSource(address("/api/events"));
  events.addEventListener("message", ({ data }) => {
    const event = JSON.parse(data);
    if (event.kind === "progress") return showProgress(event.text);
    if (event.kind !== "connected") return hear(event);
    forgetTyping();
    refresh();
  });
  // A browser stops trying once it is refused, which means that the token is another run's.
  events.addEventListener("error", () =>
    showTrouble(t(events.readyState === EventSource.CLOSED ? "restarted" : "connection-lost")),
  );
}

async function pollTurns() {
  if (isPlayground() || document.hidden) return;
  const room = await call("room").catch(() => state.room);
  if (room.turns[0]?.id !== state.room.turns[0]?.id) refresh();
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
listen();
setInterval(pollTurns, POLL_MS);
