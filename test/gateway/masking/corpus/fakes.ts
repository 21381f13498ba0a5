import { createHash } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const ALPHANUMERIC = UPPER + UPPER.toLowerCase() + DIGITS;

/** The same on every run. Tokens are put together here, so that no file holds one. */
export function noise(length, alphabet = ALPHANUMERIC, seed = '') {
  const bytes = createHash('shake256', { outputLength: length })
    .update(`${length}${seed}`)
    .digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

export const hex = (length, seed = '') => noise(length, `${DIGITS}abcdef`, seed);
export const base64 = (text) => Buffer.from(text).toString('base64');
const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const fence = (word, kind) => `-----${word} ${kind}${['PRIVATE', 'KEY'].join(' ')}-----`;

export const pem = (kind = 'RSA ') =>
  [fence('BEGIN', kind), `MII${noise(61)}`, noise(64), `${noise(22)}==`, fence('END', kind)].join(
    '\n',
  );

export const fake = {
  jwt: [part({ alg: 'HS256', typ: 'JWT' }), part({ sub: '1042' }), noise(43)].join('.'),
  slack: ['xoxb', noise(12, DIGITS), noise(13, DIGITS), noise(24)].join('-'),
  slackApp: ['xapp', 1, `A${noise(10, UPPER)}`, noise(13, DIGITS), hex(64)].join('-'),
  slackHook: [`T${noise(8, UPPER)}`, `B${noise(10, UPPER)}`, noise(24)].join('/'),
  github: ['ghp', noise(36)].join('_'),
  githubPat: ['github', 'pat', noise(22), noise(59)].join('_'),
  gitlab: ['glpat', noise(20)].join('-'),
  anthropic: ['sk', 'ant', 'api03', `${noise(93)}AA`].join('-'),
  openai: ['sk', [noise(20), base64('OpenAI'), noise(20, undefined, 'b')].join('')].join('-'),
  awsId: ['AK', 'IA', noise(16, UPPER)].join(''),
  awsSecret: `${noise(13)}/${noise(26)}`,
  google: ['AI', 'za', noise(35)].join(''),
  stripe: ['sk', 'live', noise(24)].join('_'),
  sendgrid: ['SG', noise(22), noise(43)].join('.'),
  npm: ['npm', noise(36)].join('_'),
  vault: ['hvs', noise(95)].join('.'),
  grafana: ['glsa', noise(32), hex(8)].join('_'),
  password: ['Tr0ub4', 'dor3x'].join('!'),
  opaque: noise(32),
};
