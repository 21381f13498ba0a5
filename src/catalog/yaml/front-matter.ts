import type { Limits } from '../../core/limits.js';
import type { SourceFile } from '../source-file.js';
import type { YamlNode } from './node.js';
import { parseYaml } from './parse.js';

const FRONT_MATTER = /^(---[ \t]*\n(.*?\n)??)---[ \t]*(?:\n|$)/s;

export interface Markdown {
  /** Absent when the file has no front matter, or one that cannot be parsed. */
  header?: YamlNode;
  body: string;
}

/** A Markdown file as the YAML between its opening `---` lines, and the text after them. */
export function readMarkdown(file: SourceFile, limits: Limits): Markdown {
  const [whole = '', opening = '', yaml = ''] = FRONT_MATTER.exec(file.text) ?? [];
  return {
    header: yaml.trim() ? parseYaml(file.upTo(opening.length), limits) : undefined,
    body: file.text.slice(whole.length).trim(),
  };
}
