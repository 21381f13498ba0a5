import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

export const HOST = '127.0.0.1';

export async function freePort() {
  const listener = createServer().listen(0, HOST);
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** Starts a program, and once `readyUrl` answers gives the function that stops it. */
export async function startServer(
  program,
  args,
  { readyUrl, fetch = globalThis.fetch, timeoutMs = 45_000, ...options },
) {
  const child = spawn(program, args, options);
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  let log = '';
  for (const output of [child.stdout, child.stderr]) {
    output.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  }
  const deadline = Date.now() + timeoutMs;
  while (child.exitCode === null && Date.now() < deadline) {
    if ((await fetch(readyUrl).catch(() => undefined))?.ok) return stop;
    await delay(100);
  }
  await stop();
  throw new Error(`${program} did not start:\n${log}`);
}
