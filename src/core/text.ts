const DOUBLE_WIDTH = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** The first `length` UTF-16 units, or one fewer if that would split a character. */
export function startOf(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

/** The text itself if it is no longer than `length`; else its start, and then the mark. */
export function shorten(text: string, length: number, mark = '…'): string {
  return text.length <= length ? text : startOf(text, length) + mark;
}

/** Whether it shows nothing: spaces, and characters that draw nothing. */
export function isBlank(text: string): boolean {
  return !/[^\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u.test(text);
}

export function singleLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Spaces that take up as many columns of a fixed-width font as the text. Tabs stay. */
export function blanked(text: string): string {
  return text.replace(DOUBLE_WIDTH, '  ').replace(/[^\t]/g, ' ');
}
