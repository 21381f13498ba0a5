const ENGLISH = new Set(
  `a about all am an are available bot can capabilities command commands could did do
  does doing features for get give got have hello help hey hi how i is it know list me menu my need
  now of offer options please pls run s see show skill skillrail skills some start started supported
  tell the there things this to usage use we what whats which who with work works you your`.split(
    /\s+/,
  ),
);

// Korean is matched by stems, since its spacing and endings vary.
const KOREAN_STEMS =
  /도움말?|도와|헬프|사용법|사용|방법|어떻게|스킬|기능|명령어?|목록|리스트|메뉴|무엇|무슨|어떤|뭐|뭘|할|수|가능[한해]?|있|보여|알려|실행|안녕|누구/g;
const KOREAN_ENDINGS =
  /^[은는이가을를의좀들너넌네내나저제거것게일줘주세요어니까습나죠지야해하써쓰줄래]*$/;

/** Whether the words ask only what the bot can do. One word about anything else makes them a request. */
export function asksForHelp(words: string): boolean {
  const terms = words
    .normalize('NFKC')
    .toLowerCase()
    .replace(/:[\w+-]+:/g, ' ')
    .match(/[\p{L}\p{N}]+/gu);
  const others = (terms ?? []).filter((term) => !ENGLISH.has(term)).join('');
  const endings = others.replace(KOREAN_STEMS, '');
  return others === '' || (endings !== others && KOREAN_ENDINGS.test(endings));
}
