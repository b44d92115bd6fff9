// Global names for the scripts' type comments. Only what has no declaration in Python is written out here.

type Told = import("./server-types").Told;
type GameEvent = Told["events"][number];
type Move = import("./server-types").Postable;
type PlanEntry = import("./server-types").PlanEntry;
type Scene = import("./server-types").Scene;
type Player = import("./server-types").SeatView;
type GameResult = import("./server-types").GameResult;
type Climb = import("./server-types").Climb;
type ChatLine = import("./server-types").ChatLine;

/** `top` and `color` are null only before the deal and in a broken game, where no script draws cards. */
type View = import("./server-types").View & { top: string; color: string };

type Frame = import("./server-types").ShownFrame & { table: Pick<View, "top" | "color"> };

/** What a page is loaded with. Each page has only the keys that it needs. */
interface Boot {
  frames: Frame[];
  view: View;
  story: Told[];
  seen: number;
  scenes: Scene[];
  read: number | null;
  sprite: string;
  faces: string;
  hints: Record<string, string>;
  phrases: Record<string, string>;
  cards: Record<string, string>;
  colors: Record<string, string>;
  refusals: Record<string, string>;
  rules: Record<string, string>;
}

type Answer = { type: "ack" | "refused"; id: string } & Partial<import("./server-types").Refusal>;

/** Django's translation catalog, which a classic script defines before the modules run. */
declare const django: {
  gettext(text: string): string;
  ngettext(one: string, many: string, count: number): string;
};
