import type { KnownBlock } from '@slack/types';
import type { JsonObject } from '../../core/json.js';
import { stringifyYaml } from '../../core/yaml-text.js';
import { clip, oneLine, paragraph, span } from './text.js';

// Invisible, space-like and reordering characters. An emoji keeps its variation selector.
const UNSEEN =
  /(?![ \t\n]|(?<=\p{Extended_Pictographic})\uFE0F)[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
const BLOCK_CHARACTERS = /[^]{1,1400}(?:\n|$)|[^]{1,1400}/gu;

export interface Room {
  characters: number;
  lines: number;
}

/** Spells out the characters that could make a text look like another. */
export function reveal(text: string): string {
  return text.replace(UNSEEN, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `⟦U+${code.padStart(4, '0')}⟧`;
  });
}

export function revealedLine(text: string, limit: number): string {
  return oneLine(reveal(clip(text, limit * 2)), limit);
}

/**
 * Formats arguments as YAML, in which no value can pass for another argument. The shortest come
 * first, so that a long one cannot push the others out of sight.
 */
export function argumentsText(values: JsonObject): string {
  const entries = Object.entries(values)
    .map(([name, value]) => stringifyYaml({ [name]: value }))
    .sort((a, b) => a.length - b.length);
  return reveal(entries.join('').replace(/\n$/, '')) || '(no arguments)';
}

export function fitsIn(text: string, { characters, lines }: Room): boolean {
  return text.length <= characters && text.split('\n').length <= lines;
}

/** Shows as much text as fits, under a warning that says where to find any rest. */
export function exactBlocks(text: string, room: Room, whereTheRestIs: string): KnownBlock[] {
  const shown = clip(text, room.characters).split('\n').slice(0, room.lines).join('\n');
  const blocks = (shown.match(BLOCK_CHARACTERS) ?? []).map((part): KnownBlock => ({
    type: 'rich_text',
    elements: [{ type: 'rich_text_preformatted', elements: [span(part)] }],
  }));
  if (fitsIn(text, room)) return blocks;
  const share = [shown, text].map(({ length }) => length.toLocaleString('en-US')).join(' of ');
  const warning = `⚠️ Only ${share} characters are shown. ${whereTheRestIs}`;
  return [paragraph(span(warning, { bold: true })), ...blocks];
}
