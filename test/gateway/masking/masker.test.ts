import fc from 'fast-check';
import { Secrets } from '../../../src/core/secrets/index.js';
import { Masker } from '../../../src/gateway/masking/masker.js';
import { Placeholders } from '../../../src/gateway/masking/placeholders.js';
import { Screen } from '../../../src/gateway/masking/screen.js';
import { development } from './corpus/development.js';
import { plain } from './corpus/measure.js';

const secrets = new Secrets([]);
const patterns = [{ name: 'TEAM', pattern: 'example|x*' }];
const masker = new Masker({ internalDomains: ['internal.corp'], patterns, block: [] }, secrets);

test('one table serves every turn of a conversation', () => {
  const table = new Placeholders();
  const turns = ['10.0.0.1 is down', '10.0.0.2 calls 10.0.0.1', 'a log line says <IP_2>'];
  const sent = turns.map((turn) => masker.mask(turn, table));
  expect(sent).toEqual(['<IP_1> is down', '<IP_2> calls <IP_1>', 'a log line says <LITERAL_1>']);
  expect(table.restore(sent)).toEqual(turns);
});

test('a pattern that matches inside a value does not uncover the rest of it', () => {
  expect(masker.mask('kim@example.com, example', new Placeholders())).toBe('<EMAIL_1>, <TEAM_1>');
});

test('an address may have a Korean name, and Korean beside another one is not its name', () => {
  const text = '김민수@shop.kr로, 담당자는kim@shop.kr';
  expect(masker.mask(text, new Placeholders())).toBe('<EMAIL_1>로, 담당자는<EMAIL_2>');
});

test('restoring gives back exactly the text that was masked', () => {
  const pieces = fc.constantFrom(
    '10.0.0.1',
    'fd00::1',
    'a@example.com',
    'db.internal.corp',
    '010-1234-5678',
    '<IP_1>',
    '<LITERAL_1>',
    '<SECRET_1>',
    '<',
    '_1>',
    'IP',
    ' ',
    '.',
    '\\n',
    '$&',
    '서버',
    '😀',
  );
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const table = new Placeholders();
      expect(table.restore(masker.mask(parts.join(''), table))).toBe(parts.join(''));
    }),
    { numRuns: 1000 },
  );
});

test('the last scan has nothing against what masking or redaction has dealt with', async () => {
  const usual = new Masker({ internalDomains: ['internal.corp'], block: [] }, secrets);
  const screen = new Screen([], secrets);
  const stopped = [];
  for (const text of development.map(plain).flatMap((raw) => [raw, secrets.redactText(raw)])) {
    if (await screen.objection(text, usual.mask(text, new Placeholders()))) stopped.push(text);
  }
  expect(stopped).toEqual([]);
});
