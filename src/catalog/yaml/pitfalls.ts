import type { YAMLException } from 'js-yaml';
import type { Limits } from '../../core/limits.js';
import type { SourceFile } from '../source-file.js';

export const unquotedTemplate =
  'YAML reads an unquoted {{ as the start of a map. Put the whole value in quotes: "{{ … }}".';

export const curlyQuotes =
  'These are curly quotes, which YAML takes as part of the text. Use straight quotes (") instead.';

export function unquotedHash(word: string): string {
  return `YAML drops ${word}, because an unquoted # starts a comment. Put the whole value in quotes, or a space after a comment's #.`;
}

const specialSpace: [RegExp, string] = [
  /(?<=^\s*(?:-|[\w -]+:))[\u00a0\u3000]/,
  'This is a special space, as in text pasted from a chat or a web page. Use a plain one.',
];

/** Mistakes for which js-yaml's own message misleads, each with a better one. */
const causes: [RegExp, string][] = [
  [/(?<=^ *)\t/, 'This line is indented with a tab. YAML allows only spaces there.'],
  [/(?<=^\s*)[\u00a0\u3000]/, 'This line is indented with a special space. Use plain spaces.'],
  specialSpace,
  [/^\s*```/, 'This is a Markdown code fence, which is no part of the YAML. Remove it.'],
  [/(?<=(?:[:,-] |\[) *)\{\{/, unquotedTemplate],
  [/(?<=(?:[:,-] |\[) *)[“”‘’]/, curlyQuotes],
  [/(?<=[[{](?:.*[:,] *)?)\$\{/, 'Inside [ ] or { }, put a variable in quotes: "${NAME}".'],
  [/(?<=(?:[:,-] |\[) *)[@`%*]/, 'A value cannot start with this character. Put it in quotes.'],
  [/(?<=(?:[:,] |\[) *)#(?=\w.*[\]}])/, unquotedHash('the rest of this line')],
  [
    /(?<=^[^:]*: +)(?:"[^"]*"|'[^']*') +[^\s#]/,
    'This value goes on after its closing quote. Put quotes of the other kind around all of it, or write it under a |.',
  ],
  [
    /(?<=^[^:]*: +[^\s"'[{][^:]*):(?= |$)/,
    'YAML reads ": " as the start of another key. Put the whole value in quotes.',
  ],
];

// The lookbehinds above are slow on a line far longer than anyone types.
const LONGEST_LINE_EXAMINED = 400;

export function reportSyntaxError(file: SourceFile, error: YAMLException, limits: Limits): void {
  const offset = error.mark?.position ?? 0;
  if (error.reason.includes('maxDepth')) {
    file.error(
      `This is nested more than ${limits.yaml_depth} deep. Flatten it, or raise limits.yaml_depth in the config.`,
      offset,
    );
    return;
  }
  if (error.reason.includes('maxAliases')) {
    file.error(
      `This file has more than ${limits.yaml_aliases} aliases. Use fewer, or raise limits.yaml_aliases in the config.`,
      offset,
    );
    return;
  }
  const line = file.lineAt(offset);
  // In a map's first key it starts a text, so YAML gives up only at the next key.
  let above = line;
  do above = file.lineAt(Math.max(0, above.start - 1));
  while (above.start > 0 && /^\s*(#|$)/.test(above.text));
  const suspects = [
    ...causes.map((cause) => [line, cause] as const),
    [above, specialSpace] as const,
  ];
  for (const [{ text, start }, [sign, message]] of suspects) {
    const match = sign.exec(text.slice(0, LONGEST_LINE_EXAMINED));
    if (match) return file.error(message, start + match.index);
  }
  file.error(
    `This is not valid YAML: ${error.reason}. Check the indentation, quotes and brackets here and just above.`,
    offset,
  );
}
