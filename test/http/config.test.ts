import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { loadConfig } from '../../src/catalog/index.js';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { jwt, webhookToken } from './client.js';

const read = (http, env = {}) => loadConfig(makeProject({ config: { http } }).configFile, env);

function problemsOf(http) {
  try {
    return read(http).diagnostics;
  } catch (error) {
    return error.diagnostics;
  }
}

const pem = (type, options, half = 'publicKey') =>
  generateKeyPairSync(type, options)[half].export({
    format: 'pem',
    type: half === 'publicKey' ? 'spki' : 'pkcs8',
  });

test.each([
  ['the manual', 'docs/reference/http.md', (text) => /```yaml\n(.*?)```/s.exec(text)[1]],
  [
    'skillrail.yml',
    'skillrail.yml',
    (text) => /^# http:\n(#  .*\n)+/m.exec(text)[0].replace(/^# /gm, ''),
  ],
])('the example in %s turns both on, and keeps their secrets', (_name, file, example) => {
  const { http } = load(example(readFileSync(root + file, 'utf8')));
  const { config, diagnostics } = read(http, {
    WEBHOOK_TOKEN: webhookToken,
    JWT_SECRET: jwt.secret,
  });
  expect(config.http).toMatchObject({ webhookToken, jwt: { algorithm: 'HS256', key: jwt.secret } });
  expect([config.secrets, diagnostics]).toEqual([[webhookToken, jwt.secret], []]);
});

test('a token of digits is a secret too', () => {
  expect(read({ webhook_token: 1234567890123456 }).config.secrets).toEqual(['1234567890123456']);
});

test.each([
  [{ webhook_token: '${UNSET}' }],
  [{ jwt: { ...jwt, secret: '${UNSET}' } }],
  [{ jwt: { ...jwt, issuer: '${UNSET}' } }],
])('%j is off, with a warning', (http) => {
  const { config, diagnostics } = read(http);
  expect(config.http).toEqual({});
  expect(diagnostics).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('UNSET is not set') },
  ]);
});

test('a short token is warned of', () => {
  expect(problemsOf({ webhook_token: 'short' })).toMatchObject([{ severity: 'warning' }]);
});

test.each([
  ['at least 32 bytes', { secret: 'x'.repeat(31) }],
  ['holds a PEM key', { secret: pem('ed25519') }],
  ['takes one of', {}],
  ['takes one of', { secret: jwt.secret, public_key: pem('ed25519') }],
  ['"audience"', { secret: jwt.secret, audience: undefined }],
  ['"audience" is empty', { secret: jwt.secret, audience: '' }],
  ['"issuer" is empty', { secret: jwt.secret, issuer: '' }],
  ['not a public key', { public_key: './key.pem' }],
  ['not a public key', { public_key: pem('ed25519', {}, 'privateKey') }],
  ['at least 2048 bits', { public_key: pem('rsa', { modulusLength: 1024 }) }],
  ['P-256', { public_key: pem('ec', { namedCurve: 'secp256k1' }) }],
])('a bad jwt setting is an error: %s', (message, settings) => {
  const given = JSON.parse(JSON.stringify({ audience: 'skillrail', ...settings }));
  expect(problemsOf({ jwt: given })).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});
