import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const self = fileURLToPath(import.meta.url);

/** Calls a module's export in a fresh process, so that no measure inherits a heap or warm code. */
export async function apart(module, name = 'default', ...args) {
  const { call, stop } = startApart(module);
  const result = await call(name, ...args);
  await stop();
  return result;
}

/** A fresh process, in which `call` runs the module's exports. `listen` hears what they `tell`. */
export function startApart(module, { flags = [], listen } = {}) {
  const options = Object.entries(process.env).filter(([name]) => name.startsWith('BENCH_'));
  const child = fork(self, [String(module)], {
    execArgv: ['--expose-gc', ...flags],
    // Nothing is inherited that could turn on a peer's tracing.
    env: { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, ...Object.fromEntries(options) },
  });
  const exited = once(child, 'exit');
  const pending = new Map();
  let calls = 0;
  let isStopping = false;
  child.on('message', ({ id, result, news }) => {
    if (id === undefined) return listen(news);
    pending.get(id)(result);
    pending.delete(id);
  });
  // Thrown, and not left to the calls, since a measure may be waiting for news instead.
  child.on('exit', (code) => {
    if (code !== 0 || !isStopping) throw new Error(`The process of ${module} failed.`);
  });
  return {
    call: (name, ...args) =>
      new Promise((resolve) => {
        pending.set(++calls, resolve);
        child.send({ id: calls, name, args });
      }),
    stop: async () => {
      isStopping = true;
      child.disconnect();
      await exited;
    },
  };
}

export const tell = (news) => process.send({ news });

function serve(module) {
  const loading = import(module);
  const answer = async ({ id, name, args }) =>
    process.send({ id, result: await (await loading)[name](...args) });
  process.on('message', (message) => void answer(message));
  process.on('disconnect', () => process.exit());
}

if (process.argv[1] === self) serve(process.argv[2]);
