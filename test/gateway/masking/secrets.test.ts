import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { Secrets } from '../../../src/core/secrets/index.js';
import { development } from './corpus/development.js';
import { fake, hex, pem } from './corpus/fakes.js';
import { plain } from './corpus/measure.js';

const secrets = new Secrets([]);
const redacted = (labelled) => plain(labelled.replace(/⟦SECRET [^⟧]+⟧/g, '[secret]'));

test('only the secret is taken out: the text around it, and personal data, stay', () => {
  expect(development.map((text) => secrets.redactText(plain(text)))).toEqual(
    development.map(redacted),
  );
});

test('a log line stays JSON, and holds what the redacted text would', () => {
  const logged = (text) => JSON.parse(secrets.redactText(JSON.stringify({ text, level: 50 })));
  expect(development.map((text) => logged(plain(text)))).toEqual(
    development.map((text) => ({ text: redacted(text), level: 50 })),
  );
});

test('redacting twice changes nothing more', () => {
  const own = new Secrets(['secret', 'configured-value']);
  const pieces = fc.constantFrom(
    'password',
    'token',
    '=',
    ': ',
    '"',
    '\\"',
    "'",
    '\n',
    ' ',
    '&',
    '://a:',
    '@h',
    'Bearer ',
    '[secret]',
    'configured-value',
    fake.github,
    fake.jwt,
    fake.password,
    pem(),
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 20, size: 'max' }), (parts) => {
      const text = parts.join('');
      const once = own.redact({ text, [text]: 1, token: text });
      expect(own.redact(once)).toBe(once);
    }),
    { numRuns: 2000 },
  );
});

test('a string under a secret key is redacted, whatever it looks like', () => {
  const value = {
    user: { password: 'x', dbPassword: 'two words', 비밀번호: '1234' },
    headers: { Authorization: `Bearer ${fake.opaque}`, 'set-cookie': [`sid=${hex(20)}; Secure`] },
    env: [{ name: 'API_KEY', value: 'abc' }],
    token: fake.opaque,
  };
  expect(secrets.redact(value)).toEqual({
    user: { password: '[secret]', dbPassword: '[secret]', 비밀번호: '[secret]' },
    headers: { Authorization: '[secret]', 'set-cookie': ['[secret]'] },
    env: [{ name: 'API_KEY', value: '[secret]' }],
    token: '[secret]',
  });
});

test('ordinary data comes back untouched', () => {
  const value = {
    max_tokens: 100,
    token: 'ETH',
    secret: 'api-tls-2026',
    dedup_key: hex(32),
    next_page_token: fake.opaque,
    artifact: hex(64),
    has_password: 'since 2024',
    rows: [
      { password: null, card: '4111 1111 1111 1111', rrn: '900101-1234567' },
      { password: '' },
    ],
    properties: { password: { type: 'string' } },
  };
  expect(secrets.redact(value)).toBe(value);
});

test('keys that redact alike keep their entries', () => {
  expect(secrets.redact({ [fake.github]: 1, '[secret]': 2, [fake.slack]: 3 })).toEqual({
    '[secret] (2)': 1,
    '[secret]': 2,
    '[secret] (3)': 3,
  });
});

test('configured secrets that overlap leave nothing behind', () => {
  expect(new Secrets(['abcdefgh', 'efghijkl']).redactText('<abcdefghijkl>')).toBe('<[secret]>');
});

test.each(['ghp_', 'password=1', 'password="', 'Authorization: Bearer ', 'Cookie: a='])(
  'a value as long as the largest result is redacted whole after %s',
  (lead) => {
    const result = secrets.redactText(`${lead}${'a'.repeat(32 * 1024 * 1024)}`);
    expect(result.slice(0, 100)).toMatch(/^[^[]{0,30}\[secret\]$/);
  },
);

test('also once V8 has stopped optimising patterns, as it does in a process that has compiled many', () => {
  const program = `
    const { Secrets } = await import(${JSON.stringify(new URL('../../../dist/core/secrets/index.js', import.meta.url).href)});
    for (const lead of ['Cookie: a=', 'sshpass -p ', 'mysql -p'])
      console.log(new Secrets([]).redactText(lead + 'a'.repeat(2 ** 25)));`;
  const printed = execFileSync(process.execPath, [
    '--no-regexp-optimization',
    '--input-type=module',
    '-e',
    program,
  ]);
  expect(String(printed)).toBe('Cookie: [secret]\nsshpass -p [secret]\nmysql -p[secret]\n');
});
