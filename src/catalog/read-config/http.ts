import { createPublicKey, type KeyObject } from 'node:crypto';
import type { Static } from 'typebox';
import type { HttpConfig, JwtConfig } from '../config.js';
import type { Variables } from '../env/variables.js';
import type { HttpSchema, JwtSchema } from '../schemas/config.js';
import type { YamlNode } from '../yaml/node.js';

type Verifier = Pick<JwtConfig, 'algorithm' | 'key'>;

const SHORTEST_SAFE_TOKEN = 16;
const SHORTEST_SECRET_BYTES = 32;
const SHORTEST_RSA_BITS = 2048;
const MAKE_ONE = '"openssl rand -hex 32" makes one.';

/** By the key's curve, or else its type. */
const algorithms: Record<string, JwtConfig['algorithm']> = {
  rsa: 'RS256',
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
  ed25519: 'EdDSA',
};

export function readHttpConfig(
  node: YamlNode<Static<typeof HttpSchema>>,
  variables: Variables,
): HttpConfig {
  const metrics = node.get('metrics_token');
  // JWT is off if any part is unset: without its issuer, say, it would accept too many tokens.
  const jwt = variables.ifSet(node.get('jwt'));
  keepSecret(jwt?.get('secret'), variables);
  return {
    webhookToken: readToken(node.get('webhook_token'), variables),
    ...(metrics && { metricsToken: readToken(metrics, variables) ?? null }),
    jwt: jwt && readJwt(jwt),
  };
}

export function isGuessable(token: string): boolean {
  return token.length < SHORTEST_SAFE_TOKEN;
}

function readToken(node: YamlNode<unknown> | undefined, variables: Variables): string | undefined {
  const token = variables.ifSet(node);
  if (token && isGuessable(token.text)) {
    token.warn(`A token of under ${SHORTEST_SAFE_TOKEN} characters can be guessed. ${MAKE_ONE}`);
  }
  keepSecret(token, variables);
  return token?.text || undefined;
}

/** YAML reads an all-digit secret as a number, which `Variables` does not note. */
function keepSecret(node: YamlNode<unknown> | undefined, variables: Variables): void {
  if (node?.text) variables.secrets.add(node.text);
}

function readJwt(node: YamlNode<Static<typeof JwtSchema>>): JwtConfig | undefined {
  const [secret, publicKey] = [node.get('secret'), node.get('public_key')];
  if (!secret === !publicKey) node.errorAtKey('"jwt" takes one of "secret" and "public_key".');
  const [audience, issuer] = [node.get('audience'), node.get('issuer')];
  for (const claim of [audience, issuer]) {
    if (claim?.text === '')
      claim.error(`"${claim.name}" is empty. Give the value that tokens hold.`);
  }
  const verifier = secret ? readSecret(secret) : publicKey && readPublicKey(publicKey);
  return verifier && audience && { ...verifier, audience: audience.text, issuer: issuer?.text };
}

function readSecret(node: YamlNode<unknown>): Verifier {
  if (node.text.includes('-----BEGIN')) {
    node.error('"secret" holds a PEM key. Put a public key under "public_key".');
  } else if (Buffer.byteLength(node.text) < SHORTEST_SECRET_BYTES) {
    node.error(`"secret" must be at least ${SHORTEST_SECRET_BYTES} bytes. ${MAKE_ONE}`);
  }
  return { algorithm: 'HS256', key: node.text };
}

function readPublicKey(node: YamlNode<unknown>): Verifier | undefined {
  const key = parsePublicKey(node.text);
  const { namedCurve, modulusLength = Infinity } = key?.asymmetricKeyDetails ?? {};
  const algorithm = algorithms[namedCurve ?? key?.asymmetricKeyType ?? ''];
  if (algorithm && modulusLength >= SHORTEST_RSA_BITS) return { algorithm, key: node.text };
  node.error(
    key
      ? `"public_key" must be RSA of at least ${SHORTEST_RSA_BITS} bits, P-256, P-384, P-521 or Ed25519.`
      : '"public_key" is not a public key in PEM. "openssl pkey -pubout" prints one.',
  );
  return undefined;
}

function parsePublicKey(pem: string): KeyObject | undefined {
  // Node would accept a private key too, which must not be in the config.
  if (pem.includes('PRIVATE KEY')) return undefined;
  try {
    return createPublicKey(pem);
  } catch {
    return undefined;
  }
}
