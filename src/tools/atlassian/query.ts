import type { SearchSyntax } from '../http/index.js';

/** The string syntax that JQL and CQL share. */
export const atlassianQuery: SearchSyntax = {
  strings: /(["'])(?:\\[^]|(?!\1)[^\\])*\1/g,
  quoted: (value, before) =>
    (/~\s*$/.test(before) ? plainWords(value) : value)
      .replace(/["'\\]/g, '\\$&')
      .replace(/\p{Cc}/gu, ' '),
  example: 'text ~ "{{ words }}"',
};

/** Removes the wildcards and operators that `~` would interpret. Those signs are not indexed. */
function plainWords(value: string): string {
  return value
    .replace(/[+\-&|!(){}[\]^~*?\\/:"]/g, ' ')
    .replace(/\b(AND|OR|NOT)\b/g, (operator) => operator.toLowerCase());
}
