import { constructFromEvents, CORE_SCHEMA, mergeTag, parseEvents, YAMLException } from 'js-yaml';
import type { Json } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { count } from '../../core/wording.js';
import type { SourceFile } from '../source-file.js';
import { YamlNode } from './node.js';
import { OutlineReader } from './outline.js';
import { reportSyntaxError } from './pitfalls.js';

const schema = CORE_SCHEMA.withTags(mergeTag);
const EMPTY = 'This file is empty. Fill it in, or delete it.';

/** Undefined, with the cause reported on the file, when it cannot be read as one document. */
export function parseYaml(file: SourceFile, limits: Limits): YamlNode | undefined {
  try {
    return parseDocument(file, limits);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    reportSyntaxError(file, error, limits);
    return undefined;
  }
}

function parseDocument(file: SourceFile, limits: Limits): YamlNode | undefined {
  const refuse = (message: string, offset?: number): undefined => {
    file.error(message, offset);
  };

  const events = parseEvents(file.text, { maxDepth: limits.yaml_depth });
  if (events.length === 0) return refuse(EMPTY);
  const reader = new OutlineReader(file, events);
  const outline = reader.read();
  if (reader.unusable) return undefined;
  if (outline.size > limits.skill_bytes) {
    return refuse(
      `With its aliases written out, this file is larger than ${count(limits.skill_bytes, 'byte')}. Use fewer, or raise limits.skill_bytes in the config.`,
    );
  }

  // `json` lets duplicate keys through: the outline has reported them, and checking can go on.
  const options = { source: file.text, schema, json: true, maxAliases: limits.yaml_aliases };
  const [value = null, ...others] = constructFromEvents(events, options) as Json[];
  if (others.some((document) => document !== null)) {
    return refuse(
      'This --- starts a second YAML document. Move that to a file of its own.',
      file.text.indexOf('\n---', outline.start) + 1,
    );
  }
  return value === null ? refuse(EMPTY) : new YamlNode(file, outline, value, '');
}
