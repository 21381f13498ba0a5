const INITIALS = 'g kk n d tt r m b pp s ss - j jj ch k t p h'.split(' ');
const VOWELS = 'a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i'.split(' ');
const FINALS = '- k k k n n n t l k m l l l p l m p p t t ng t t k t p t'.split(' ');

/** Romanizes by syllable (부산 is `busan`), so that a place's name matches in both scripts. */
export function romanize(word: string): string {
  return word.replace(/[가-힣]/g, (syllable) => {
    const code = syllable.charCodeAt(0) - 0xac00;
    const letters = [
      INITIALS[Math.floor(code / 588)],
      VOWELS[Math.floor(code / 28) % 21],
      FINALS[code % 28],
    ];
    return letters.join('').replaceAll('-', '');
  });
}
