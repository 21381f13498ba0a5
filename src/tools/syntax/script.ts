import { spawnSync } from 'node:child_process';
import { extname } from 'node:path';
import type { SyntaxFault } from '../../core/syntax.js';
import { offsetOf, toFault, type ParseError } from './place.js';

type InputType = 'commonjs' | 'module';

/** Node takes a file that does not say which it is for a module if it is not CommonJS. */
const inputTypes: Record<string, InputType[]> = {
  '.cjs': ['commonjs'],
  '.mjs': ['module'],
  '.js': ['commonjs', 'module'],
  '': ['commonjs', 'module'],
};

const NODE_REPORT = /^\[stdin\]:(\d+)\n.*\n(?:([ \t]*)\^)?[^]*?^SyntaxError: (.*)/m;

/** Checks the file of a `run_script` step, if Python 3 or Node would run it. */
export async function faultInScript(text: string, name: string): Promise<SyntaxFault | undefined> {
  const extension = extname(name);
  const shebang = /^#!.*/.exec(text)?.[0].trimEnd();
  if (shebang ? /[/ ]python3[.\d]*( |$)/.test(shebang) : extension === '.py') {
    const failure = (await import('./python.js')).parseAsPython(text);
    return failure && toFault('Python', failure, offsetOf(failure, text));
  }
  // A flag after `node` may change what it accepts.
  if (shebang ? !/[/ ]node$/.test(shebang) : extension === '') return undefined;
  const faults: SyntaxFault[] = [];
  for (const type of inputTypes[extension] ?? []) {
    const failure = parseAsNode(text, type);
    if (!failure) return undefined;
    faults.push(toFault('JavaScript', failure, offsetOf(failure, text)));
  }
  // The reading that got furthest is the one that was meant.
  return faults.sort((a, b) => b.offset - a.offset)[0];
}

function parseAsNode(input: string, type: InputType): ParseError | undefined {
  const args = ['--check', `--input-type=${type}`];
  const { status, stderr } = spawnSync(process.execPath, args, { input, encoding: 'utf8' });
  if (status === 0) return undefined;
  const [, line, lead, cause] = NODE_REPORT.exec(stderr) ?? [];
  if (!cause) throw new Error('Node gave no verdict');
  return { cause, line: Number(line), column: lead === undefined ? undefined : lead.length + 1 };
}
