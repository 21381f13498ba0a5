import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SkillrailError } from '../../src/core/errors.js';
import { ChildPool } from '../../src/sandbox/child-pool.js';
import { eventually } from '../support/cli.js';
import { hasEnded } from '../support/processes.js';

const parentScript = fileURLToPath(new URL('./fixtures/parent.mjs', import.meta.url));
const never = new AbortController().signal;
let pool, folder, pidFile;

beforeEach(() => {
  pool = new ChildPool(new URL('./fixtures/child.mjs', import.meta.url), { max: 1 });
  folder = mkdtempSync(join(tmpdir(), 'skillrail-pool-'));
  pidFile = join(folder, 'pid');
});

afterEach(() => {
  pool.close();
  rmSync(folder, { recursive: true });
});

const spinningPid = () => eventually(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8'));

test('a child inherits no environment and no Node options', async () => {
  const { env, execArgv } = await pool.request({ action: 'describe' }, never);
  expect({ env, execArgv }).toEqual({ env: {}, execArgv: [] });
});

test('requests past the bound wait their turn and reuse the child', async () => {
  const replies = await Promise.all(
    [1, 2, 3].map(() => pool.request({ action: 'describe' }, never)),
  );
  expect(new Set(replies.map(({ pid }) => pid)).size).toBe(1);
});

test('the highest priority goes first, in a child beyond the bound', async () => {
  const blocking = new AbortController();
  const spin = pool.request({ action: 'spin', pidFile }, blocking.signal);
  const order = [];
  const [last, ...others] = [0, 1, 2, 5, 2].map((priority, value) =>
    pool.request({ action: 'echo', value }, never, priority).then(() => order.push(value)),
  );
  await Promise.all(others);
  blocking.abort('enough');
  await expect(spin).rejects.toBe('enough');
  await last;
  expect(order).toEqual([1, 3, 2, 4, 0]);
});

test('bigints pass both ways', async () => {
  expect(await pool.request({ action: 'echo', value: 2n ** 60n }, never)).toBe(2n ** 60n);
});

test('a SkillrailError keeps its type across processes, and other errors do not become one', async () => {
  const understood = await pool.request({ action: 'refuse' }, never).catch((error) => error);
  expect(understood).toBeInstanceOf(SkillrailError);
  expect(understood).toMatchObject({
    code: 'unavailable',
    message: 'Busy.',
    fix: 'Wait.',
    retryAfterMs: 5,
    uncertain: false,
  });
  const other = await pool.request({ action: 'unknown' }, never).catch((error) => error);
  expect(other).not.toBeInstanceOf(SkillrailError);
  expect(other.message).toMatch(/not a function/);
});

test('a crash has an uncertain outcome, and the pool carries on', async () => {
  await expect(pool.request({ action: 'crash' }, never)).rejects.toMatchObject({
    message: expect.stringContaining('exit code 7'),
    uncertain: true,
  });
  expect(await pool.request({ action: 'echo', value: 1 }, never)).toBe(1);
});

test('aborting kills a busy child, and withdraws a waiting request', async () => {
  const [running, waiting] = [new AbortController(), new AbortController()];
  const spin = pool.request({ action: 'spin', pidFile }, running.signal);
  const withdrawn = pool.request({ action: 'crash' }, waiting.signal);
  const next = pool.request({ action: 'echo', value: 1 }, never);
  const pid = await spinningPid();

  waiting.abort('not needed');
  await expect(withdrawn).rejects.toBe('not needed');
  running.abort('too slow');
  await expect(spin).rejects.toBe('too slow');
  expect(await next).toBe(1);
  expect(await eventually(() => hasEnded(pid))).toBe(true);
});

test('closing fails started work as uncertain, and waiting work as certain', async () => {
  const outcomes = Promise.allSettled([
    pool.request({ action: 'spin', pidFile }, never),
    pool.request({ action: 'echo' }, never),
  ]);
  pool.close();
  expect(await outcomes).toMatchObject([
    { reason: { code: 'unavailable', uncertain: true } },
    { reason: { code: 'unavailable', uncertain: false } },
  ]);
});

test('a busy child does not outlive a parent that was killed', async () => {
  const parent = spawn(process.execPath, [parentScript, 'spin', pidFile]);
  const pid = await spinningPid();
  expect(hasEnded(pid)).toBe(false);
  parent.kill('SIGKILL');
  expect(await eventually(() => hasEnded(pid))).toBe(true);
});

test('an idle child does not keep its parent running', async () => {
  const parent = spawn(process.execPath, [parentScript, 'echo'], { timeout: 30_000 });
  expect(await once(parent, 'exit')).toEqual([0, null]);
});

test('a shared child outlives its pool, and serves only other shared pools', async () => {
  const entry = new URL('./fixtures/child.mjs', import.meta.url);
  const pidIn = async (one) => (await one.request({ action: 'describe' }, never)).pid;
  const [first, second] = [1, 2].map(() => new ChildPool(entry, { shared: true }));
  const pid = await pidIn(first);
  first.close();
  expect(await pidIn(pool)).not.toBe(pid);
  expect(await pidIn(second)).toBe(pid);

  const spin = second.request({ action: 'spin', pidFile }, never);
  await spinningPid();
  second.close();
  await expect(spin).rejects.toThrow('shutting down');
  await eventually(() => hasEnded(pid));
});
