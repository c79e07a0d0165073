// A command's form: it opens on the command's subject, follows its targets, and keeps what is typed.

import { call, messageOf } from "./api.js";
import { answer, openCommand, run, showLateReply, showReply } from "./commands.js";
import { dialog, focusFirst, progress, show, showProgress, trouble } from "./dialog.js";
import { button, control, fill, h, isEnter } from "./dom.js";
import { field, isLong, objection, textsOf } from "./fields.js";
import { t } from "./format.js";
import { otherImports } from "./imports.js";
import { choice, homeName, isPlayground, keep, recall, state, TERMINAL } from "./state.js";

/** @type {CommandSubject} */
const NO_SUBJECT = {
  targets: {},
  values: {},
  is_set_whole: false,
  removes: null,
  is_local: false,
  seen: null,
  problem: null,
};

/** @type {CommandForm | null} */
let latest = null;

/** The form that is on show, if one is. */
export const shownForm = () => (latest?.isShown ? latest : null);

/** @param {FormRequest} request */
export async function openForm(request) {
  latest = new CommandForm(request);
  await latest.open();
}

class CommandForm {
  /** @param {FormRequest} request */
  constructor(request) {
    this.request = request;
    this.options = request.options;
    this.subject = NO_SUBJECT;
    /** What was chosen or typed. Every other option has the subject's value. @type {Values} */
    this.edits = { ...request.given };
    /** The subject's fingerprint when the edits began. @type {string | null} */
    this.seen = null;
    /** Until tabane has said whether it is a target. */
    this.selected = request.selected;
    this.isRestored = false;
    this.isRunning = false;
    /** Loads follow each other, and a submission waits for them. */
    this.loading = Promise.resolve();
    /** The targets that `subject` is of, as JSON. */
    this.loadedTargets = "";
    this.draftKey = "";
    this.notes = h("div.notes");
    this.fields = h("div.fields");
    this.outcome = h("div.outcome");
    this.footer = h("footer");
    this.submitter = control("input", { id: "run", class: "primary", type: "submit" });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.submit();
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (!isEnter(event) || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.submit();
    };
    this.element = h(
      "form",
      { onsubmit, onkeydown },
      this.notes,
      this.fields,
      this.outcome,
      this.footer,
    );
  }

  get isShown() {
    return dialog.open && this.element.isConnected;
  }

  /** @returns {Values} */
  get values() {
    return { ...this.subject.values, ...this.edits };
  }

  get targets() {
    const named = this.options.filter((it) => it.is_target && this.edits[it.name]);
    return Object.fromEntries(named.map(({ name }) => [name, String(this.edits[name])]));
  }

  /** The edits that are no targets and differ from what is stored. */
  get changes() {
    const isChange = (/** @type {CommandOption} */ { name, is_target }) =>
      !is_target && name in this.edits && this.edits[name] !== (this.subject.values[name] ?? "");
    return Object.fromEntries(
      this.options.filter(isChange).map(({ name }) => [name, this.edits[name]]),
    );
  }

  async open() {
    show(this.request.title, this.element);
    this.loading = this.load();
    await this.loading;
    if (this.isShown) focusFirst();
  }

  /** @returns {Promise<CommandSubject>} */
  async fetchSubject() {
    const { spec, place } = this.request;
    if (!spec) {
      const currents = this.options.map(({ name, current }) => [name, current ?? ""]);
      return { ...NO_SUBJECT, values: Object.fromEntries(currents) };
    }
    try {
      const asked = { path: spec.path, values: this.targets, selected: this.selected };
      const subject = await call("subject", place, asked);
      this.selected = undefined;
      return subject;
    } catch (error) {
      return { ...NO_SUBJECT, problem: messageOf(error) };
    }
  }

  /** Shows the subject that the targets now name. */
  async load() {
    const asked = JSON.stringify(this.targets);
    if (asked === this.loadedTargets) return;
    const subject = await this.fetchSubject();
    // The load that follows has the newer targets.
    if (asked !== JSON.stringify(this.targets)) return;
    const [former, changes] = [this.subject, this.changes];
    const staying = Object.entries(changes).filter(
      ([name]) => !former.seen || (former.values[name] ?? "") === (subject.values[name] ?? ""),
    );
    // What was typed over one subject's text stays behind, as the draft of that subject.
    if (this.draftKey && staying.length === Object.keys(changes).length) keep(this.draftKey, null);
    this.edits = { ...this.targets, ...subject.targets, ...Object.fromEntries(staying) };
    [this.subject, this.seen] = [subject, subject.seen];
    this.loadedTargets = subject.problem ? "" : JSON.stringify(this.targets);
    this.restoreDraft();
    this.draw();
    fill(this.outcome, subject.problem && trouble(subject.problem));
  }

