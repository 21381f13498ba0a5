import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import { SkillrailError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { parseJson } from '../core/json-text.js';
import { runProgram } from './program.js';

/** Text, or a file, which the script receives as a path. */
export type ScriptArgument = string | { name: string; content: Uint8Array };

interface ScriptJob {
  name: string;
  /** The skill's pinned files, including the script. */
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

/** Runs the pinned copy of a script in a temporary folder. */
export async function runScript(job: ScriptJob, signal: AbortSignal): Promise<Json> {
  const folder = await mkdtemp(join(tmpdir(), 'skillrail-script-'));
  try {
    // A Windows line ending would become part of the interpreter's name.
    const source = (job.files[job.name] ?? '').replaceAll('\r\n', '\n');
    const script = await writeExecutable(join(folder, basename(job.name)), source);
    const args = await Promise.all(
      job.args.map(async (arg, index) =>
        typeof arg === 'string'
          ? arg
          : writeExecutable(join(folder, `argument-${index + 1}`, basename(arg.name)), arg.content),
      ),
    );
    const interpreter = source.startsWith('#!') ? undefined : interpreters[extname(job.name)];
    const startFix =
      'Give it a #! line for an installed interpreter, and pass large data as a file.';
    const output = await (interpreter
      ? runProgram({ ...job, startFix }, interpreter, [script, ...args], folder, signal)
      : runProgram({ ...job, startFix }, script, args, folder, signal));
    return parseOutput(job, output);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function writeExecutable(path: string, content: string | Uint8Array): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { mode: 0o700 });
  return path;
}

function parseOutput({ name }: ScriptJob, output: string): Json {
  try {
    return output.trim() === '' ? null : parseJson(output);
  } catch {
    throw new SkillrailError('failed', `${name} ran, but what it printed is not JSON.`, {
      fix: 'Print one JSON value on standard output, and anything else on standard error.',
    });
  }
}
