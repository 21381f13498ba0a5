/** Stop words. */
const STOP_WORDS = new Set(
  `a about all an and any are as at be by can could do does for from get give has have hello hey hi
  how i if in is it its let me my need of on or our please show so some thanks that the their them
  then there this to up us want was we what when which who will with would you your`.split(/\s+/),
);

/** Pairs of syllables that are only a particle or a polite ending. */
const KOREAN_STOP_WORDS = new Set(
  '니다 습니 합니 입니 세요 주세 해주 해줘 하는 에서 으로'.split(' '),
);

const KOREAN = /\p{Script=Hangul}/u;
const WORD = /\p{Script=Hangul}+|(?:(?!\p{Script=Hangul})[\p{L}\p{M}\p{N}])+/gu;

/**
 * The terms of a text, as minisearch's `tokenize`. Korean joins particles and endings to a word and
 * often drops the spaces between nouns, so it is cut into pairs of syllables: 매출을 finds 주간매출.
 */
export function searchTerms(text: string): string[] {
  const words = text.normalize('NFKC').toLowerCase().match(WORD) ?? [];
  return words.flatMap((word) => {
    if (KOREAN.test(word))
      return syllablePairs(word).filter((pair) => !KOREAN_STOP_WORDS.has(pair));
    return STOP_WORDS.has(word) ? [] : [singular(word)];
  });
}

function syllablePairs(word: string): string[] {
  if (word.length === 1) return [word];
  return Array.from({ length: word.length - 1 }, (_, start) => word.slice(start, start + 2));
}

function singular(word: string): string {
  return word.replace(/(?<=[a-z]{2}[^s])s$/, '');
}
