import type { ModelStep } from '../catalog/skill.js';
import { evaluate, renderTextApart, toText, type Scope } from '../language/index.js';

const CUT_NOTE = ' […cut here to fit the context limit]';

/**
 * All that a model step sees: its included context, then its prompt. Over `context.max_tokens`,
 * the longest values are cut and the author's own words are kept. A byte counts as a token.
 */
export function buildPrompt(
  step: ModelStep,
  scope: Scope,
  files: Record<string, string>,
): { prompt: string; cut: boolean } {
  const included = step.context.map((item) => ({
    label: item.label,
    text: 'file' in item ? (files[item.file] ?? '') : toText(evaluate(item.value, scope)),
  }));
  const { parts, values } = renderTextApart(step.prompt, scope);

  const assemble = (fit: (text: string) => string): string =>
    [
      ...included.map(
        ({ label, text }) => `<context name="${label}">\n${fit(text)}\n</context>\n\n`,
      ),
      ...parts.map((part, index) => part + fit(values[index] ?? '')),
    ].join('');

  const room = (step.contextMaxTokens ?? Infinity) - Buffer.byteLength(assemble(() => ''));
  const share = fairShare([...included.map(({ text }) => text), ...values], room);
  return { prompt: assemble((text) => cutTo(text, share)), cut: share !== Infinity };
}

/** The most bytes that each text may keep so that all fit, with short ones left whole. */
function fairShare(texts: string[], room: number): number {
  const sizes = texts.map((text) => Buffer.byteLength(text)).sort((a, b) => a - b);
  let left = Math.max(0, room);
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

function cutTo(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const room = new Uint8Array(Math.max(0, bytes - Buffer.byteLength(CUT_NOTE)));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read) + CUT_NOTE;
}
