// Node has this global, but its types come only with the DOM's.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { grow(pages: number): number };
};

const PAGE_BYTES = 65_536;
/** The least and the most that this build of QuickJS accepts: 16 MB and 2 GB. */
const [FEWEST_PAGES, MOST_PAGES] = [256, 32_768];

/** The whole of an interpreter's memory. QuickJS's own limit does not count large allocations. */
export class BoundedMemory extends WebAssembly.Memory {
  /** Whether the latest attempt to grow was refused. */
  isExhausted = false;

  constructor(bytes: number) {
    const pages = Math.floor(bytes / PAGE_BYTES);
    super({ initial: FEWEST_PAGES, maximum: Math.min(Math.max(pages, FEWEST_PAGES), MOST_PAGES) });
  }

  override grow(pages: number): number {
    this.isExhausted = true;
    const previous = super.grow(pages);
    this.isExhausted = false;
    return previous;
  }
}
