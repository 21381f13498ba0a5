import fc from 'fast-check';
import { findFaults, validatorFor } from '../../src/catalog/json-schema/faults.js';
import { surelyFits } from '../../src/catalog/json-schema/quick-check.js';

const key = fc.constantFrom('a', 'b', 'constructor');
const scalar = fc.constantFrom(null, true, 0, 1, 2, 1.5, Infinity, '', 'a', 'ab', '😀');
const size = fc.nat(2);
const types = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];
const plain = { noNullPrototype: true, maxKeys: 2 };

const { value, schema } = fc.letrec((tie) => {
  const inner = fc.oneof({ maxDepth: 2 }, fc.constant({}), tie('schema'));
  const keywords = {
    type: fc.oneof(fc.constantFrom(...types), fc.subarray(types, { minLength: 1 })),
    const: scalar,
    enum: fc.uniqueArray(scalar, { minLength: 1 }),
    anyOf: fc.array(inner, { minLength: 1, maxLength: 2 }),
    not: inner,
    items: inner,
    pattern: fc.constantFrom('^a', '^.$', '^..$'),
    required: fc.uniqueArray(key),
    properties: fc.dictionary(key, inner, plain),
    patternProperties: fc.dictionary(fc.constant('^a'), inner, plain),
    additionalProperties: fc.oneof(fc.boolean(), inner),
    ...Object.fromEntries(
      'minimum exclusiveMinimum maximum minLength maxLength minItems maxItems'
        .split(' ')
        .map((name) => [name, size]),
    ),
  };
  const entry = fc.oneof(
    ...Object.entries(keywords).map(([name, rule]) => fc.tuple(fc.constant(name), rule)),
  );
  return {
    schema: fc.array(entry, { minLength: 1, maxLength: 3 }).map(Object.fromEntries),
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), plain),
    ),
  };
});

test('the quick check accepts nothing that Ajv refuses', () => {
  let accepted = 0;
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (rules, values) => {
      const fitting = values.filter((one) => surelyFits(rules, one));
      accepted += fitting.length;
      expect(fitting.filter((one) => !validatorFor(rules)(one))).toEqual([]);
    }),
    { numRuns: 1000 },
  );
  expect(accepted).toBeGreaterThan(1000);
});

test('a keyword that the quick check does not read is left to Ajv', () => {
  expect(findFaults({ multipleOf: 2 }, 4)).toEqual([]);
  expect(findFaults({ multipleOf: 2 }, 3)).toMatchObject([{ problem: 'must be multiple of 2.' }]);
});

test('equal schemas share a validator, and schemas that only print alike do not', () => {
  expect(validatorFor({ const: null })).toBe(validatorFor({ const: null }));
  expect(validatorFor({ const: Infinity })(null)).toBe(false);
});
