// The shapes that the server sends. `games/formats/views.py` is their source.

interface Move {
  do: "play" | "cut" | "draw" | "slap" | "uno" | "catch" | "resign";
  card?: string;
  count?: number;
  color?: string;
  swap?: number;
  uno?: boolean;
  ms?: number;
  target?: number;
}

interface GameEvent {
  kind: string;
  seat?: number;
  target?: number;
  card?: string;
  count?: number;
  why?: string;
  times?: (number | null)[];
  lot?: boolean;
}

/** One move of the log, with its words. */
interface Told {
  number: number;
  events: GameEvent[];
  lines: string[];
}

interface Player {
  name: string;
  cards: number;
  exposed: boolean;
  resigned: boolean;
  slapped: boolean;
  away: boolean;
  bot: boolean;
  level: string | null;
  vacation_until: string | null;
  place: number | null;
}

interface ChatLine {
  number: number;
  seat: number | null;
  name: string;
  text: string;
  talk: boolean;
}

interface View {
  id: number;
  version: number;
  now: string;
  status: "waiting" | "playing" | "paused" | "finished" | "abandoned";
  seat: number | null;
  host: number | null;
  hand: string[];
  drawn: string | null;
  legal: Move[];
  soon: { move: Move; from: string }[];
  why_not: Record<string, string>;
  chat: ChatLine[];
  older_chat: number | null;
  talk_costs: boolean;
  timeouts: number;
  players: Player[];
  top: string;
  color: string;
  turn: number | null;
  direction: 1 | -1;
  owed: number;
  draw_size: number;
  silence: boolean;
  winner: number | null;
  window: { kind: "slap" | "cut" | "reflex"; closes_at: string } | null;
  turn_ends_at: string | null;
  resting_until: string | null;
  paused_by: string | null;
  pause: { name: string | null; until: string | null; liftable_from: string | null } | null;
  pauses_left: number | null;
  reflex: "ready" | "wait" | "go" | null;
  notes: { kind: string; other: string; action: string; version: number }[];
  annulled: boolean;
  walkover: boolean;
  rated: boolean;
  public: boolean;
  pace: "live" | "days";
  turn_seconds: number;
  rules: Record<string, boolean | number>;
  rematch: number | null;
}

/** A position of a replay. */
interface Frame {
  table: Pick<View, "top" | "color" | "turn" | "direction" | "owed" | "draw_size" | "silence" | "winner">;
  hands: string[][];
  exposed: number[];
  resigned: number[];
  slapped: number[];
  events: GameEvent[];
  words: string;
}

/** What a page is loaded with. Each page has only the keys that it needs. */
interface Boot {
  frames: Frame[];
  view: View;
  story: Told[];
  seen: number;
  sprite: string;
  cards: Record<string, string>;
  colors: Record<string, string>;
  refusals: Record<string, string>;
  rules: Record<string, string>;
}

interface Answer {
  type: "ack" | "refused";
  id: string;
  error?: string;
  message?: string;
}

/** Django's translation catalog, which a classic script defines before the modules run. */
declare const django: {
  gettext(text: string): string;
  ngettext(one: string, many: string, count: number): string;
};
