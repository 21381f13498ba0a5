import { getQuickJS } from 'quickjs-emscripten';
import { asProgram, PROGRAM_OPENING, STACK_BYTES } from '../../sandbox/javascript/run.js';
import type { ParseError } from './place.js';

export async function parseAsQuickJs(code: string): Promise<ParseError | undefined> {
  const runtime = (await getQuickJS()).newRuntime({ maxStackSizeBytes: STACK_BYTES });
  const context = runtime.newContext();
  const result = context.evalCode(asProgram(code), 'step', { type: 'global', compileOnly: true });
  const thrown = result.error && (context.dump(result.error) as { message: string; stack: string });
  for (const used of [result, context, runtime]) used.dispose();
  if (!thrown) return undefined;

  const [, line = 1, column = 1] = /step:(\d+):(\d+)/.exec(thrown.stack)?.map(Number) ?? [];
  if (line > code.split('\n').length) return { cause: 'it ends too soon', line, fix: CLOSE_IT };
  const place = line === 1 ? Math.max(1, column - PROGRAM_OPENING.length) : column;
  return { cause: thrown.message, line, column: place };
}

const CLOSE_IT = 'Look for a bracket or a quote that is not closed.';
