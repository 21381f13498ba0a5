const TOKEN = /(["'])(?:\\.|(?!\1)[^\\])*\1|`[^`]*`|[\w:.]+|[=!<>]=|\s+|[^]/g;
const COMPARISON = /^([=!]=|[<>]=?)$/;
const MATCHING = /^\s*(on|ignoring)\s*\([^)]*\)(\s*group_(left|right)\s*(\([^)]*\))?)?/i;
const CONSTANT = /^([\d.\s()*/+^-]|(?<=\d)e)+$/;

interface Condition {
  measure: string;
  threshold?: string;
}

/**
 * Splits an alert's expression into its measure and threshold. `x > 0.05` has no points until it
 * fires, so a chart needs `x`.
 */
export function readCondition(expression: string): Condition {
  const tokens = expression.trim().match(TOKEN) ?? [];
  const outer = outermost(tokens);
  const split = (operator: RegExp): [string, string] | undefined => {
    const at = outer.findLast((index) => operator.test(tokens[index] ?? ''));
    if (at === undefined) return undefined;
    return [
      tokens.slice(0, at).join('').trim(),
      tokens
        .slice(at + 1)
        .join('')
        .replace(MATCHING, '')
        .trim(),
    ];
  };
  if (tokens[0] === '(' && outer.length === 2) return readCondition(tokens.slice(1, -1).join(''));

  // Split on PromQL's operators, lowest precedence first.
  const either = split(/^or$/i);
  if (either) {
    const measures = new Set(either.map((side) => readCondition(side).measure));
    return { measure: [...measures].join(' or ') };
  }
  const [guarded] = split(/^(and|unless)$/i) ?? [];
  if (guarded) return readCondition(guarded);
  const [left, right] = split(COMPARISON) ?? [];
  if (!left || !right || /^bool\b/i.test(right)) return { measure: tokens.join('') };
  const [measured, threshold] = CONSTANT.test(left) ? [right, left] : [left, right];
  return { measure: readCondition(measured).measure, threshold: readCondition(threshold).measure };
}

/** The positions of the tokens that no brackets enclose. */
function outermost(tokens: string[]): number[] {
  let depth = 0;
  return tokens.flatMap((token, index) => {
    if (/^[)\]}]$/.test(token)) depth--;
    const isOuter = depth === 0;
    if (/^[([{]$/.test(token)) depth++;
    return isOuter ? [index] : [];
  });
}
