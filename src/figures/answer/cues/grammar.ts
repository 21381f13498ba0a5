import { anyOf, lines, PARTICLE } from '../../text/words.js';
import { CHANGE_NOUN, FALL, LESS, MORE, RISE } from './directions.js';

/** The words before (and, below, after) the object of a comparison: "than Core", "Core보다". */
export const OBJECT_BEFORE = new RegExp(
  lines`
    \b(?:than|ahead of|short of|vs\.?|versus|compared (?:to|with)|relative to|against|unlike
    |after|excluding|except|as (?:\w+ ){1,3}as|${MORE}|${LESS}|trails|leads?|led|over
    |#+)(?:(?:(?<=than|above|below|of) [a-z]+)? (?:of|in|on|for))?(?: the| its
    | their)? $(?<!# (?:of|in|on|for)(?: the| its| their)? )`,
);
export const OBJECT_AFTER = new RegExp(lines`
    ^(?![가-힣]?[은는이가] )[가-힣]{0,2}(?: ?[가-힣]{1,5})?(?: ?\([^)]*\)|의 #+)?(?:보다| ?대비
    |에 비해|[와과] 비교|[을를] 제외|의 #+(?! ?[은는이가을를]))|(?<=^) to §`);

/** A boundary between clauses: punctuation, a conjunction, or a Korean connective ending. */
export const CLAUSE_BREAK = new RegExp(
  lines`
    [,;()]|(?<=#[^,;:]*):(?! *#+[^#§]*$)| [-–—|/] |—
    |(?= (?:and|but|or|while|whereas|although|though|despite|where|who|with|followed by|versus|vs
    |compared|against|before(?= \w+ing)|after|then|which|when|because|as(?! of| a whole
    | \w+ as))\b)
    |(?<=[가-힣#](?:고|며|지만|는데|으나|되어|하여|해서)|반면| 뒤| 후)(?<!최고|재고|참고|광고|보고|사고|경고) `,
  'g',
);

const SMALL_WORDS = lines`
    a|an|the|and|or|but|while|with|at|to|from|by|of|in|on|for|is|was|are|were|has|had|have|it
    |its|that|which|now|then|just|only|still|last|this|day|week|month|quarter|year|yesterday
    |today|currently|took|made|sold|saw|got|hit|posted|recorded|reported|logged|generated
    |brought|earned|stands|stood|sits|sat|came|reached|ended|totall?ed|holds|shows|total|all|vs
    |versus|compared|against|followed|previously|s`;
const FILLER = new RegExp(
  lines`
    [§@#]+(?:[가-힣]?${PARTICLE}*)|\b(?:${SMALL_WORDS}|\w+ing|${RISE}|${FALL}|${CHANGE_NOUN})\b
    |각각|약|이는|이번 ?[주달]\S*|[가-힣]*(?:입니다|했습니다|있습니다)|지난 ?주|전[주월]\S*
    |[^\p{L}]`,
  'gu',
);

/** Whether the text adds no subject or measure of its own, as in ", up from" or "and § has". */
export function isOnlyFiller(words: string): boolean {
  return words.replace(FILLER, '') === '';
}

const DIRECTION_WORD = anyOf(
  `${RISE}|${FALL}|${CHANGE_NOUN}|${MORE}|${LESS}|leads?|high|low|top|peak`,
);

/**
 * Whether a word states a direction or a rank. `scan` hides it if a column has that name (`leads`).
 */
export function isDirectionWord(word: string): boolean {
  return DIRECTION_WORD.test(word);
}

const CUE = anyOf(
  `${RISE}|${FALL}|${CHANGE_NOUN}|${SMALL_WORDS}|total|others?|top|all|average|more|first|second|no`,
);

export function isCue(word: string): boolean {
  return CUE.test(word.toLowerCase());
}
