import { createPrivateKey, type KeyObject } from 'node:crypto';
import { SkillrailError } from '../../core/errors.js';

const PEM = /-----BEGIN ((?:RSA )?PRIVATE KEY)-----([^-]+)-----END/;

/**
 * Reads an app's key. Variables and secret stores often hold it on one line: with \n or spaces
 * for its breaks, in quotes, or in Base64 as a whole.
 */
export function readPrivateKey(written: string): KeyObject {
  const text = written.includes('-----') ? written : Buffer.from(written, 'base64').toString();
  const [, label, body] = PEM.exec(text) ?? [];
  if (!body && /BEGIN (RSA )?PRIVATE KEY/.test(text) && !text.includes('-----END')) {
    throw new SkillrailError('not_configured', "GitHub's private_key is cut off before its end.", {
      fix: 'In .env, put double quotes around a key of several lines.',
    });
  }
  try {
    const der = Buffer.from((body ?? '').replaceAll(/\\+[nr]|\s/g, ''), 'base64');
    const type = label === 'PRIVATE KEY' ? 'pkcs8' : 'pkcs1';
    const key = createPrivateKey({ key: der, format: 'der', type });
    if (key.asymmetricKeyType === 'rsa') return key;
  } catch {
    // OpenSSL's message is unhelpful, so fall through to ours.
  }
  throw new SkillrailError('not_configured', "GitHub's private_key is not an RSA key in PEM.", {
    fix: "Give the text of the .pem file that GitHub made for the app, not its client secret or the key's fingerprint. For a path, write ${GITHUB_PRIVATE_KEY} and set GITHUB_PRIVATE_KEY_FILE.",
  });
}
