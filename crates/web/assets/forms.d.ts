// The shapes of a command's form.

/** What a command would change or remove, as it is now. */
interface CommandSubject {
  targets: Record<string, string>;
  values: Record<string, string>;
  is_set_whole: boolean;
  removes: string | null;
  is_local: boolean;
  seen: string | null;
  problem: string | null;
}

/** It has a `spec`, or else the `ticket` of a form that a button led to. */
interface FormRequest {
  title: string;
  spec?: Command;
  ticket?: string;
  /** Where it runs, if not where the page is. */
  place: Record<string, string>;
  options: CommandOption[];
  given: Values;
  /** The persona on show. */
  selected?: string;
}

interface FormDraft {
  changes: Record<string, string>;
  seen: string | null;
}

/** What a field needs of its form. */
interface Sheet {
  path: string;
  place: Record<string, string>;
  values: () => Values;
  set: (name: string, value: Values[string]) => void;
  /** A target has been chosen, or typed to its end. */
  settle: () => unknown;
}

interface Command {
  only_reads: boolean;
}

interface CommandOption {
  is_target?: boolean;
  is_asked?: boolean;
}

interface Inspection {
  persona_id: string;
}
