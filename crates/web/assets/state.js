// What the page is looking at, and what it keeps in the browser between visits.

/** The terminal's server, which always has a playground. */
export const TERMINAL = "1";

/** @param {"localStorage" | "sessionStorage"} storage */
function kept(storage) {
  return {
    /** @template T @param {string} key @param {T} otherwise @returns {T} */
    recall(key, otherwise) {
      try {
        return JSON.parse(window[storage].getItem(key) ?? "null") ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /** @param {string} key @param {unknown} value `null` forgets it. */
    keep(key, value) {
      try {
        if (value === null) window[storage].removeItem(key);
        else window[storage].setItem(key, JSON.stringify(value));
      } catch {
        // Storage is full or switched off, and the page works without it.
      }
    },
  };
}

export const { recall, keep } = kept("localStorage");
export const { recall: recallInTab, keep: keepInTab } = kept("sessionStorage");

export const FIRST_CHOICE = {
  view: "playground",
  /** The view whose channel the memory view shows. */
  memoryOf: "playground",
  home: TERMINAL,
  channel: "",
  person: "",
  persona: "",
};

/** A playground's `channel` is a name, and a real one an id. A new tab begins with the latest of any. */
export const choice = { ...FIRST_CHOICE, ...recallInTab("choice", recall("choice", {})) };

export const state = {
  start: /** @type {Start} */ ({}),
  room: /** @type {Room} */ ({}),
  /** A kept turn's id, or blank for the next turn. */
  turn: "",
  draft: "",
};

export const isPlayground = () =>
  (choice.view === "memory" ? choice.memoryOf : choice.view) !== "channels";

export const whereabouts = () => ({
  server: isPlayground() ? `-${choice.home}` : choice.home,
  channel: choice.channel,
  person: choice.person,
});

export const homeName = () => state.room.servers.find(({ id }) => id === choice.home)?.name ?? "";

export const personaName = () =>
  state.room.personas.find(({ id }) => id === choice.persona)?.name ?? "";

/**
 * `room`: something may have changed, so load it all again. `prompt`: only the inspector is stale.
 * @typedef {"room" | "prompt"} Staleness
 */

/** @param {Staleness} what */
export const stale = (what) => dispatchEvent(new Event(`stale-${what}`));

/** @param {Staleness} what @param {() => unknown} refresh */
export const whenStale = (what, refresh) => addEventListener(`stale-${what}`, refresh);

/** Going to another server, or to its playground, comes back to where one was there. @param {Partial<typeof choice>} change */
export function choose(change) {
  const left = whereabouts().server;
  keep(`place ${left}`, { channel: choice.channel, persona: choice.persona });
  Object.assign(choice, change);
  const { server } = whereabouts();
  if (server !== left)
    Object.assign(choice, { channel: "" }, recall(`place ${server}`, {}), change);
  keep("choice", choice);
  keepInTab("choice", choice);
  state.turn = "";
  stale("room");
}

/** Keeps what the page has chosen for the reader. @param {Partial<typeof choice>} change */
export function settle(change) {
  if (JSON.stringify({ ...choice, ...change }) === JSON.stringify(choice)) return;
  keep("choice", Object.assign(choice, change));
  if (recallInTab("choice", null)) keepInTab("choice", choice);
}

/** @param {string} turn */
export function showTurn(turn) {
  state.turn = turn;
  stale("prompt");
}

/**
 * Runs `work` one at a time. Calls that come meanwhile are answered by one more run.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
