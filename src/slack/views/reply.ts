import type { KnownBlock } from '@slack/types';
import { isArtifact, type Artifact } from '../../core/artifact.js';
import { isContainer, isObject, type Json, type JsonObject } from '../../core/json.js';
import { startOf } from '../../core/text.js';
import type { RunView } from '../../service/run-view.js';
import { previewMarkdown, previewRows, previewWords, type File, type Preview } from './preview.js';
import { oneLine, paragraph, smallPrint, span } from './text.js';

/** One message's worth of a run's reply. */
export interface ReplyPart {
  /** The part as plain text. */
  summary: string;
  blocks: KnownBlock[];
  files: File[];
}

type Output = RunView['reply'][number];

const MESSAGE_OR_FILE_ID = /^(\d{10}\.\d{6}|F(?=.*\d)[A-Z0-9]{8,})$/;
const SHORT_CHARACTERS = 80;
const SHORT_VALUES_PER_PART = 15;

/** A message for each text or table, as Slack allows one table in each; short values share one. */
export function replyParts(reply: Output[]): ReplyPart[] {
  const named = reply.filter(({ value }) => !artifactsIn(value) && !isId(value)).length > 1;
  const parts: ReplyPart[] = [];
  const short: Output[] = [];
  const ids: string[] = [];
  const files: File[] = [];
  for (const { name, value } of reply) {
    const artifacts = artifactsIn(value);
    if (artifacts) {
      files.push(...artifacts.map((content) => ({ name: content.name, content })));
    } else if (typeof value === 'string' && isId(value)) {
      ids.push(`${name}: ${value}`);
    } else if (isShort(value) && (named || typeof value !== 'string' || !value.trim())) {
      short.push({ name, value });
    } else {
      const { blocks, file } = preview(name, value);
      const heading = named ? [paragraph(span(oneLine(name, 100), { bold: true }))] : [];
      const summary = typeof value === 'string' ? previewWords(value) : name;
      parts.push({ summary, blocks: [...heading, ...blocks], files: file ? [file] : [] });
    }
  }
  for (let start = 0; start < short.length; start += SHORT_VALUES_PER_PART) {
    parts.push(shortValues(short.slice(start, start + SHORT_VALUES_PER_PART)));
  }
  const last = parts.pop() ?? { summary: 'Done.', blocks: [paragraph(span('Done.'))], files: [] };
  if (ids.length > 0) last.blocks.push(smallPrint(ids.join(' · ')));
  last.files.push(...files);
  return [...parts, last];
}

function artifactsIn(value: Json): Artifact[] | undefined {
  const items = Array.isArray(value) ? value : [value];
  return items.length > 0 && items.every(isArtifact) ? items : undefined;
}

function isId(value: Json): boolean {
  return typeof value === 'string' && MESSAGE_OR_FILE_ID.test(value);
}

function isShort(value: Json): boolean {
  if (typeof value === 'string')
    return value.length <= SHORT_CHARACTERS && !/[\n*`]|~~/.test(value);
  return !isContainer(value) || Object.keys(value).length === 0;
}

function shortValues(outputs: Output[]): ReplyPart {
  const pairs = outputs.map(({ name, value }) => ({
    name: oneLine(name, 100),
    text: isContainer(value) || value === null || value === '' ? 'none' : String(value),
  }));
  const elements = pairs.flatMap(({ name, text }, index) => [
    span(`${index > 0 ? '\n' : ''}${name}: `, { bold: true }),
    span(text),
  ]);
  const summary = pairs.map(({ name, text }) => `${name}: ${text}`).join('\n');
  return { summary, blocks: [paragraph(...elements)], files: [] };
}

function preview(name: string, value: Json): Preview {
  const stem = startOf(name.replace(/[^\p{L}\p{N}_-]/gu, '_'), 60) || 'result';
  if (typeof value === 'string') return previewMarkdown(value, `${stem}.md`);
  return previewRows(rowsOf(name, value), `${stem}.csv`);
}

/** Any list or object reads best as a table. */
function rowsOf(name: string, value: Json): JsonObject[] {
  if (isObject(value))
    return Object.entries(value).map(([field, item]) => ({ field, value: item }));
  const items = Array.isArray(value) ? value : [value];
  const isRow = (item: Json): item is JsonObject => isObject(item) && Object.keys(item).length > 0;
  return items.every(isRow) ? items : items.map((item) => ({ [name]: item }));
}
