/** `version` differs after each edit. */
export type Row = { ts: string; version: string; author: "viewer" | "bot" | "other" };

// A browser rounds a scroll position on a screen that is zoomed.
const TOLERANCE_PX = 2;

/** Keeps the top of the latest news in view, unless the person has scrolled to read something else. */
export class Follower {
  readonly #scroller: HTMLElement;
  #versions = new Map<string, string>();
  #followedTs: string | undefined;
  #placedAt = 0;
  #reader: "following" | "at the end" | "elsewhere" = "following";

  constructor(scroller: HTMLElement) {
    this.#scroller = scroller;
  }

  /** Returns the way to stop. */
  watch(): () => void {
    const scroller = this.#scroller;
    const onScroll = (): void => this.#noticeScroll();
    const sizes = new ResizeObserver(() => this.#reveal());
    for (const element of [scroller, ...Array.from(scroller.children)]) sizes.observe(element);
    scroller.addEventListener("scroll", onScroll);
    return () => {
      sizes.disconnect();
      scroller.removeEventListener("scroll", onScroll);
    };
  }

  /** Call it after the rows are drawn and before they are painted. */
  update(rows: Row[]): void {
    const seen = this.#versions;
    this.#versions = new Map(rows.map(({ ts, version }) => [ts, version]));
    const last = rows.at(-1);
    const arrived = last && !seen.has(last.ts) ? last : undefined;
    const changed = rows.findLast(({ ts, version, author }) => author === "bot" && seen.get(ts) !== version);

    if (arrived) {
      if (arrived.author === "viewer" || this.#reader === "at the end") this.#reader = "following";
      this.#follow(arrived);
    } else if (changed && (changed === last || last?.author !== "bot")) {
      // A change further up does not take the view from what the bot said last, which may be waiting for an answer.
      this.#follow(changed);
    }
  }

  #follow({ ts }: Row): void {
    this.#followedTs = ts;
    this.#reveal();
  }

  #noticeScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const end = scrollHeight - clientHeight;
    const unmoved = Math.abs(scrollTop - Math.min(this.#placedAt, end)) <= TOLERANCE_PX;
    if (unmoved && this.#reader === "following") return;
    this.#reader = end - scrollTop <= TOLERANCE_PX ? "at the end" : "elsewhere";
  }

  /** Shows as much of the message as fits, from its top, and moves no further than that takes. */
  #reveal(): void {
    const scroller = this.#scroller;
    const row = scroller.querySelector<HTMLElement>(`[data-ts="${this.#followedTs}"]`);
    if (!row || this.#reader !== "following") return;

    const showsBottom = row.offsetTop + row.offsetHeight - scroller.clientHeight;
    scroller.scrollTop = Math.min(row.offsetTop, Math.max(scroller.scrollTop, showsBottom));
    this.#placedAt = scroller.scrollTop;
  }
}
