import type { Static } from 'typebox';
import type { MaskingConfig, MaskingPattern } from '../config.js';
import { readPattern } from '../pattern.js';
import type { MaskingSchema } from '../schemas/config.js';
import type { YamlNode } from '../yaml/node.js';

const UNNAMED = 'CUSTOM';

export function readMasking(node?: YamlNode<Static<typeof MaskingSchema>>): MaskingConfig {
  const patterns = node?.get('patterns');
  return {
    internalDomains: (node?.get('internal_domains')?.items() ?? []).map(readDomain),
    ...(patterns && { patterns: readPatterns(patterns as YamlNode) }),
    block: (node?.get('block')?.items() ?? []).flatMap((item) => readPattern(item) ?? []),
  };
}

function readDomain(node: YamlNode<unknown>): string {
  const domain = node.text.replace(/^\*?\./, '');
  if (!/^[\p{L}\d_-]+(\.[\p{L}\d_-]+)*$/u.test(domain))
    node.error('Give a domain, such as internal.corp. The names under it are masked with it.');
  return domain;
}

function readPatterns(node: YamlNode): MaskingPattern[] {
  const named: [string, YamlNode<unknown>][] = node.isMap
    ? node.entries()
    : node.items().map((item) => [UNNAMED, item]);
  return named.flatMap(([name, written]) => {
    if (!/^[a-z]\w{0,39}$/i.test(name))
      written.errorAtKey(
        'Name a placeholder with up to 40 letters, digits and _, such as ORDER_ID.',
      );
    const pattern = readPattern(written);
    return pattern ? [{ name: name.toUpperCase(), pattern }] : [];
  });
}
