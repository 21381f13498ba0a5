import type { SkillrailError } from '../../core/errors.js';
import type { Inspection, ToolContext } from '../../core/tool.js';
import { assertNoBackslashBeforeValue, SLOT, valueRefusal } from '../http/query-values.js';

const EXAMPLE = 'up{job="{{ job }}"}';
const TOKEN =
  /(?<comment>#.*|\/\/.*|\/\*[^]*?\*\/)|(?<quote>["'])(?:\\.|(?!\k<quote>)[^\\])*\k<quote>|(?<raw>`)[^`]*`|[^]/g;
const NUMBER_OR_DURATION = /^(\d+(\.\d+)?|(\d+(ms|[smhdwy]))+)$/;

/** How the server reads a string. `other` covers templates, patterns and arguments. */
type StringKind = 'text' | 'regex' | 'other';

/** Inserts the values into PromQL or LogQL, escaped so that each matches only itself. */
export function queryText(query: string, { patterns }: Pick<ToolContext, 'patterns'>): string {
  const pattern = patterns?.query;
  if (!pattern?.values.length) return query;
  const values = pattern.values.values();
  const fill = (token: string, write: (value: string) => string): string =>
    token.replaceAll(SLOT, () => write(values.next().value ?? ''));

  let text = '';
  let code = '';
  let kind: StringKind = 'other';
  for (const { 0: token, groups = {} } of pattern.parts.join(SLOT).matchAll(TOKEN)) {
    const quote = groups.quote ?? groups.raw;
    if (groups.comment) {
      text += fill(token, () => '');
    } else if (quote) {
      kind = stringKindAfter(code, kind);
      assertNoBackslashBeforeValue(token, EXAMPLE);
      text += fill(token, (value) => quoted(value, quote, kind));
      code += '""';
    } else {
      text += fill(token, bare);
      code += token;
    }
  }
  return text;
}

/** Refuses an unsafe value before policies judge the call. */
export async function inspectQuery(
  { query }: { query: string },
  context: ToolContext,
): Promise<Inspection> {
  queryText(query, context);
  return {};
}

/** Escapes text for the RE2 syntax of PromQL and LogQL. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

function stringKindAfter(code: string, previous: StringKind): StringKind {
  const lead = code.trimEnd();
  if (/\blabel_format\b[^|]*$/.test(lead)) return 'other';
  if (/""\s*or$/.test(lead)) return previous;
  if (/[=!|]~$/.test(lead)) return 'regex';
  return lead.endsWith('=') ? 'text' : 'other';
}

function quoted(value: string, quote: string, kind: StringKind): string {
  if (kind === 'other') throw refusal('is in a string that is not a matcher or a line filter');
  const text = kind === 'regex' ? escapeRegex(value) : value;
  if (quote === '`') {
    if (text.includes('`')) throw refusal('holds a backtick, and is between backticks');
    return text;
  }
  return text.replace(/[\\\p{Cc}"']/gu, (character) => {
    if (character === '\\' || character === quote) return `\\${character}`;
    if (character === '"' || character === "'") return character;
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

function bare(value: string): string {
  if (NUMBER_OR_DURATION.test(value)) return value;
  throw refusal('is outside quotes, and is not a number or a duration');
}

function refusal(fault: string): SkillrailError {
  return valueRefusal(fault, EXAMPLE);
}
