// What the server tells of a logged turn's status, and of a channel's memory.

interface TurnStatus {
  state: string;
  label: string;
  cause: string | null;
  problem: string | null;
  was_received: boolean;
}

interface EntryAction {
  path: string;
  values: Record<string, string>;
  server: string | null;
  person: string | null;
}

interface Entry {
  key: string;
  title: string | null;
  text: string;
  marks: string[];
  hearsay: string | null;
  is_closed: boolean;
  source: { kind: string; id: string } | null;
  edit: { action: EntryAction; option: string; max_chars: number } | null;
  remove: EntryAction | null;
  limitation: string | null;
}

type Paged<T> = { items: T[]; number: number; pages: number; total: number };
type Subject = { id: string; name: string; handle: string; count: number };

interface MemoryView {
  remarks: string[];
  chapters: Paged<Entry>;
  threads: Paged<Entry>;
  people: Paged<Subject>;
  about: Subject | null;
  profile: Entry[];
  memories: Paged<Entry>;
  notes: Paged<Entry>;
  secrets: Paged<Entry>;
}
