// What the set-up page is told. A lock is the reason why a setting cannot be changed there.

interface SetupNote {
  level: "fine" | "warning" | "problem";
  text: string;
}

interface SetupStatus {
  phase: "starting" | "idle" | "playground" | "connecting" | "online" | "failed";
  bot: { name: string; invite_url: string } | null;
  notes: SetupNote[];
  is_signed_in: boolean;
}

/** One of a chooser's entries, with the fields that it asks for. */
interface SetupOffer {
  id: string;
  label: string;
  model?: string | null;
  address?: string | null;
  key?: { is_saved: boolean; is_needed: boolean; url: string | null } | null;
  can_sign_in?: boolean;
}

interface SetupSettings {
  file: string;
  model: {
    in_use: string | null;
    provider: string;
    providers: SetupOffer[];
    connection_lock: string | null;
    lock: string | null;
  };
  budget: {
    is_set: boolean;
    in_use: string | null;
    lock: string | null;
    layout_lock: string | null;
  };
  meaning: { in_use: string | null; offers: SetupOffer[]; lock: string | null };
  services: {
    kind: string;
    label: string;
    help: string;
    offers: SetupOffer[];
    lock: string | null;
  }[];
  discord: { has_token: boolean; lock: string | null };
}

interface SetupBudget {
  help: string;
  is_needed: boolean;
  is_in_dollars: boolean;
  amount: string;
  is_cached: boolean | null;
  notes: SetupNote[];
}

/** Called with what the trial found, once an answer is saved. */
type SetupSaved = (notes: SetupNote[]) => Promise<void>;
