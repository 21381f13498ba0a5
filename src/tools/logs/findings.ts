import { Type, type Static, type TNull, type TSchema, type TUnion } from 'typebox';
import { NullableString } from '../shared/schemas.js';

function orNull<T extends TSchema>(schema: T, description: string): TUnion<[T, TNull]> {
  return Type.Union([schema, Type.Null()], { description });
}

export const Findings = Type.Object({
  checked: Type.Boolean({
    description: "True when the service's lines, and their levels, were seen in the period.",
  }),
  reason: orNull(Type.String(), 'Why it was not checked.'),
  total: orNull(Type.Integer(), 'How many errors. Null when it was not checked.'),
  groups: Type.Array(Type.Object({ message: Type.String(), count: Type.Integer() }), {
    description: 'The ten commonest kinds of error, commonest first.',
  }),
  sampled: orNull(
    Type.Integer(),
    "When there were too many to read: the size of the sample that the groups' counts are of.",
  ),
  samples: Type.Array(
    Type.Object({
      time: Type.String(),
      message: Type.String(),
      stack: NullableString,
    }),
    { description: 'The newest error read of each group.' },
  ),
  notes: Type.Array(Type.String(), {
    description: 'What could not be told, or was left out. Show these with the count.',
  }),
  source: Type.Enum(['elasticsearch', 'loki']),
  searched: Type.String({ description: 'The indices, or the stream selector.' }),
  since: Type.String(),
  until: Type.Optional(Type.String()),
});

export type Findings = Static<typeof Findings>;
