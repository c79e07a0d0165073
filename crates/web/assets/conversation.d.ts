// The shapes of a conversation, and of the events that keep it current.

/** A piece of parsed Markdown. */
interface Marked {
  type: string;
  content: string | Marked[];
  /** For `element`: the tag and classes, as `h` takes them. */
  shape?: string;
  attributes?: Record<string, unknown>;
  /** For a link. */
  target?: string;
}

interface Line {
  id: string;
  kind: "person" | "persona" | "notice" | "refresh";
  name: string;
  /** Its sprite, or else its persona's avatar. */
  face?: string | null;
  text: string;
  files: Attachment[];
  turn: string | null;
  unfinished?: "writing" | "broken";
  /** Only on a message that is recent enough to take one. */
  reactions?: { emoji: string; count: number; is_own: boolean }[];
  buttons: Button[];
  edit?: Button;
  delete?: Button;
  retry?: Button;
  undo?: Button;
}

interface Attachment {
  name: string;
  url: string;
  is_picture: boolean;
  description: string | null;
}

interface LinePage {
  messages: Line[];
  has_older: boolean;
  is_busy: boolean;
}

interface Room extends LinePage {
  is_off: boolean;
}

type PageEvent =
  | { kind: "connected" | "alive" }
  /** The browser's own word of the connection. */
  | { kind: "lost" | "refused" }
  /** Without channels, anything may have. */
  | { kind: "changed"; channels?: string[] }
  | { kind: "writing"; channel: string; id: string; text: string }
  | { kind: "progress"; channel: string; text: string };

interface Start {
  has_setup: boolean;
}
