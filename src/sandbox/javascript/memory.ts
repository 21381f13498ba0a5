// Node has this global, but its types come only with the DOM's.
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { grow(pages: number): number };
};

const PAGE_BYTES = 65_536;
/** The memory range that this build of QuickJS accepts: 16 MB to 2 GB. */
const [MIN_PAGES, MAX_PAGES] = [256, 32_768];

/** Bounds an interpreter's whole memory, since QuickJS's own limit misses large allocations. */
export class BoundedMemory extends WebAssembly.Memory {
  /** Whether the latest attempt to grow was refused. */
  isExhausted = false;

  constructor(bytes: number) {
    const pages = Math.floor(bytes / PAGE_BYTES);
    super({ initial: MIN_PAGES, maximum: Math.min(Math.max(pages, MIN_PAGES), MAX_PAGES) });
  }

  override grow(pages: number): number {
    this.isExhausted = true;
    const previous = super.grow(pages);
    this.isExhausted = false;
    return previous;
  }
}
