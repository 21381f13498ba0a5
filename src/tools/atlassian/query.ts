import type { SearchSyntax } from '../http/index.js';

/** JQL and CQL, whose strings are alike. */
export const atlassianQuery: SearchSyntax = {
  strings: /(["'])(?:\\[^]|(?!\1)[^\\])*\1/g,
  quoted: (value, before) =>
    (/~\s*$/.test(before) ? plainWords(value) : value)
      .replace(/["'\\]/g, '\\$&')
      .replace(/\p{Cc}/gu, ' '),
  example: 'text ~ "{{ words }}"',
};

/** After `~` a string is read again, for wildcards and operators. None of those signs is indexed. */
function plainWords(value: string): string {
  return value
    .replace(/[+\-&|!(){}[\]^~*?\\/:"]/g, ' ')
    .replace(/\b(AND|OR|NOT)\b/g, (operator) => operator.toLowerCase());
}
