import { explain, toRunError } from '../core/errors.js';
import type { Log } from '../core/ports.js';
import type { Signals } from '../store/context.js';
import { featureList, type FeatureApis, type FeatureName } from './features.js';

/** The signals of this long share one pass, so that a storm of alerts shares commits. */
const GATHER_MS = 100;

/** The features' background loops. */
export interface Loops {
  start(): void;
  /** One pass of each named loop, in order, after any pass that is under way. Never rejects. */
  run(...names: FeatureName[]): Promise<void>;
  /** Resolves once the passes under way have ended. */
  stop(): Promise<void>;
}

export function createLoops(apis: () => FeatureApis, signals: Signals, log: Log): Loops {
  const loops = new Map<FeatureName, Repeater>();
  for (const [name, { loop }] of featureList) {
    if (!loop) continue;
    const repeater = new Repeater(loop.everyMs, async (signal) => {
      try {
        await loop.run(apis()[name], signal);
      } catch (error) {
        log.error({ feature: name, error: explain(toRunError(error)) }, 'Background work failed');
      }
    });
    if (loop.wakeOn) signals.on(loop.wakeOn, () => repeater.wake());
    loops.set(name, repeater);
  }
  return {
    start: () => loops.forEach((loop) => loop.start()),
    async run(...names) {
      for (const name of names) await loops.get(name)?.run();
    },
    async stop() {
      await Promise.all([...loops.values()].map((loop) => loop.stop()));
    },
  };
}

/** Repeats a pass on a timer, one at a time. */
class Repeater {
  readonly #everyMs: number;
  readonly #pass: (signal: AbortSignal) => Promise<void>;
  #stopping = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #working: Promise<void> = Promise.resolve();
  #isQueued = false;
  #gathering: NodeJS.Timeout | undefined;
  #hasGathered = false;

  constructor(everyMs: number, pass: (signal: AbortSignal) => Promise<void>) {
    this.#everyMs = everyMs;
    this.#pass = pass;
  }

  start(): void {
    this.#stopping = new AbortController();
    this.#timer = setInterval(() => void this.run(), this.#everyMs);
    void this.run();
  }

  run(): Promise<void> {
    if (this.#isQueued) return this.#working;
    this.#isQueued = true;
    return (this.#working = this.#working.then(() => {
      this.#isQueued = false;
      return this.#pass(this.#stopping.signal);
    }));
  }

  /** Runs a pass at once, unless another signal has just had one. */
  wake(): void {
    if (!this.#timer) return;
    this.#hasGathered = !!this.#gathering;
    if (this.#gathering) return;
    void this.run();
    this.#gathering = setTimeout(() => {
      this.#gathering = undefined;
      if (this.#hasGathered) this.wake();
    }, GATHER_MS).unref();
  }

  stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#stopping.abort();
    return this.#working;
  }
}
