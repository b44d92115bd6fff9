// Generated from the Python declarations by `make types`. Do not edit.

export type Sent = Climb | View | Refusal | GameResult | ShownFrame | TvTable | Scene | LogLine;

/**
 * What one game did to the caller's line in its season.
 */
export interface Climb {
  gained: number;
  points: number;
  rank: number;
  rank_without: number | null;
}
export interface View {
  name: string | null;
  pace: "live" | "days";
  seats: number;
  public: boolean;
  start_when_full: boolean;
  starts_at: string | null;
  rated: boolean;
  rules: TableRules;
  series: Series | null;
  chat_mode: "free" | "phrases" | "off";
  turn_seconds: number;
  slap_seconds: number;
  cut_seconds: number;
  abandon_seconds: number;
  slap_mode: "window" | "reflex" | "ahead";
  reflex_slap: boolean;
  top: string | null;
  color: ("red" | "yellow" | "green" | "blue") | null;
  turn: number | null;
  direction: number;
  owed: number;
  draw_size: number;
  silence: boolean;
  winner: number | null;
  winners: number[];
  window: Window | null;
  turn_ends_at: string | null;
  resting_until: string | null;
  paused_by: ("absence" | "host" | "moderator" | "organiser") | null;
  pause: PauseView | null;
  pauses_left: number | null;
  id: number;
  version: number;
  now: string;
  status: "waiting" | "playing" | "paused" | "finished" | "abandoned";
  host: number | null;
  players: SeatView[];
  awaited: number[];
  chat: ChatLine[];
  older_chat: number | null;
  reaction: Reaction | null;
  notes: Note[];
  seed_hash: string | null;
  seed: string | null;
  rematch: number | null;
  group: number | null;
  round: number | null;
  tournament: number | null;
  points: number | null;
  annulled: boolean;
  walkover: boolean;
  lesson: ("nine" | "slap" | "cut" | "stack" | "silence" | "swap" | "uno" | "call" | "win" | "watch" | "done") | null;
  seat: number | null;
  invite: string | null;
  hand: string[];
  partner_hands: PartnerHand[];
  drawn: string | null;
  legal: Postable[];
  soon: Soon[];
  why_not: {
    [k: string]: string;
  };
  log: Entry[];
  orders: Orders | null;
  reflex: ("ready" | "wait" | "go") | null;
  slap_ahead_ms: number | null;
  slap_ahead_counts_ms: number | null;
  plan: Plan | null;
  handed_back: ("one_card" | "debt" | "unattended") | null;
  plannable: PlanEntry[];
  talk_costs: boolean;
  muted_until: string | null;
  timeouts: number;
  has_moved: boolean;
}
export interface TableRules {
  slap: boolean;
  silence: boolean;
  swap: boolean;
  cut: boolean;
  pairs: boolean;
  stack: boolean;
  decks: number;
  free_draw: boolean;
  draw_until: boolean;
  penalty_skips: boolean;
  black_on_black: boolean;
  stack_draw4: boolean;
  challenge: boolean;
  first_card_acts: boolean;
  last_card_draws: boolean;
  reverse_skips: boolean;
  number_finish: boolean;
  teams: number;
  open_partners: boolean;
}
/**
 * It has one of the first two keys. The rest are only in a view.
 */
export interface Series {
  points?: number;
  wins?: number;
  number?: number;
  scores?: {
    [k: string]: number;
  };
  winner?: string | null;
  winner_seat?: number | null;
  winner_seats?: number[];
  next?: number | null;
  next_at?: string | null;
}
export interface Window {
  kind: "slap" | "cut" | "reflex";
  closes_at: string;
}
export interface PauseView {
  name: string | null;
  since: string;
  until: string | null;
  liftable_from: string | null;
}
export interface SeatView {
  name: string;
  avatar: string;
  avatar_color: string;
  cards: number;
  exposed: boolean;
  resigned: boolean;
  slapped: boolean;
  away: boolean;
  bot: boolean;
  level: ("easy" | "normal" | "hard") | null;
  vacation_until: string | null;
  head_start_ms: number;
  team: number | null;
  place: number | null;
  score?: number;
}
export interface ChatLine {
  number: number;
  seat: number | null;
  name: string;
  text: string;
  phrase:
    | (
        | "good_luck"
        | "well_played"
        | "good_game"
        | "thanks"
        | "oops"
        | "sorry"
        | "come_on"
        | "payback"
        | "close_one"
        | "one_more"
        | "laugh"
        | "wow"
        | "cry"
        | "fume"
        | "clap"
        | "cool"
      )
    | null;
  at: string;
  talk: boolean;
}
/**
 * A bot's, to the last move. It is not kept in the chat.
 */
