import { Type, type Static } from 'typebox';
import { count } from '../../core/wording.js';

/** The fields of a search response that show whether all data was searched. */
export const Coverage = Type.Object({
  timed_out: Type.Boolean(),
  _shards: Type.Object({
    total: Type.Integer(),
    successful: Type.Integer(),
    failures: Type.Optional(
      Type.Array(Type.Object({ reason: Type.Object({ type: Type.String() }) })),
    ),
  }),
  _clusters: Type.Optional(Type.Object({ total: Type.Integer(), successful: Type.Integer() })),
});

export function incompleteReason({
  timed_out,
  _shards,
  _clusters,
}: Static<typeof Coverage>): string | null {
  if (timed_out) return 'it timed out';
  // `_shards.failed` omits unavailable shards, so compare `successful` with `total`.
  if (_shards.successful < _shards.total) {
    const cause = _shards.failures?.[0]?.reason.type;
    const failed = `${_shards.total - _shards.successful} of ${count(_shards.total, 'shard')} failed`;
    return cause ? `${failed} with ${cause}` : failed;
  }
  return _clusters && _clusters.successful < _clusters.total ? 'a cluster did not answer' : null;
}
