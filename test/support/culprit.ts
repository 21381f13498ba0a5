import { root } from './cli.js';

/**
 * A tool module. The read `misbehave` does to its process what `how` says, and the write `leave_mark`
 * adds a line to the file `marks`, and then does the same.
 */
export const culpritModule = `
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { defineTool, Type } from '${root}dist/index.js';

const hoard = [];
const never = () => new Promise(() => {});
const killFromOutside = () => (spawn('sh', ['-c', 'kill -9 ' + process.pid]), never());
const ways = {
  well: () => 'fine',
  hang: never,
  exit: () => process.exit(7),
  abort: () => process.abort(),
  throw: () => (setTimeout(() => { throw new Error('Stray') }), never()),
  heap() { for (;;) hoard.push(Array.from({ length: 1e6 }, (_, n) => n + 0.5)) },
  block() { for (;;); },
  suicide: () => process.kill(process.pid, 'SIGKILL'),
  async swell() {
    hoard.push(Buffer.alloc(400 * 2 ** 20, 1));
    await new Promise((resolve) => setTimeout(resolve, 2000));
    return killFromOutside();
  },
};
const input = Type.Object({ how: Type.String(), mark: Type.Optional(Type.String()) });

export default [
  defineTool({
    name: 'misbehave', description: 'Misbehaves.', effect: 'read', input,
    run: ({ how }) => ways[how](),
  }),
  defineTool({
    name: 'leave_mark', description: 'Leaves a mark.', input, recover: 'resend',
    run({ how, mark }) {
      appendFileSync(new URL('marks', import.meta.url), mark + '\\n');
      return ways[how]();
    },
  }),
];
`;