  restoreDraft() {
    const { spec, ticket, place } = this.request;
    const channel = this.isShared ? "" : state.room.channel.id;
    const owner = [choice.home, place.server, isPlayground(), channel, choice.person];
    this.draftKey = `unsent ${JSON.stringify([owner, spec?.path ?? ticket, this.targets])}`;
    const draft = recall(this.draftKey, /** @type {FormDraft | null} */ (null));
    this.isRestored = Boolean(draft) && !Object.keys(textsOf(this.changes)).length;
    if (!draft) return this.keepDraft();
    if (!this.isRestored) return;
    Object.assign(this.edits, draft.changes);
    // So that an old draft cannot overwrite what was saved since.
    this.seen = draft.seen ?? this.seen;
  }

  keepDraft() {
    const changes = textsOf(this.changes);
    const isWorthIt = this.options.some((it) => isLong(it) && changes[it.name]);
    keep(this.draftKey, isWorthIt ? { changes, seen: this.seen } : null);
  }

  get isShared() {
    return Boolean(this.request.spec?.changes_home) && !this.subject.is_local;
  }

  draw() {
    const { spec, place, ticket } = this.request;
    /** @type {Sheet} */
    const sheet = {
      path: spec?.path ?? "",
      place,
      values: () => this.values,
      set: (name, value) => this.set(name, value),
      settle: () => this.retarget(),
    };
    const discard = () => {
      [this.edits, this.seen, this.isRestored] = [this.targets, this.subject.seen, false];
      this.keepDraft();
      this.draw();
    };
    const { removes } = this.subject;
    fill(
      this.notes,
      spec && h("p.help", {}, spec.help),
      this.reach(),
      this.isRestored && h("p.others", {}, t("restored"), button(".link", t("discard"), discard)),
      removes && h("div.removes", {}, h("b", {}, t("will-remove")), h("p", {}, removes)),
    );
    const ordered = this.options.toSorted(
      (one, other) => Number(other.is_target) - Number(one.is_target),
    );
    fill(
      this.fields,
      ordered.map((it) => field(it, sheet)),
    );
    const isEdit = ticket || Object.keys(this.subject.values).length > 0;
    this.submitter.value = t(isEdit ? "save" : "run");
    if (!this.footer.contains(this.submitter)) this.footer.append(h("div"), this.submitter);
    fill(/** @type {HTMLElement} */ (this.footer.firstChild), this.alternatives());
  }

  /** Says whom the command will affect. */
  reach() {
    const [{ spec, place }, name] = [this.request, homeName()];
    if (!spec || spec.only_reads) return null;
    if (choice.home === TERMINAL && (this.isShared || !isPlayground() || place.server))
      return h("p.reach.shared", {}, t("reach-terminal"));
    if (!isPlayground() || place.server) return h("p.reach.shared", {}, t("reach-real", { name }));
    return this.isShared
      ? h("p.reach.shared", {}, t("reach-shared", { name }))
      : h("p.reach", {}, t("reach-playground"));
  }

  /** Other commands that would take the same input. */
  alternatives() {
    const { spec, place } = this.request;
    if (spec?.path === "memory server add" && isPlayground() && !place.server) {
      return button(".link", t("add-to-real", { name: homeName() }), () => {
        keep(this.draftKey, null);
        openCommand(spec.path, this.changes, choice.home);
      });
    }
    const { file } = this.edits;
    return spec && file instanceof File && otherImports(spec.path, file);
  }

  /** @param {string} name @param {Values[string]} value */
  set(name, value) {
    this.edits[name] = value;
    this.keepDraft();
  }

  retarget() {
    this.loading = this.loading.then(() => this.load());
    return this.loading;
  }

