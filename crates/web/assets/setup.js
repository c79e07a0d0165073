// The set-up page: what is running, and the steps, of which one is open.

import { address, call, messageOf } from "./api.js";
import { button, byId, fill, h } from "./dom.js";
import { t } from "./format.js";
import { ask, help, notes, outside } from "./setup-form.js";
import { modelStep } from "./setup-model.js";
import { budgetStep, checksStep, discordStep, extrasStep } from "./setup-steps.js";
import { keep, recall, state } from "./state.js";

const POLL_MS = 1000;

/** @type {SetupSettings} */
let settings;
/** @type {SetupStatus} */
let status;
/** What each step's last trial found. @type {Record<string, SetupNote[]>} */
const findings = {};

/** @param {string} text Blank when all is well. */
function showTrouble(text) {
  if (byId("trouble").textContent !== text) fill(byId("trouble"), text);
  byId("trouble").hidden = !text;
}

function showHeader() {
  const other = state.start.language === "ja" ? "en" : "ja";
  const changeLanguage = () => {
    keep("language", other);
    location.reload();
  };
  const label = other === "ja" ? "日本語" : "English";
  fill(
    byId("head"),
    h("h1", {}, h("img", { src: address("/assets/icon.svg"), alt: "" }), t("title")),
    button(".quiet", label, changeLanguage, { id: "language", lang: other }),
  );
}

function showStatus() {
  const { phase, bot } = status;
  const name = bot?.name ?? "";
  const restart = () => ask("restart").then(poll, (error) => showTrouble(messageOf(error)));
  const isRunning = phase === "playground" || !!bot;
  byId("status").dataset.phase = phase;
  fill(
    byId("status"),
    h("h2", {}, t(`phase-${phase}`, { name })),
    help(t(`phase-${phase}-help`, { name })),
    notes(status.notes),
    h(
      "div.actions",
      {},
      !!bot && outside("a.button.primary", bot.invite_url, t("invite"), "invite"),
      isRunning && h("a.button", { id: "playground", href: address("/") }, t("open-playground")),
      phase === "failed" && button(".primary", t("start-again"), restart, { id: "restart" }),
    ),
  );
}

/**
 * @param {string} step
 * @param {string} next The step to open afterwards.
 * @returns {SetupSaved}
 */
const savedIn = (step, next) => async (found) => {
  findings[step] = found;
  settings = await ask("settings");
  await poll();
  open(next);
};

function steps() {
  const { model, budget, discord } = settings;
  const after = (/** @type {string} */ step) => (discord.has_token ? "" : step);
  return [
    {
      id: "model",
      summary: model.in_use,
      body: () => modelStep(settings, savedIn("model", after("budget")), status.is_signed_in),
    },
    {
      id: "budget",
      summary: budget.in_use ?? (budget.is_set ? t("saved") : null),
      body: () => budgetStep(settings, savedIn("budget", after("extras"))),
    },
    {
      id: "extras",
      body: () => extrasStep(settings, savedIn("extras", "extras"), () => open(after("discord"))),
    },
    {
      id: "discord",
      summary: discord.has_token ? t("saved") : null,
      body: () => discordStep(settings, savedIn("discord", "")),
    },
    { id: "checks", body: checksStep },
  ];
}

/** The open step is in the address, so that a reload comes back to it. @param {string} step */
function open(step) {
  history.replaceState(null, "", `#${step}`);
  const sections = steps().map(({ id, summary, body }, index) => {
    const isOpen = id === step;
    const label = [
      h(summary ? "span.mark.done" : "span.mark", {}, summary ? "✓" : String(index + 1)),
      h("span", {}, t(`step-${id}`), " ", h("small", {}, summary)),
    ];
    const attributes = { id: `step-${id}`, "aria-expanded": isOpen };
    const heading = button("", label, () => open(isOpen ? "" : id), attributes);
    // Saving an extra leaves its step open.
    const found = !isOpen || id === "extras" ? notes(findings[id] ?? []) : [];
    const content = [found, isOpen && body()];
    return h("section", { id: `section-${id}` }, h("h2", {}, heading), h("div.stack", {}, content));
  });
  fill(byId("steps"), sections);
  if (step) byId(`step-${step}`)?.focus();
  else scrollTo(0, 0);
}

async function poll() {
  const before = status;
  try {
    status = await ask("status");
  } catch (error) {
    return showTrouble(messageOf(error));
  }
  showTrouble("");
  if (JSON.stringify(status) !== JSON.stringify(before)) showStatus();
  if (before && status.is_signed_in && !before.is_signed_in) open("model");
}

function firstStep() {
  if (settings.discord.has_token) return "";
  if (!settings.model.in_use) return "model";
  return settings.budget.is_set ? "discord" : "budget";
}

async function start() {
  state.start = await call("setup");
  document.documentElement.lang = state.start.language;
  document.title = t("title");
  showHeader();
  [settings, status] = await Promise.all([ask("settings"), ask("status")]);
  showStatus();
  fill(byId("file"), t("file", { path: settings.file }));
  open(location.hash.slice(1) || firstStep());
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!document.hidden) await poll();
  }
}

document.documentElement.dataset.theme = recall("theme", "");
start().catch((error) => showTrouble(messageOf(error)));
