// The shapes of the server's JSON. Ids are strings, and money is in millionths of a US dollar.

type Child = Node | string | false | null | undefined | Child[];
type Values = Record<string, string | File>;
type Place = [section: number, piece: number];
type Cap = { money: number } | { tokens: number };
type Named = { id: string; name: string };
type Usage = { prompt: number; cache_read: number; cache_write: number; output: number };
type Button = { label: string; is_dangerous: boolean; ticket: string };

interface Start {
  language: string;
  texts: Record<string, string>;
  commands: Command[];
  blocks: { id: string; command: string | null; gate: string | null }[];
  drop_reasons: Record<string, string>;
}

interface Command {
  path: string;
  help: string;
  options: CommandOption[];
  changes_home: boolean;
  needs_a_member: boolean;
}

interface CommandOption {
  name: string;
  help: string;
  required: boolean;
  kind: { type: string; min?: number; max?: number; choices?: string[] };
  /** In a form that a command asked for: the text as it now is. */
  current?: string;
}

type Answer = {
  kind: "answer";
  text: string;
  failed: boolean;
  buttons: Button[];
  file: { name: string; base64: string } | null;
};
type Form = { kind: "form"; title: string; ticket: string; fields: CommandOption[] };
type Reply = Answer | Form | { kind: "announced" };

interface Room {
  servers: Named[];
  channels: Named[];
  channel: Named;
  personas: (Named & { avatar: string | null; blocks_person: boolean })[];
  main_persona: string;
  person: string;
  people: string[];
  turns: {
    id: string;
    time: string;
    persona: string;
    tokens: number;
    cost: number | null;
    status: TurnStatus;
  }[];
  gates: { name: string; path: string; help: string; is_open: boolean }[];
  is_connected: boolean;
}

interface Piece {
  source: { kind: string; id?: string | number };
  label?: string;
  text: string;
  tokens: number;
  score?: number;
  key?: string;
  role?: string;
}

interface Section {
  block: string;
  follows_history: boolean;
  heading: string | null;
  pieces: Piece[];
  tokens: number;
}

interface Edits {
  edit: string | null;
  remove: string | null;
  option: [name: string, value: string] | null;
  server: string | null;
}

interface Basis {
  source: Piece["source"];
  count: number;
  quotes: { time: string; channel: string; name: string; text: string }[];
}

interface Inspection {
  model: string;
  persona: string;
  tokens: number;
  stable_tokens: number;
  prices: { input: number } | null;
  is_price_assumed: boolean;
  switched_off: string[];
  report: {
    layout: string;
    context_tokens: number;
    reply_tokens: number;
    sections: Section[];
    tools: { name: string; description: string }[];
    tool_tokens: number;
    lacks_tools: boolean;
    dropped: { block: string; reason: string; sources: Piece["source"][]; tokens: number }[];
    stable_sections: number;
  };
  edits: Edits[][];
  bases: Basis[];
  comparison: {
    against: string;
    tokens_before: number;
    prefix_tokens: number;
    parts_at: Place | null;
    has_other_tools: boolean;
    has_other_model: boolean;
    changes: { block: string; at: Place | null; before: string | null }[];
  } | null;
  request: string;
  sent: {
    status: TurnStatus;
    usage: Usage;
    is_estimated: boolean;
    cost: number | null;
    tool_uses: {
      call: { name: string; arguments: string };
      result: { text: string; is_error: boolean };
    }[];
  } | null;
}

type Sum = { calls: number; usage: Usage; cost: number; estimated: number; unpriced: number };

interface LedgerLine {
  name: string;
  by_day: Sum[];
  month: Sum;
  counted: { cost: number; tokens: number };
  of_other_payer: Sum;
  can_cost_money: boolean;
  monthly_cap: Cap | null;
  daily_cap: Cap | null;
}

interface Ledger {
  days: string[];
  total: LedgerLine;
  notes: LedgerLine;
  by_server: LedgerLine[];
  by_model: LedgerLine[];
  own_keys: LedgerLine[];
  remarks: string[];
}
