// Global names for the scripts' type comments. Only what has no declaration in Python is written out here.

type LogLine = import("./server-types").LogLine;
type GameEvent = LogLine["events"][number];
type Move = import("./server-types").Postable;
type PlanEntry = import("./server-types").PlanEntry;
type Scene = import("./server-types").Scene;
type Player = import("./server-types").SeatView;
type GameResult = import("./server-types").GameResult;
type Climb = import("./server-types").Climb;
type ChatLine = import("./server-types").ChatLine;

/** `top` and `color` are null only before the deal and in a broken game, where no script draws cards. */
type View = import("./server-types").View & { top: string; color: string };

type TvTable = import("./server-types").TvTable;

type Frame = import("./server-types").ShownFrame & { table: Pick<View, "top" | "color"> };

/** What a page is loaded with. Each page has only the keys that it needs. */
interface Boot {
  frames: Frame[];
  view: View;
  story: LogLine[];
  seen: number;
  seen_version: number;
  scenes: Scene[];
  read: number | null;
  sprite: string;
  faces: string;
  handed_back: Record<string, string>;
  hints: Record<string, string>;
  phrases: Record<string, string>;
  cards: Record<string, string>;
  colors: Record<string, string>;
  refusals: Record<string, string>;
  rules: Record<string, string>;
}

type Lifetime = import("./lifetime.js").Lifetime;

/** What the module of a `<script data-mount>` exports as `mount`. It returns the page's unmount. */
type Mount = (swapPage: SwapPage, handover?: Handover) => () => void;

/** Unmounts this page, and mounts a fetched one. `handOver` is called at the last moment, while this one stands. */
type SwapPage = (page: Document, address: string, handOver: () => Handover) => Promise<void>;

/** What a table takes over from the page whose place it takes. */
interface Handover {
  /** Whether that page was the last game of the same series. */
  fromLastGame?: boolean;
  chatBox: HTMLInputElement | null;
  chatLines?: { lines: Element[]; scrollTop: number };
  /** The id of the sheet to open. */
  sheet?: string;
  /** The id of what gets the focus. */
  focus?: string;
}

type Answer = { type: "ack" | "refused"; id: string } & Partial<import("./server-types").Refusal>;

/** Django's translation catalog, which a classic script defines before the modules run. */
declare const django: {
  gettext(text: string): string;
  ngettext(one: string, many: string, count: number): string;
};
