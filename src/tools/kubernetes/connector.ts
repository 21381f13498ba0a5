import { readFileSync } from 'node:fs';
import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { address, authorization, defineConnector, file, secret } from '../http/index.js';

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
