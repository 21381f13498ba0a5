import { Type } from 'typebox';
import { path } from '../http/index.js';
import { confirmNamespace, namespace, NamespaceNote, objectName } from './api.js';
import { connector } from './connector.js';

// Requests a table, not metadata: `kubectl apply` copies a secret's values into an annotation.
const AS_TABLE = 'application/json;as=Table;g=meta.k8s.io;v=v1';

const Table = Type.Object({ kind: Type.Literal('Table') });
/** Kubernetes's own 404 body. A 404 from a proxy does not mean that the secret is missing. */
const NotFound = Type.Object({
  reason: Type.Literal('NotFound'),
  details: Type.Object({ kind: Type.Enum(['secrets', 'namespaces']) }),
});

export const secretExists = connector.tool({
  name: 'secret_exists',
  description: 'Says whether a Kubernetes secret exists. Its keys and values are never fetched.',
  effect: 'read',
  input: Type.Object({ namespace, name: objectName("The secret's name.") }),
  output: Type.Object({ exists: Type.Boolean(), note: NamespaceNote }),
  main: 'exists',
  examples: [
    { input: { namespace: 'shop', name: 'checkout-db' }, output: { exists: true, note: null } },
  ],
  async run({ namespace, name }, { http }) {
    const reply = await http.read({
      path: path`/api/v1/namespaces/${namespace}/secrets/${name}`,
      query: { includeObject: 'None' },
      headers: { accept: AS_TABLE },
      accept: [404],
    });
    const exists = reply.status !== 404;
    reply.json(exists ? Table : NotFound);
    return { exists, note: exists ? null : await confirmNamespace(http, namespace) };
  },
  fact: ({ exists }) => (exists ? 'it exists' : 'it does not exist'),
});
