import { readFileSync } from 'node:fs';
import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { ok } from '../../core/probe.js';
import { address, authorization, defineConnector, file, path, secret } from '../http/index.js';

export const connector = defineConnector({
  name: 'kubernetes',
  title: 'Kubernetes',
  settings: Type.Object({
    url: address("The API server's address."),
    token: Type.Optional(secret('A bearer token.')),
    token_file: Type.Optional(file('Holds the token instead. Read at each call, as it rotates.')),
    ca_file: Type.Optional(file("The cluster's certificate authority, in PEM.")),
  }),
  service: ({ url, token, token_file, ca_file }) => ({
    baseUrl: url,
    credentials: {
      authorization: authorization({ token: token ?? contentOf('token_file', token_file) }),
    },
    ca: contentOf('ca_file', ca_file),
  }),
  // Uses /api, which needs no namespace and, unlike /version, rejects anonymous callers.
  async probe({ http }) {
    const reply = await http.read({ path: path`/api` });
    reply.json(Type.Object({ versions: Type.Array(Type.String()) }));
    return ok('Kubernetes lists its API versions. Rights in each namespace were not tried.');
  },
});

function contentOf(setting: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, 'utf8').trim();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new SkillrailError('not_configured', `Kubernetes's ${setting} cannot be read: ${code}.`, {
      fix: `Check ${setting} in connectors.kubernetes. Its path starts at the config's folder.`,
    });
  }
}
