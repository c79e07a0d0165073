// The first step of set-up: provider, key and model.

import { address } from "./api.js";
import { fill, h, select } from "./dom.js";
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
  savingForm,
  serverFields,
} from "./setup-form.js";

/** @param {SetupSettings} settings @param {SetupSaved} saved @param {boolean} isSignedIn */
export function modelStep({ model }, saved, isSignedIn) {
  if (model.lock && model.connection_lock) return lockNote(model.lock);
  const isFixed = !!model.connection_lock;
  const below = h("div.stack");
  const show = (/** @type {string} */ id) => {
    const provider = model.providers.find((it) => it.id === id) ?? model.providers[0];
    const isSaved = !!model.in_use && id === model.provider;
    fill(below, providerForms(provider, { isFixed, isSaved, isSignedIn }, model.lock, saved));
  };
  const signedInto = isSignedIn && model.providers.find((it) => it.can_sign_in);
  const first = signedInto ? signedInto.id : model.provider;
  const choices = model.providers.map(({ id, label }) => [id, label]);
  show(first);
  return [
    help(t("provider-help")),
    lockNote(model.connection_lock),
    field(t("provider"), select({ id: "provider", disabled: isFixed }, choices, first, show)),
    below,
  ];
}

/**
 * @param {SetupOffer} provider
 * @param {{isFixed: boolean, isSaved: boolean, isSignedIn: boolean}} circumstances
 * @param {string | null} lock
 * @param {SetupSaved} saved
 */
function providerForms(provider, { isFixed, isSaved, isSignedIn }, lock, saved) {
  const server = serverFields("model", provider, isFixed);
  const connection = () => ({ provider: provider.id, ...server.values() });
  if (!provider.key) {
    const answer = () => ({ model: { connection: connection(), model: "" } });
    return savingForm("model", t("save-and-go-on"), help(t("starter-help")), answer, saved);
  }
  const listed = h("div.stack", { id: "connect-outcome", role: "status" });
  const connect = () =>
    attempt(listed, async () => {
      /** @type {{models: string[], usual: string, notes: SetupNote[]}} */
      const found = await ask("models", { connection: connection() });
      return [notes(found.notes), modelForm(found, connection, lock, saved)];
    });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    connect();
  };
  const hasSignedIn = isSignedIn && provider.can_sign_in;
  if (hasSignedIn || isSaved) connect();
  const signIn = [
    outside("a.button.primary", address("/setup/openrouter"), t("sign-in"), "sign-in"),
    h("small", {}, t("sign-in-help")),
  ];
  const keyForms = [
    !!provider.can_sign_in && !isFixed && signIn,
    h("form.stack", { onsubmit }, server.elements, h("button", { id: "connect" }, t("connect"))),
  ];
  if (!hasSignedIn) return [keyForms, listed];
  return [
    notes([{ level: "fine", text: t("signed-in") }]),
    h("details", {}, h("summary", {}, t("another-key")), h("div.stack", {}, keyForms)),
    listed,
  ];
}

/**
 * @param {{models: string[], usual: string}} found
 * @param {() => object} connection
 * @param {string | null} lock
 * @param {SetupSaved} saved
 */
function modelForm({ models, usual }, connection, lock, saved) {
  const name = input("model-name", { value: usual, list: "models", disabled: !!lock });
  const price = h("div.findings", { id: "price", role: "status" });
  const values = () => ({ connection: connection(), model: name.value });
  const showPrice = () =>
    attempt(price, async () => {
      /** @type {{notes: SetupNote[]}} */
      const found = await ask("price", values());
      return notes(found.notes);
    });
  name.addEventListener("change", showPrice);
  if (usual) showPrice();
  const options = models.map((value) => h("option", { value }));
  const fields = [
    lockNote(lock),
    field(t("model"), name, models.length > 1 && t("model-search", { count: models.length })),
    h("datalist", { id: "models" }, options),
  ];
  const answer = () => ({ model: values() });
  // The price changes as the field is left, and must not move the button from under a click.
  return [savingForm("model", t("save-and-go-on"), fields, answer, saved), price];
}
