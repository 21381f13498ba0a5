import { homedir } from 'node:os';
import { join } from 'node:path';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { isBlank } from '../../core/text.js';
import { FONT_SIZE, FONTS } from './style.js';

export const MISSING_SIGN = '□';
/** A noncharacter, which every font draws with its glyph for "missing". */
const NO_CHARACTER = '\u{10FFFF}';
/** Large, so that no two glyphs have the same bounds by rounding. */
const PROBE_FONT = `250px ${FONTS}`;
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\p{sc=Adlam}\p{Bidi_Control}]/u;

// The canvas loads system fonts and ~/.fonts by itself, but not these folders.
for (const folder of ['/usr/local/share/fonts', join(homedir(), '.local/share/fonts')])
  GlobalFonts.loadFontsFromDir(folder);

const measuringContext = createCanvas(1, 1).getContext('2d');
const segmenter = new Intl.Segmenter();
const drawable = new Map<string, boolean>();

export function measure(text: string, font: string): { width: number } {
  measuringContext.font = font;
  return measuringContext.measureText(text);
}

export function textWidth(text: string, fontSize = FONT_SIZE, weight = 'normal'): number {
  return measure(text, `${weight} ${fontSize}px ${FONTS}`).width;
}

/** Truncates the text with an ellipsis to fit the width. */
export function fit(text: string, width: number, fontSize = FONT_SIZE, weight = 'normal'): string {
  const fits = (some: string): boolean => textWidth(some, fontSize, weight) <= width;
  if (fits(text)) return isolated(text);
  const letters = graphemesOf(text);
  const start = (length: number): string => `${letters.slice(0, length).join('').trimEnd()}…`;
  let [fitting, tooLong] = [0, letters.length];
  while (tooLong - fitting > 1) {
    const middle = Math.floor((fitting + tooLong) / 2);
    if (fits(start(middle))) fitting = middle;
    else tooLong = middle;
  }
  return isolated(start(fitting));
}

/** Wraps right-to-left text in bidi isolates, so that it does not reorder the numbers after it. */
function isolated(text: string): string {
  return RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text;
}

/** Splits the text into grapheme clusters. */
function graphemesOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** Replaces each grapheme that no font can draw with a box, and records it in `lost`. */
export function withoutMissing(text: string, lost: Set<string>): string {
  if (Array.from(text).every(canDraw)) return text;
  return graphemesOf(text)
    .map((letter) => {
      const missing = Array.from(letter).find((character) => !canDraw(character));
      if (missing) lost.add(missing);
      return missing ? MISSING_SIGN : letter;
    })
    .join('');
}

/** Detects a missing glyph by comparing its bounds with those of the font's fallback box. */
export function canDraw(character: string): boolean {
  let known = drawable.get(character);
  if (known === undefined) {
    known =
      isBlank(character) ||
      ![undefined, glyphBounds(NO_CHARACTER)].includes(glyphBounds(character));
    drawable.set(character, known);
  }
  return known;
}

/** The glyph's bounding size, or undefined if it draws nothing. */
function glyphBounds(character: string): string | undefined {
  measuringContext.font = PROBE_FONT;
  const box = measuringContext.measureText(character);
  const width = box.actualBoundingBoxLeft + box.actualBoundingBoxRight;
  const height = box.actualBoundingBoxAscent + box.actualBoundingBoxDescent;
  return height > 0 ? `${width} by ${height}` : undefined;
}
