import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { messageOf, SkillrailError } from '../core/errors.js';
import { raiseLimit } from '../core/limits.js';

export interface ProgramJob {
  name: string;
  /** The program's whole environment, apart from `PATH`. */
  env: Record<string, string | undefined>;
  /** The message for each failing exit code. */
  exitCodes: Record<string, string>;
  /** The exit code with which a checker reports findings. It is not a failure. */
  findingsExitCode?: number;
  /** Picks the line of standard error that explains a failure. By default the last. */
  causeIn?: (lines: string[]) => string | undefined;
  maxOutputBytes: number;
  /** The advice to give when the program cannot be started. */
  startFix: string;
}

/** The shell's `$0`, which prefixes its error when it cannot start the program. */
const LAUNCHER = 'skillrail-launcher';

/**
 * Runs a program and returns its standard output. No shell interprets the arguments. If this
 * process is killed, the program is too, and `cwd` is deleted.
 */
export async function runProgram(
  job: ProgramJob,
  command: string,
  args: string[],
  cwd: string,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  const watchdog = startWatchdog(cwd);
  let child;
  try {
    await once(watchdog, 'spawn');
    child = launch([command, ...args], cwd, job.env, watchdog.stdin);
    await once(child, 'spawn');
  } catch (cause) {
    watchdog.kill('SIGKILL');
    throw notStarted(job, cause);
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

/**
 * Starts a watchdog shell. If this process is killed, the pipe closes and the watchdog kills the
 * program, which must not go on writing unobserved.
 */
function startWatchdog(folder: string): ChildProcessByStdio<Writable, null, null> {
  const onClose = 'read group; read _; kill -9 "-$group"; rm -rf "$1"';
  return spawn('/bin/sh', ['-c', onClose, 'sh', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
}

/**
 * The shell itself sends its pid to the watchdog before `exec`, since this process may die first.
 */
function launch(
  commandLine: string[],
  cwd: string,
  env: ProgramJob['env'],
  watchdog: Writable,
): ChildProcessByStdio<null, Readable, Readable> {
  const reportThenRun = 'unset PWD; echo $$ >&3 && exec "$@" 3>&-';
  return spawn('/bin/sh', ['-c', reportThenRun, LAUNCHER, ...commandLine], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    // A process group of its own lets us kill everything that the program starts.
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', watchdog],
  }) as ChildProcessByStdio<null, Readable, Readable>;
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

function notStarted({ name, startFix }: ProgramJob, cause: unknown): SkillrailError {
  return new SkillrailError('failed', `${name} could not be started: ${messageOf(cause)}.`, {
    fix: startFix,
    cause,
  });
}

function failure(job: ProgramJob, exitCode: number | null, stderr: string): SkillrailError {
  const { name, exitCodes, causeIn = (lines) => lines.at(-1) } = job;
  if (stderr.startsWith(`${LAUNCHER}: `))
    return notStarted(job, stderr.trim().split(': ').slice(-2).join(': '));
  if (exitCode === null)
    return new SkillrailError('failed', `${name} was killed.`, { uncertain: true });
  const cause = causeIn(stderr.trim().split('\n'));
  return new SkillrailError(
    'failed',
    exitCodes[exitCode] ?? `${name} exited with code ${exitCode}${cause ? `: ${cause}` : '.'}`,
  );
}
