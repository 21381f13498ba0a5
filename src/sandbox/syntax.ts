import { sha256, type Hash } from '../core/hash.js';
import type { Snippet, SyntaxCheck, SyntaxFault } from '../core/syntax.js';
import { childEntry, ChildPool } from './child-pool.js';

const PATIENCE_MS = 60_000;
const MOST_CACHED = 10_000;

// Shared by every load in the process, so a reload parses only what was edited.
const child = new ChildPool<Snippet, { fault?: SyntaxFault }>(childEntry('../tools/syntax/child'), {
  max: 1,
});
const verdicts = new Map<Hash, SyntaxFault | undefined>();

/** Keeps the parsers' memory and time, and any crash of theirs, out of the bot's process. */
export const checkSyntax: SyntaxCheck = async (snippet) => {
  const key = sha256(JSON.stringify(snippet));
  if (verdicts.has(key)) return verdicts.get(key);
  const { fault } = await child.request(snippet, AbortSignal.timeout(PATIENCE_MS));
  if (verdicts.size >= MOST_CACHED) verdicts.clear();
  verdicts.set(key, fault);
  return fault;
};
