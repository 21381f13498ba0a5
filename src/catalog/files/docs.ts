import { existsSync, readdirSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { DAY_MS } from '../../core/duration.js';
import type { Limits } from '../../core/limits.js';
import type { ToolSpec } from '../../core/tool.js';
import type { Config } from '../config.js';
import { Findings, type Diagnostic } from '../diagnostic.js';
import { SourceFile, type Written } from '../source-file.js';
import { readMarkdown } from '../yaml/front-matter.js';
import { filesOnDisk } from './skill-files.js';

const DOCS = '_docs';
export const DOC_FRESH_DAYS = 90;

const ORDER = /\b(run|call|use|invoke|execute|trigger)\b|(실행|호출|사용)(하|해|할)/i;
const PROHIBITION = /\b(never|not|cannot|no|without)\b|n['’]t\b|하지 ?(마|말|않)|금지/i;

/** Reference text under `_docs/`. It grants nothing. */
export interface Doc {
  /** As a step names it: `_docs/runbooks/checkout.md`. */
  path: string;
  title: string;
  /** Without its front matter. */
  text: string;
  /** The date on which someone last checked it, as `2026-03-31`. */
  verified?: string;
}

/** Every doc in the skills folders, by path. One that cannot be read is left out. */
export function listDocs(config: Pick<Config, 'skills' | 'limits'>): Doc[] {
  return openMarkdown(DOCS, config, new Findings()).map(
    ({ path, file }) => readDoc(path, file, config.limits).doc,
  );
}

/** Every Markdown file under this folder of each skills folder. */
function openMarkdown(
  folder: string,
  { skills: roots, limits }: Pick<Config, 'skills' | 'limits'>,
  findings: Findings,
): { path: string; file: SourceFile }[] {
  return roots.flatMap((root) => {
    const open = filesOnDisk({ folder: root, root, maxBytes: limits.skill_bytes }, findings);
    return markdownUnder(root, folder).flatMap((path) => {
      const file = open(new SourceFile(join(root, path), path, findings));
      return file ? { path, file } : [];
    });
  });
}

export function isDoc(name: string): boolean {
  return name.split('/').includes(DOCS) && name.endsWith('.md');
}

/** `dated` is where its `verified` date is written. */
export function readDoc(
  path: string,
  file: SourceFile,
  limits: Limits,
): { doc: Doc; dated?: Written } {
  const { header, body: text } = readMarkdown(file, limits);
  const title = header?.at('title')?.text || /^# +(.+)/m.exec(text)?.[1] || basename(path, '.md');
  const dated = header?.at('verified');
  if (dated && isDate(dated.text))
    return { doc: { path, title, text, verified: dated.text }, dated };
  dated?.warn('"verified" must be a date, such as 2026-03-31.');
  return { doc: { path, title, text } };
}

/** Whether a doc was last verified too long ago. One with no date is never stale. */
export function isStale({ verified }: Doc, now: number): boolean {
  return !!verified && Math.floor((now - Date.parse(verified)) / DAY_MS) > DOC_FRESH_DAYS;
}

function isDate(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}

function markdownUnder(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      return entry.isDirectory() ? markdownUnder(root, path) : path.endsWith('.md') ? path : [];
    })
    .sort();
}

/** Warns of text that tells a model to run a write tool, which no model can do. */
export function warnOfWriteInstructions(
  file: SourceFile,
  tools: ReadonlyMap<string, ToolSpec>,
): void {
  for (const { 0: sentence, index: start } of file.text.matchAll(/[^.!?\n]+/g)) {
    if (!ORDER.test(sentence) || PROHIBITION.test(sentence)) continue;
    for (const { 0: word, index } of sentence.matchAll(/[\w-]+/g)) {
      if (tools.get(word)?.effect !== 'write') continue;
      file.warn(
        `This reads as an order to run ${word}, which writes. A contract or doc grants nothing: make the write a step of a skill.`,
        start + index,
      );
    }
  }
}

/** Checks every contract and doc, whether or not a step names it. */
export function checkDocs(config: Config, tools: readonly ToolSpec[], now: number): Diagnostic[] {
  const findings = new Findings();
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  for (const { file } of openMarkdown('_contracts', config, findings))
    warnOfWriteInstructions(file, byName);
  for (const { path, file } of openMarkdown(DOCS, config, findings)) {
    warnOfWriteInstructions(file, byName);
    const { doc, dated } = readDoc(path, file, config.limits);
    if (!isStale(doc, now)) continue;
    dated?.warn(
      `This doc was last verified over ${DOC_FRESH_DAYS} days ago. Check that it still holds, and update the date.`,
    );
  }
  return findings.list();
}
