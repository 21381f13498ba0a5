import {
  Type,
  type Static,
  type TBoolean,
  type TObject,
  type TPartial,
  type TProperties,
  type TSchema,
  type TUnsafe,
} from 'typebox';
import type { Json } from '../../core/json.js';
import { typesOf, type JsonSchema } from '../json-schema/types.js';

/** Any scalar. Read it with `YamlNode.text`, which keeps `1.10` as it was written. */
export const Text = Type.Unsafe<string | number | boolean>({
  type: ['string', 'number', 'boolean'],
});

export const Anything = Type.Unsafe<Json>({});

/** Read it with `readDuration`. */
export const Duration = Type.Unsafe<string | number>({
  type: ['number', 'string'],
  format: 'duration',
});

export const Count = Type.Integer({ minimum: 1 });

/** Adds the description that an editor shows for the key. */
export function about<S extends TSchema>(schema: S, description: string): TUnsafe<Static<S>> {
  return Type.Unsafe({ ...schema, description });
}

export function text(description: string): typeof Text {
  return about(Text, description);
}

export function texts(description: string): TUnsafe<Static<typeof Text> | Static<typeof Text>[]> {
  return about(oneOrMany(Text), description);
}

export function flag(description: string): TBoolean {
  return Type.Boolean({ description });
}

/** A map with only these keys. */
export function fields<P extends TProperties>(
  properties: P,
  required: (keyof P & string)[] = [],
): TUnsafe<Static<TPartial<TObject<P>>>> {
  return Type.Unsafe({ type: 'object', properties, required, additionalProperties: false });
}

/** A map with keys of the author's choosing. */
export function mapOf<S extends TSchema>(value: S): TUnsafe<Record<string, Static<S>>> {
  return Type.Unsafe({ type: 'object', additionalProperties: value });
}

export function oneOf<const T extends string>(values: readonly T[]): TUnsafe<T> {
  return Type.Unsafe({ type: 'string', enum: values });
}

/** A union of two schemas that differ in type. Unlike `anyOf`, its faults point into the value. */
export function either<A extends TSchema, B extends TSchema>(
  a: A,
  b: B,
): TUnsafe<Static<A> | Static<B>> {
  const type = [a, b].flatMap((schema) => typesOf(schema as JsonSchema) ?? []);
  return Type.Unsafe({ ...a, ...b, type });
}

export function oneOrMany<S extends TSchema>(item: S): TUnsafe<Static<S> | Static<S>[]> {
  return either(Type.Array(item), item) as TUnsafe<Static<S> | Static<S>[]>;
}

/** Also accepts null, for a section whose every line is commented out. */
export function orEmpty<S extends TSchema>(schema: S): TUnsafe<Static<S>> {
  return either(schema, Type.Null()) as TUnsafe<Static<S>>;
}
