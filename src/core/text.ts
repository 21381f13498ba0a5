const DOUBLE_WIDTH = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** The first `length` UTF-16 units, or one fewer if that would split a character. */
export function startOf(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

/** Cuts a text to `length` and appends `mark`, unless the text already fits. */
export function shorten(text: string, length: number, mark = '…'): string {
  return text.length <= length ? text : startOf(text, length) + mark;
}

/** Whether a text has only spaces and invisible characters. */
export function isBlank(text: string): boolean {
  return !/[^\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u.test(text);
}

export function singleLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Replaces a text with spaces of the same width in a fixed-width font. Tabs are kept. */
export function blanked(text: string): string {
  return text.replace(DOUBLE_WIDTH, '  ').replace(/[^\t]/g, ' ');
}
