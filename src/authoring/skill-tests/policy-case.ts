import { Type } from 'typebox';
import { GATED_ACTIONS } from '../../app/step-kinds.js';
import type { Vocabulary } from '../../catalog/compile/vocabulary.js';
import type { Policy } from '../../catalog/index.js';
import { Anything, Count, fields, mapOf, oneOf, Text } from '../../catalog/schemas/parts.js';
import type { SourceFile } from '../../catalog/source-file.js';
import { noSuch } from '../../catalog/suggest.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import type { JsonObject } from '../../core/json.js';
import type { CallFacts } from '../../gateway/policies.js';
import { caseFields, readCases, type Case } from './test-file.js';

export interface PolicyCase extends Case {
  call: Pick<CallFacts, 'tool' | 'arguments' | 'skill' | 'step' | 'cost' | 'callsLastMinute'>;
  expected: JsonObject;
}

const Dollars = Type.Number({ minimum: 0 });

const ExpectSchema = fields(
  {
    decision: oneOf(['PASS', 'ALLOW', 'DELAY', 'REQUIRE_APPROVAL', 'DENY']),
    policy: Type.String(),
    rule: Count,
    reason: Text,
    approver_role: Type.String(),
    quorum: Count,
  },
  ['decision'],
);

const CaseSchema = fields(
  {
    ...caseFields,
    tool: Text,
    arguments: mapOf(Anything),
    skill: Text,
    step: Text,
    has_fallback: Type.Boolean(),
    in_finally: Type.Boolean(),
    spent: Dollars,
    budget: Dollars,
    calls_last_minute: Type.Integer({ minimum: 0 }),
    expect: ExpectSchema,
  },
  ['name', 'tool', 'expect'],
);

export function readPolicyCases(
  file: SourceFile,
  policies: Policy[],
  vocabulary: Vocabulary,
): PolicyCase[] {
  return readCases(file, vocabulary, CaseSchema, (node) => {
    const [tool, expected] = [node.get('tool'), node.get('expect')];
    checkName(tool, 'tool or action', [...vocabulary.tools.keys(), ...GATED_ACTIONS]);
    checkName(
      expected?.get('policy'),
      'policy',
      policies.map(({ name }) => name),
    );
    const name = tool?.text ?? '';
    const reason = expected?.get('reason');
    const step = {
      id: node.get('step')?.text ?? 'step',
      action: GATED_ACTIONS.includes(name) ? name : 'call_tool',
      has_fallback: node.get('has_fallback')?.value ?? false,
      in_finally: node.get('in_finally')?.value ?? false,
    };
    return {
      call: {
        tool: name,
        arguments: node.get('arguments')?.value ?? {},
        skill: node.get('skill')?.text ?? 'skill',
        step,
        cost: {
          spent: node.get('spent')?.value ?? 0,
          budget: node.get('budget')?.value ?? vocabulary.config.limits.max_cost_usd,
        },
        callsLastMinute: node.get('calls_last_minute')?.value ?? 1,
      },
      expected: {
        ...(expected?.value as JsonObject | undefined),
        ...(reason && { reason: { $contains: reason.text } }),
      },
    };
  });
}

function checkName(node: YamlNode<unknown> | undefined, kind: string, known: string[]): void {
  if (node && !known.includes(node.text)) node.error(noSuch(kind, node.text, known));
}