export interface Reaction {
  seat: number;
  phrase:
    | "good_luck"
    | "well_played"
    | "good_game"
    | "thanks"
    | "oops"
    | "sorry"
    | "come_on"
    | "payback"
    | "close_one"
    | "one_more"
    | "laugh"
    | "wow"
    | "cry"
    | "fume"
    | "clap"
    | "cool";
  after: number;
}
/**
 * Something that happened at the table and is no move.
 */
export interface Note {
  kind:
    | "invited"
    | "declined"
    | "away"
    | "back"
    | "paused"
    | "resumed"
    | "pause_over"
    | "more_time"
    | "moderated"
    | "hosts"
    | "changed"
    | "too_few";
  name: string;
  other: string;
  seconds: number;
  action: string;
  version: number;
  after: number;
}
export interface PartnerHand {
  seat: number;
  hand: string[];
}
/**
 * A move, ready to post.
 */
export interface Postable {
  do:
    "play" | "cut" | "draw" | "slap" | "uno" | "catch" | "talk" | "resign" | "timeout" | "close" | "pass" | "challenge";
  card?: string;
  count?: number;
  color?: "red" | "yellow" | "green" | "blue";
  swap?: number;
  uno?: boolean;
  ms?: number;
  target?: number;
}
export interface Soon {
  move: Postable;
  from: string;
}
/**
 * What one move brought about.
 */
export interface Entry {
  number: number;
  events: Event[];
}
export interface Event {
  kind:
    | "reversed"
    | "silence"
    | "slap_opened"
    | "reshuffled"
    | "passed"
    | "skipped"
    | "slapped"
    | "called"
    | "timed_out"
    | "resigned"
    | "kept"
    | "swapped"
    | "caught"
    | "challenged"
    | "played"
    | "cut"
    | "drew"
    | "owes"
    | "slap_lost"
    | "won";
  seat?: number;
  stand_in?: boolean;
  target?: number;
  bluff?: boolean;
  card?: string;
  count?: number;
  color?: "red" | "yellow" | "green" | "blue";
  planned?: boolean;
  why?:
    | ("turn" | "debt" | "draw4" | "slap" | "talk" | "catch" | "timeout" | "bluff")
    | ("last_card" | "last_player" | "fewest_cards");
  cards?: string[];
  times?: (number | null)[];
  lot?: boolean;
  winners?: number[];
}
export interface Orders {
  cut: boolean;
  forced: boolean;
  uno: boolean;
}
export interface Plan {
  moves: PlanEntry[];
  call_me?: boolean;
  hand_back?: boolean;
  refill?: boolean;
}
/**
 * A play without `do`.
 */
export interface PlanEntry {
  card: string;
  count?: number;
  color?: "red" | "yellow" | "green" | "blue";
  swap?: number;
}
export interface Refusal {
  error: string;
  message: string;
}
/**
 * What an ended game meant for the caller.
 */
export interface GameResult {
  entered: boolean;
  rating: number | null;
  rating_change: number | null;
  best_moment: Moment | null;
  rematch: ("open" | "yours" | "to_watch" | "missed") | null;
}
export interface Moment {
  move: number;
  words: string;
}
/**
 * A frame, as the replay's script gets it.
 */
export interface ShownFrame {
  table: Piles;
  under: string | null;
  hands: string[][];
  exposed: number[];
  resigned: number[];
  slapped: number[];
  events: Event[];
  words: string;
}
export interface Piles {
  top: string | null;
  color: ("red" | "yellow" | "green" | "blue") | null;
  turn: number | null;
  direction: number;
  owed: number;
  draw_size: number;
  silence: boolean;
  winner: number | null;
  winners: number[];
}
export interface TvTable {
  top: string | null;
  color: ("red" | "yellow" | "green" | "blue") | null;
  turn: number | null;
  direction: number;
  owed: number;
  draw_size: number;
  silence: boolean;
  winner: number | null;
  winners: number[];
  id: number;
  version: number;
  now: string;
  status: "waiting" | "playing" | "paused" | "finished" | "abandoned";
  players: SeatView[];
  window: Window | null;
  turn_ends_at: string | null;
  turn_seconds: number;
  events: Event[];
  caption: string;
}
/**
 * The table after one move, as the caller's seat saw it.
 */
export interface Scene {
  number: number;
  events: Event[];
  lines: string[];
  table: Piles;
  hand: string[];
  cards: number[];
  exposed: number[];
  resigned: number[];
}
export interface LogLine {
  number: number;
  events: Event[];
  lines: string[];
  version?: number;
}
