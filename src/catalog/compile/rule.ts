import type { Static } from 'typebox';
import type { Rule } from '../policy.js';
import { readDuration } from '../yaml/duration.js';
import type { RuleSchema } from '../schemas/policy.js';
import type { YamlNode } from '../yaml/node.js';
import type { ScopedParser } from './parser.js';
import type { Vocabulary } from './vocabulary.js';

export function compileRule(
  node: YamlNode<Static<typeof RuleSchema>>,
  parser: ScopedParser,
  vocabulary: Vocabulary,
): Rule {
  const condition = node.get('condition');
  return {
    condition: parser.expression(condition),
    action: node.get('action')?.value ?? 'DENY',
    reason: node.get('reason')?.text.trim() ?? `The rule "${condition?.text.trim()}" matched.`,
    approverRole: vocabulary.readApprover(node.get('approver_role')),
    quorum: node.get('quorum')?.value ?? 1,
    expiresInMs: readDuration(node.get('expires_in')),
    maxDelayMs: readDuration(node.get('max_delay')),
  };
}
