// tabane's events, over one connection for all the tabs: a browser allows only six to a host.

import { address, token } from "./api.js";

/** tabane sends a sign of life every three seconds. */
const SILENCE_MS = 10_000;

/**
 * A hidden tab may be frozen, so only visible ones hold the connection, and each catches up when shown.
 * @param {(event: PageEvent) => void} hear
 * @param {(trouble: "" | "silent" | "connection-lost" | "restarted") => void} report
 */
export function listen(hear, report) {
  const tabs = new BroadcastChannel(`events ${token}`);
  let [watchdog, isTroubled, visible] = [0, false, new AbortController()];

  /** @type {typeof report} */
  function setTrouble(trouble) {
    clearTimeout(watchdog);
    isTroubled = Boolean(trouble);
    report(trouble);
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => setTrouble("silent"), SILENCE_MS);
  }

  /** @param {PageEvent} event */
  function take(event) {
    if (document.hidden) return;
    if (event.kind === "lost") return setTrouble("connection-lost");
    if (event.kind === "refused") return setTrouble("restarted");
    if (event.kind === "connected" || isTroubled) {
      setTrouble("");
      hear({ kind: "changed" });
    }
    expectMore();
    hear(event);
  }

  /** Holds the connection until `signal` ends it. @param {AbortSignal} signal */
  function connect(signal) {
    if (signal.aborted) return;
    const events = new EventSource(address("/api/events"));
    const share = (/** @type {PageEvent} */ event) => {
      if (navigator.locks) tabs.postMessage(event);
      take(event);
    };
    events.addEventListener("message", ({ data }) => share(JSON.parse(data)));
    // A browser stops trying once it is refused, which means that the token is another run's.
    events.addEventListener("error", () =>
      share({ kind: events.readyState === EventSource.CLOSED ? "refused" : "lost" }),
    );
    return new Promise((end) => signal.addEventListener("abort", () => end(events.close())));
  }

  function follow() {
    visible.abort();
    clearTimeout(watchdog);
    if (document.hidden) return;
    const { signal } = (visible = new AbortController());
    expectMore();
    // Over plain HTTP to another machine there are no locks, and each visible tab connects.
    if (!navigator.locks) return connect(signal);
    navigator.locks.request(tabs.name, { signal }, () => connect(signal)).catch(() => {});
  }

  tabs.addEventListener("message", ({ data }) => take(data));
  document.addEventListener("visibilitychange", () => {
    follow();
    if (!document.hidden) hear({ kind: "changed" });
  });
  follow();
}
