import type { Log } from '../../core/ports.js';
import { cancellation } from '../../gateway/budget.js';
import { watchThisProcess } from '../../sandbox/supervisor/watch.js';
import type { Store } from '../../store/index.js';
import type { Observer } from '../../store/journal/journal.js';
import type { Claim } from '../../store/journal/lease.js';
import { LeaseLost } from '../../store/log/writer.js';
import type { Runner } from '../runner.js';
import type { Setup, ToChild, ToParent } from './protocol.js';

export interface RunHost {
  runner: Runner;
  store: Store;
  log: Log;
}

/** Makes this process the child of an `Isolation`, which hands it one run at a time. */
export function serveIsolatedRuns(
  open: (setup: Setup, observe: Observer) => Promise<RunHost>,
): void {
  // Ctrl-C and service managers signal the whole group; the parent decides what may still finish.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  let host: RunHost | undefined;
  let [cancel, abandon] = [new AbortController(), new AbortController()];
  let isWantedBack = false;

  async function run({ runner, store, log }: RunHost, claim: Claim): Promise<void> {
    [cancel, abandon, isWantedBack] = [new AbortController(), new AbortController(), false];
    const controls = { cancel, abandon, shouldHandBack: () => isWantedBack };
    try {
      await runner.run(store.leases.share(claim), controls);
    } catch (err) {
      controls.abandon.abort(new LeaseLost());
      if (!(err instanceof LeaseLost))
        log.error({ err, run: claim.runId }, 'A run was interrupted, and will be taken up again');
    }
    send({ type: 'let_go' });
  }

  async function receive(message: ToChild): Promise<void> {
    if (message.type === 'open') {
      host = await open(message.setup, (event) => send({ type: 'committed', event }));
      await watchThisProcess();
      send({ type: 'ready' });
    }
    if (message.type === 'run' && host) await run(host, message.claim);
    if (message.type === 'cancel') cancel.abort(cancellation());
    if (message.type === 'abandon') abandon.abort(new LeaseLost());
    if (message.type === 'hand_back') isWantedBack = true;
  }

  process.on('message', (message: ToChild) => void receive(message));
  process.on('disconnect', () => process.exit());
}

function send(message: ToParent): void {
  process.send?.(message);
}
