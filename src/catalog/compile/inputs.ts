import type { Static } from 'typebox';
import type { Json } from '../../core/json.js';
import { isNumber } from '../../core/numbers.js';
import { readInputValue, readScalar, type Scalar } from '../inputs/value.js';
import { readPattern } from '../pattern.js';
import type { InputSchema } from '../schemas/skill.js';
import type { Input, InputType } from '../skill.js';
import type { YamlNode } from '../yaml/node.js';
import { checkIdentifier, checkUnique } from './names.js';

type InputNode = YamlNode<Static<typeof InputSchema>>;

export function compileInputs(nodes: InputNode[]): Input[] {
  const names = nodes.flatMap((node) => node.get('name') ?? []);
  for (const name of names) checkIdentifier(name, 'input name');
  checkUnique(names, 'input');
  return nodes.map(compileInput);
}

function compileInput(node: InputNode): Input {
  const name = node.get('name')?.text ?? '';
  const type = node.get('type')?.value ?? 'string';
  const input: Input = {
    name,
    type,
    label:
      node.get('label')?.text ??
      name.replaceAll('_', ' ').replace(/^./u, (first) => first.toUpperCase()),
    description: node.get('description')?.text,
    required: node.get('required')?.value ?? false,
    allowOther: node.get('allow_other')?.value ?? false,
    pattern: readPattern(node.get('pattern')),
  };
  // The remaining checks need a valid type.
  if (node.lost('type')) return input;

  input.options = node
    .get('options')
    ?.items()
    .flatMap((option) => compileOption(option, type));
  input.min = readBound(node.get('min'), type);
  input.max = readBound(node.get('max'), type);
  if (input.min !== undefined && input.max !== undefined && input.min > input.max) {
    node.get('max')?.error('"max" is less than "min", so no value could pass.');
  }
  input.default = readDefault(node.get('default'), input);
  return input;
}

function compileOption(node: YamlNode<unknown>, type: InputType): NonNullable<Input['options']> {
  const written = node.isMap ? node.at('value') : node;
  const value = written && readAs(written, type, 'This option');
  return value === undefined ? [] : [{ label: node.at('label')?.text ?? String(value), value }];
}

function readBound(node: YamlNode<unknown> | undefined, type: InputType): Input['min'] {
  if (!node) return undefined;
  if (type === 'boolean') node.error(`A boolean input has no "${node.name}". Remove it.`);
  return readAs(node, type === 'date' ? 'date' : 'number', `"${node.name}"`) as Input['min'];
}

function readDefault(node: YamlNode | undefined, input: Input): Json | undefined {
  if (!node || node.value === null) return undefined;
  const reading = readInputValue(input, asWritten(node, input.type));
  if ('value' in reading) return reading.value;
  node.error(`The default ${reading.problem}`);
  return undefined;
}

function readAs(node: YamlNode<unknown>, type: InputType, subject: string): Scalar | undefined {
  const reading = readScalar(type, asWritten(node, type) as Scalar);
  if ('value' in reading) return reading.value;
  node.error(`${subject} ${reading.problem}`);
  return undefined;
}

function asWritten(node: YamlNode<unknown>, type: InputType): Json {
  const isText = type === 'string' || type === 'text';
  return isText && isNumber(node.value) ? node.text : (node.value as Json);
}
