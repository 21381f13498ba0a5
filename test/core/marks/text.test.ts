import { marked } from 'marked';
import { readMarks, writeMarks } from '../../../src/core/marks/copy.js';
import { legendOf, showMarks, withoutMarks } from '../../../src/core/marks/show.js';

/** In these, «a figure» is untraced and ‹a figure› is contradicted. */
function copyOf(written) {
  const marks = [...written.matchAll(/«.*?»|‹.*?›/g)].map(({ 0: figure, index }, before) => ({
    start: index - 2 * before,
    end: index - 2 * before + figure.length - 2,
    doubt: figure[0] === '«' ? 'untraced' : 'contradicted',
  }));
  return writeMarks(written.replace(/[«»‹›]/g, ''), marks);
}

test.each([
  [
    'Web has 73, Core ‹73› and Ops «9».',
    'Web has 73, Core 73 [contradicted] and Ops 9 [untraced].',
  ],
  ['It took «350»ms, up «12»%.', 'It took 350ms [untraced], up 12% [untraced].'],
  ['미결은 «90»건입니다.', '미결은 90건입니다 [untraced].'],
  ['It is **«12%»**, or _«9»_.', 'It is **12%** [untraced], or _9_ [untraced].'],
  ['**«90»**건', '**90**건 [untraced]'],
  ['**«90» open**', '**90 [untraced] open**'],
  ['* «90»**open**', '* 90 [untraced]**open**'],
  ['| a | b |\n| - | - |\n|«9»|4|', '| a | b |\n| - | - |\n|9 [untraced]|4|'],
  ['Set `limit: «90» rows` now', 'Set `limit: 90 rows` [untraced] now'],
  ['[«90» open](https://a.example/x)', '[90 [untraced] open](https://a.example/x)'],
  ['[it](https://a.example/«90»/x).', '[it](https://a.example/90/x) [untraced].'],
  ['See https://a.example/«90»?x=y.', 'See https://a.example/90?x=y [untraced].'],
  ['«90»(est.)', '90 [untraced] (est.)'],
  ['Run:\n\n    a\n    LIMIT «9»', 'Run:\n\nIn the code below: 9 [untraced]\n\n    a\n    LIMIT 9'],
  ['- Web\n\n    has «9»', '- Web\n\n    has 9 [untraced]'],
  ['«7». Last', '7. [untraced] Last'],
  ['Run:\n```sh\nscale «90»\n```', 'Run:\nIn the code below: 90 [untraced]\n```sh\nscale 90\n```'],
  [
    '> ~~~\n> «9»\n> ~~~\n\n«8»',
    '> In the code below: 9 [untraced]\n> ~~~\n> 9\n> ~~~\n\n8 [untraced]',
  ],
  ['Card «4111» «1111» 1111 1111 paid', 'Card 4111 1111 1111 1111 [untraced] paid'],
  [
    'Call 010-«1234»-5678 or kim«90»@a.io',
    'Call 010-1234-5678 [untraced] or kim90@a.io [untraced]',
  ],
])('%j is shown as %j, with the same markup', (written, expected) => {
  const copy = copyOf(written);
  const { text } = readMarks(copy);
  expect(showMarks(copy)).toBe(expected);
  expect(withoutMarks(expected)).toBe(text);
  const markup = (markdown) => marked.parse(markdown).match(/<(?!\/?p>)[^>]+>/g);
  expect(markup(expected)).toEqual(markup(text));
});

test('the legend explains only the marks that are there', () => {
  expect(legendOf('41 open')).toBeUndefined();
  expect(legendOf(showMarks(copyOf('‹41› open')))).toBe(
    '⚠️ [contradicted] = the data says otherwise',
  );
});
