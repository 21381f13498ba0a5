import { Type, type TInteger } from 'typebox';

export const NullableString = Type.Union([Type.String(), Type.Null()]);
export const NullableNumber = Type.Union([Type.Number(), Type.Null()]);

/** The `truncated` field of a tool that takes a `limit`. */
export const Truncated = Type.Boolean({ description: 'True when limit left some out.' });

/** The `limit` argument of a tool that returns a list of `items`. */
export function limitArgument(
  items: string,
  bounds: { maximum: number; default: number },
): TInteger {
  return Type.Integer({ minimum: 1, ...bounds, description: `The most ${items} to return.` });
}
