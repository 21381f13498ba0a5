import { GlobalFonts } from '@napi-rs/canvas';
import { groupBy } from '../../core/collections.js';

/** How many code points to list for characters in no known script. */
const MAX_CODE_POINTS = 3;

/** Debian's fonts-noto-core has a "Noto Sans" for each of these. */
const NOTO_SCRIPTS = `Adlam Arabic Armenian Balinese Bengali Canadian_Aboriginal Chakma Cherokee
  Devanagari Ethiopic Georgian Gujarati Gurmukhi Hebrew Javanese Kannada Khmer Lao Malayalam
  Meetei_Mayek Mongolian Myanmar Ol_Chiki Oriya Sinhala Sundanese Syriac Tai_Tham Tamil Telugu
  Thaana Thai Tifinagh Vai Yi`.split(/\s+/);

const FONTS = [
  ...NOTO_SCRIPTS.map((script) => fontFor(script, `Noto Sans ${script.replace('_', ' ')}`)),
  ...['Latin', 'Greek', 'Cyrillic'].map((script) => fontFor(script, 'Noto Sans')),
  fontFor('Tibetan', 'Noto Serif Tibetan'),
  fontFor('Hangul', 'NanumBarunGothic', 'fonts-nanum'),
  ...['Han', 'Hiragana', 'Katakana', 'Bopomofo'].map((script) =>
    fontFor(script, 'Noto Sans CJK KR', 'fonts-noto-cjk'),
  ),
  fontFor('emoji', 'Noto Color Emoji', 'fonts-noto-color-emoji', /[\p{Emoji}\p{Emoji_Component}]/u),
];

interface MissingFont {
  scripts: string[];
  install: string;
}

/** Suggests fonts to install for characters that no installed font can draw. */
export function missingFonts(characters: string[]): MissingFont[] {
  // Do not suggest a font that is already installed.
  const wanted = FONTS.filter(
    ({ letters, family }) =>
      characters.some((one) => letters.test(one)) && !GlobalFonts.has(family),
  );
  const others = characters.filter((one) => !wanted.some(({ letters }) => letters.test(one)));
  const missing = Array.from(
    groupBy(wanted, ({ debian }) => debian),
    ([debian, fonts]) => ({
      scripts: fonts.map(({ script }) => script),
      install: `Debian's ${debian}`,
    }),
  );
  if (others.length === 0) return missing;
  const scripts = others.slice(0, MAX_CODE_POINTS).map(codePointOf);
  if (others.length > MAX_CODE_POINTS) scripts.push(`${others.length - MAX_CODE_POINTS} more`);
  return [...missing, { scripts, install: `one that has ${others.length > 1 ? 'them' : 'it'}` }];
}

function fontFor(
  script: string,
  family: string,
  debian = 'fonts-noto-core',
  letters = new RegExp(`\\p{sc=${script}}`, 'u'),
): { script: string; family: string; debian: string; letters: RegExp } {
  return { script: script.replace('_', ' '), family, debian, letters };
}

function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
