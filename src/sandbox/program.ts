import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { messageOf, SkillrailError } from '../core/errors.js';
import { raiseLimit } from '../core/limits.js';

export interface ProgramJob {
  name: string;
  /** All that it sees of the environment, besides `PATH`. */
  env: Record<string, string | undefined>;
  /** What each failing code means. */
  exitCodes: Record<string, string>;
  /** The code with which a checker says that it worked, and found something. */
  findingsExitCode?: number;
  /** Picks the line of standard error that says why it failed. By default the last. */
  causeIn?: (lines: string[]) => string | undefined;
  maxOutputBytes: number;
  /** What to do when it cannot be started. */
  startFix: string;
}

/** Runs it with no shell, and gives what it printed. `cwd` is deleted if this process is killed. */
export async function runProgram(
  job: ProgramJob,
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
      fix: job.startFix,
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
    const { exitCode } = child;
    if (exitCode !== 0 && exitCode !== job.findingsExitCode) throw failure(job, exitCode, stderr);
    return stdout;
  } finally {
    signal.removeEventListener('abort', kill);
    kill();
    watchdog.kill('SIGKILL');
  }
}

/** If this process is killed, the pipe closes and the watchdog ends the program, which must not go on writing unseen. */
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

async function read({ name, maxOutputBytes }: ProgramJob, stream: Readable): Promise<string> {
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
  { name, exitCodes, causeIn = (lines) => lines.at(-1) }: ProgramJob,
  exitCode: number | null,
  stderr: string,
): SkillrailError {
  if (exitCode === null)
    return new SkillrailError('failed', `${name} was killed.`, { uncertain: true });
  const cause = causeIn(stderr.trim().split('\n'));
  return new SkillrailError(
    'failed',
    exitCodes[exitCode] ?? `${name} exited with code ${exitCode}${cause ? `: ${cause}` : '.'}`,
  );
}
