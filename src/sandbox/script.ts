import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { raiseLimit } from '../core/limits.js';

/** Text, or a file whose path is passed instead. */
export type ScriptArgument = string | { name: string; content: Uint8Array };

export interface ScriptJob {
  name: string;
  /** The skill's pinned files, the script among them. */
  files: Record<string, string>;
  args: ScriptArgument[];
  env: Record<string, string | undefined>;
  exitCodes: Record<string, string>;
  maxOutputBytes: number;
}

const interpreters: Record<string, string> = {
  '.py': 'python3',
  '.js': process.execPath,
  '.mjs': process.execPath,
  '.cjs': process.execPath,
  '.sh': 'sh',
};

/** Runs a pinned copy of the script, with no shell, in a folder that lasts as long as it does. */
export async function runScript(job: ScriptJob, signal: AbortSignal): Promise<Json> {
  const folder = await mkdtemp(join(tmpdir(), 'skillrail-script-'));
  try {
    // A Windows line ending would become part of the interpreter's name.
    const source = (job.files[job.name] ?? '').replaceAll('\r\n', '\n');
    const script = await place(join(folder, basename(job.name)), source);
    const args = await Promise.all(
      job.args.map(async (arg, index) =>
        typeof arg === 'string'
          ? arg
          : place(join(folder, `argument-${index + 1}`, basename(arg.name)), arg.content),
      ),
    );
    const interpreter = source.startsWith('#!') ? undefined : interpreters[extname(job.name)];
    const output = await (interpreter
      ? run(job, interpreter, [script, ...args], folder, signal)
      : run(job, script, args, folder, signal));
    return parseOutput(job, output);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function place(path: string, content: string | Uint8Array): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { mode: 0o700 });
  return path;
}

async function run(
  job: ScriptJob,
  command: string,
  args: string[],
  cwd: string,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  const env = { PATH: process.env.PATH, ...job.env };
  const watchdog = watch(cwd);
  let child;
  try {
    // In a process group of its own, so that whatever it starts is stopped with it.
    child = spawn(command, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    if (child.pid) watchdog.stdin?.write(`${child.pid}\n`);
    await once(child, 'spawn');
  } catch (cause) {
    watchdog.kill('SIGKILL');
    throw new SkillrailError('failed', `${job.name} could not be started: ${messageOf(cause)}.`, {
      fix: 'Give it a #! line for an installed interpreter, and pass large data as a file.',
      cause,
    });
  }
  const { pid } = child;
  const kill = (): void => killGroup(pid);
  signal.addEventListener('abort', kill);
  try {
    signal.throwIfAborted();
    const [stdout, stderr] = await Promise.all([
      read(job, child.stdout),
      read(job, child.stderr),
      once(child, 'close'),
    ]);
    if (child.exitCode !== 0) throw failure(job, child.exitCode, stderr);
    return stdout;
  } finally {
    signal.removeEventListener('abort', kill);
    kill();
    watchdog.kill('SIGKILL');
  }
}

/** If this process is killed, the pipe closes and the watchdog ends the script, which must not go on writing unseen. */
function watch(folder: string): ChildProcess {
  const onClose = 'read group; read _; kill -9 "-$group"; rm -rf "$1"';
  const watchdog = spawn('sh', ['-c', onClose, 'sh', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a shell there is no watchdog, and the script still runs.
  watchdog.stdin.on('error', () => {});
  return watchdog.on('error', () => {});
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing is left in the group.
  }
}

async function read({ name, maxOutputBytes }: ScriptJob, stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxOutputBytes) {
      throw new SkillrailError('failed', `${name} printed too much, and was stopped.`, {
        fix: raiseLimit('result_bytes'),
        uncertain: true,
      });
    }
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function failure(
  { name, exitCodes }: ScriptJob,
  exitCode: number | null,
  stderr: string,
): SkillrailError {
  if (exitCode === null)
    return new SkillrailError('failed', `${name} was killed.`, { uncertain: true });
  const lastLine = stderr.trim().split('\n').at(-1);
  return new SkillrailError(
    'failed',
    exitCodes[exitCode] ??
      `${name} exited with code ${exitCode}${lastLine ? `: ${lastLine}` : '.'}`,
  );
}

function parseOutput({ name }: ScriptJob, output: string): Json {
  try {
    return output.trim() === '' ? null : (JSON.parse(output) as Json);
  } catch {
    throw new SkillrailError('failed', `${name} ran, but what it printed is not JSON.`, {
      fix: 'Print one JSON value on standard output, and anything else on standard error.',
    });
  }
}
