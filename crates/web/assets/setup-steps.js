// The steps of set-up after the model: budget, extras, Discord and the checks.

import { button, control, fill, h, select } from "./dom.js";
import { t } from "./format.js";
import {
  ask,
  attempt,
  field,
  help,
  input,
  lockNote,
  notes,
  outside,
  rich,
  savingForm,
  serverFields,
} from "./setup-form.js";

const PORTAL = "https://discord.com/developers/applications";

/** @param {SetupSettings} settings @param {SetupSaved} saved */
export function budgetStep({ budget, model }, saved) {
  if (!model.in_use) return help(t("model-first"));
  const place = h("div.stack");
  attempt(place, async () => budgetForm(await ask("budget"), budget, saved));
  return place;
}

/** @param {SetupBudget} terms @param {SetupSettings["budget"]} locks @param {SetupSaved} saved */
function budgetForm(terms, { lock, layout_lock }, saved) {
  const amount = input("amount", { value: terms.amount, disabled: !!lock });
  const buys = h("div.findings", { id: "buys", role: "status" }, notes(terms.notes));
  amount.addEventListener("change", async () => {
    const asked = amount.value;
    /** @type {SetupBudget | null} */
    const found = await ask("budget", { amount: asked }).catch(() => null);
    if (asked === amount.value) fill(buys, notes(found?.notes ?? []));
  });
  const checked = !!terms.is_cached;
  const cached = control("input", { type: "checkbox", checked, disabled: !!layout_lock });
  const fields = [
    help(terms.help),
    terms.is_needed && [
      lockNote(lock),
      field(t(terms.is_in_dollars ? "budget-dollars" : "budget-tokens"), amount),
    ],
    terms.is_cached !== null && [
      lockNote(layout_lock),
      h("label.choice", {}, cached, t("cached")),
      h("small", {}, t("cached-help")),
    ],
  ];
  const asksLayout = terms.is_cached !== null && !layout_lock;
  const answer = () => ({
    budget: { amount: lock ? null : amount.value, is_cached: asksLayout ? cached.checked : null },
  });
  // The estimate changes as the field is left, and must not move the button from under a click.
  return [savingForm("budget", t("save-and-go-on"), fields, answer, saved), buys];
}

/** @param {SetupSettings} settings @param {SetupSaved} saved @param {() => unknown} goOn */
export function extrasStep(settings, saved, goOn) {
  const extras = extrasOf(settings).map((extra) => {
    const summary = h("summary", { id: `extra-${extra.kind}` }, extra.label);
    const body = h("div.stack", {}, help(extra.help), lockNote(extra.lock));
    if (!extra.lock) body.append(...offerChooser(extra, saved));
    return h("details", {}, summary, body);
  });
  return [help(t("extras-help")), extras, button(".primary", t("go-on"), goOn, { id: "go-on" })];
}

/** @param {SetupSettings} settings */
function extrasOf({ meaning, services }) {
  const label = meaning.in_use ? t("meaning-on", { name: meaning.in_use }) : t("meaning-off");
  return [{ ...meaning, kind: "meaning", label, help: t("meaning-help") }, ...services];
}

/** @param {{kind: string, offers: SetupOffer[]}} extra @param {SetupSaved} saved */
function offerChooser({ kind, offers }, saved) {
  const below = h("div");
  const show = (/** @type {string} */ id) => {
    const offer = offers.find((it) => it.id === id);
    if (!offer || offer === offers[0]) return fill(below);
    const model = input(`${kind}-model`, { value: offer.model });
    const server = serverFields(kind, offer, false);
    const answer = () =>
      kind === "meaning"
        ? { meaning: { offer: id, model: model.value } }
        : { service: { kind, offer: id, model: model.value, ...server.values() } };
    const fields = [typeof offer.model === "string" && field(t("model"), model), server.elements];
    fill(below, savingForm(kind, t("try-and-save"), fields, answer, saved));
  };
  const choices = offers.map(({ id, label }) => [id, label]);
  return [field(t("provider"), select({ id: `${kind}-offer` }, choices, "", show)), below];
}

/** @param {SetupSettings} settings @param {SetupSaved} saved */
export function discordStep({ discord }, saved) {
  if (discord.lock) return lockNote(discord.lock);
  const placeholder = discord.has_token ? t("key-saved") : "";
  const token = input("token", { type: "password", placeholder });
  const fields = [
    help(t("discord-help")),
    h(
      "ol.stack",
      {},
      h("li", {}, outside("a.button", PORTAL, t("portal-open"))),
      ["portal-new", "portal-intent", "portal-token"].map((key) => h("li", {}, rich(t(key)))),
    ),
    field(t("token"), token, t("token-help")),
  ];
  const answer = () => ({ discord: { token: token.value } });
  return savingForm("discord", t("try-and-save"), fields, answer, saved);
}

export function checksStep() {
  const outcome = h("div.findings", { id: "checks-outcome", role: "status" });
  const check = () =>
    attempt(outcome, async () => {
      /** @type {{notes: SetupNote[]}} */
      const found = await ask("checks");
      return notes(found.notes);
    });
  const start = button(".primary", t("check-now"), check, { id: "check-now" });
  return [help(t("checks-help")), start, outcome];
}