  /** Puts a dropped file into the first field that waits for one. @param {File} file */
  accept(file) {
    const isPicture = file.type.startsWith("image/");
    const takesText = this.options.some((it) => it.is_asked);
    const fits = (/** @type {CommandOption} */ { name, kind }) =>
      kind.type === "file" &&
      !this.edits[name] &&
      (name === "file" ? !(isPicture && takesText) : isPicture);
    const option = this.isRunning ? undefined : this.options.find(fits);
    if (!option) return false;
    this.set(option.name, file);
    this.draw();
    return true;
  }

  /** What is left out stays as it is, so most of what is unchanged is not sent. */
  outgoing() {
    const { values, changes, targets } = this;
    const sendsAll = this.subject.is_set_whole || this.request.ticket;
    const isSent = (/** @type {CommandOption} */ { name, kind, required, is_asked }) => {
      // Only these can be emptied. Elsewhere, a blank is no value.
      if (!values[name])
        return (
          ["text", "suggested"].includes(kind.type) &&
          (name in changes || Boolean(this.request.ticket))
        );
      return (
        name in changes || name in targets || required || sendsAll || (is_asked && !values.file)
      );
    };
    const sent = Object.fromEntries(
      this.options.filter(isSent).map(({ name }) => [name, values[name]]),
    );
    if (sent.file && sent.text === "") delete sent.text;
    return this.seen ? { ...sent, seen: this.seen } : sent;
  }

  async submit() {
    if (this.isRunning) return;
    this.isRunning = true;
    const before = this.subject;
    await this.retarget();
    // Nothing is overwritten or removed that the form has not shown.
    if (this.subject.seen !== before.seen && !this.isSafe()) this.tell(trouble(t("look-first")));
    else if (this.check()) await this.send();
    this.isRunning = false;
  }

  /** Whether the subject holds nothing that could be lost. */
  isSafe() {
    const { removes, values } = this.subject;
    return !removes && !this.options.some((it) => it.kind.type === "text" && values[it.name]);
  }

  check() {
    const { values } = this;
    for (const option of this.options) {
      const problem = objection(option, values[option.name]);
      if (!problem) continue;
      document.getElementById(`field-${option.name}`)?.focus();
      this.tell(trouble(problem));
      return false;
    }
    return true;
  }

  async send() {
    const { spec, ticket = "", place, title } = this.request;
    const draftKey = this.draftKey;
    const forget = (/** @type {Reply} */ reply) => {
      if (reply.kind === "announced" || (reply.kind === "answer" && !reply.failed))
        keep(draftKey, null);
    };
    this.submitter.disabled = true;
    showProgress(t("working"));
    this.tell(progress);
    const reply = await run(
      spec ? { ...place, path: spec.path } : { ...place, ticket },
      this.outgoing(),
    );
    forget(reply);
    const hasFailed = reply.kind === "answer" && reply.failed;
    if (hasFailed && reply.buttons.length && this.seen) await this.catchUp();
    this.submitter.disabled = false;
    if (!this.isShown) return showLateReply(reply, place, title);
    if (hasFailed) return this.tell(answer(reply, place, title, forget));
    if (reply.kind === "form" && spec) {
      // The command lacks something, and this is already the form for it.
      const blank = reply.fields.find(({ name, required }) => required && !this.values[name]);
      return this.tell(
        trouble(blank ? t("field-missing", { name: blank.name }) : t("nothing-to-save")),
      );
    }
    showReply(reply, place, title);
  }

  /** After a refusal to overwrite: shows all that was saved meanwhile, so that it can be merged. */
  async catchUp() {
    const subject = await this.fetchSubject();
    if (subject.problem || subject.seen === this.seen) return;
    const [former, changes] = [this.subject, this.changes];
    this.edits = { ...this.targets, ...changes };
    [this.subject, this.seen] = [subject, subject.seen];
    this.keepDraft();
    this.draw();
    const rivals = this.options.filter(({ name }) => name in changes && subject.values[name]);
    const theirs = rivals.filter(
      (it) => isLong(it) && (this.isRestored || subject.values[it.name] !== former.values[it.name]),
    );
    for (const { name } of theirs) {
      this.notes.append(
        h(
          "div.removes.theirs",
          {},
          h("b", {}, t("saved-meanwhile")),
          h("p", {}, subject.values[name]),
        ),
      );
    }
  }

  /** @param {HTMLElement} message */
  tell(message) {
    fill(this.outcome, message);
    this.footer.scrollIntoView({ block: "nearest" });
    this.outcome.scrollIntoView({ block: "nearest" });
  }
}
