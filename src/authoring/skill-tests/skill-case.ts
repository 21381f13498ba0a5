import { Type, type Static } from 'typebox';
import type { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { stepsOf, type Skill } from '../../catalog/index.js';
import {
  Anything,
  either,
  fields,
  mapOf,
  oneOf,
  oneOrMany,
  orEmpty,
  Text,
} from '../../catalog/schemas/parts.js';
import type { SourceFile } from '../../catalog/source-file.js';
import { noSuch } from '../../catalog/suggest.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import type { Alert } from '../../core/alert.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Choice } from '../../core/request.js';
import { endStatuses } from '../../core/run.js';
import { isHeartbeat, severityOf } from '../../features/alerts/read/severity.js';
import { AnswersSchema, readAnswers, type Answers } from './answers.js';
import { FromRunSchema, readFromRun, type FromRun } from './from-run.js';
import { caseFields, readCases, readRoles, type Case } from './test-file.js';

export interface SkillCase extends Case {
  inputs: JsonObject;
  /** The alert that starts the run, in place of a person. */
  alert?: Alert;
  /** The real run that the case was made from, and how that run was started. */
  fromRun?: FromRun;
  answers: Answers;
  /** A call with no answer gets an example, and a request with no answer is approved. */
  improvise: boolean;
  noModel: boolean;
  approvals: ScriptedApproval[];
  /** The case's `expect`, in the shape that `observeRun` returns. */
  expected: JsonObject;
}

export interface ScriptedApproval {
  decision: Choice | 'expire';
  /** The approver's roles. Absent for the requester, and for an expiry. */
  roles?: string[];
  reason?: string;
  /** The step that the request must be for. */
  step?: string;
  policy?: string;
  /** What the draft under review must match. */
  draft?: Json;
}

const Values = mapOf(Anything);

const ApprovalSchema = fields(
  {
    decision: oneOf([
      'approve',
      'reject',
      'send',
      'revise',
      'discard',
      'expire',
      'retry',
      'mark_done',
    ]),
    by: oneOrMany(Text),
    reason: Text,
    feedback: Text,
    draft: Anything,
    step: Text,
    policy: Text,
  },
  ['decision'],
);

const CallSchema = either(Type.String(), fields({ step: Text, tool: Text, arguments: Values }));

const ExpectSchema = fields(
  {
    status: oneOf([...endStatuses, 'waiting_approval', 'needs_attention', 'invalid_input']),
    error: Text,
    calls: Type.Array(CallSchema),
    outputs: Values,
    steps: mapOf(fields({ status: Text, error: Anything, items: Type.Array(Anything) })),
    reply: Values,
    untraced: Type.Array(Type.String()),
    private: Type.Boolean(),
    cost_usd: Type.Number(),
  },
  ['status'],
);

const AlertSchema = fields({
  title: Text,
  message: Text,
  source: Text,
  labels: mapOf(Text),
  expression: Text,
  alerts: Type.Array(mapOf(Text)),
});

const CaseSchema = fields(
  {
    ...caseFields,
    inputs: orEmpty(Values),
    alert: AlertSchema,
    from_run: FromRunSchema,
    improvise: Type.Boolean(),
    answers: AnswersSchema,
    no_model: Type.Boolean(),
    approvals: Type.Array(ApprovalSchema),
    expect: ExpectSchema,
  },
  ['name', 'expect'],
);

export function readSkillCases(
  file: SourceFile,
  skill: Skill,
  vocabulary: Vocabulary,
): SkillCase[] {
  return readCases(file, vocabulary, CaseSchema, (node) => {
    const inputs = node.get('inputs');
    checkKeys(
      inputs,
      'input',
      skill.inputs.map(({ name }) => name),
    );
    return {
      inputs: inputs?.value ?? {},
      alert: readAlert(node.get('alert')),
      fromRun: readFromRun(node.get('from_run')),
      improvise: node.get('improvise')?.value ?? false,
      answers: readAnswers(node.get('answers'), skill, vocabulary.tools),
      noModel: node.get('no_model')?.value ?? false,
      approvals: (node.get('approvals')?.items() ?? []).map((one) => readApproval(one, vocabulary)),
      expected: readExpected(node.get('expect'), skill),
    };
  });
}

function readAlert(node: YamlNode<Static<typeof AlertSchema>> | undefined): Alert | undefined {
  if (!node) return undefined;
  const text = node.get('message')?.text ?? node.get('title')?.text ?? '';
  const labelsIn = (map: YamlNode<unknown> | undefined): Alert['labels'] =>
    Object.fromEntries((map?.entries() ?? []).map(([name, value]) => [name, value.text]));
  const labels = labelsIn(node.get('labels'));
  const source = node.get('source')?.text ?? 'unknown';
  return {
    state: 'firing',
    source,
    fingerprint: 'test',
    title: node.get('title')?.text ?? text.split('\n')[0] ?? '',
    text,
    labels,
    severity: severityOf(labels),
    heartbeat: isHeartbeat(source, labels),
    expression: node.get('expression')?.text,
    members: node.get('alerts')?.items().map(labelsIn),
  };
}

function readApproval(
  node: YamlNode<Static<typeof ApprovalSchema>>,
  vocabulary: Vocabulary,
): ScriptedApproval {
  const [decision = 'expire', by] = [node.get('decision')?.value, node.get('by')];
  if (!by && decision !== 'expire') node.error('This needs "by": a role, or "requester".');
  const reason = node.get('feedback') ?? node.get('reason');
  if (!reason && decision === 'revise') node.error('This needs "feedback": what should change.');
  return {
    decision,
    roles: by && by.text !== 'requester' ? readRoles(by, vocabulary) : undefined,
    reason: reason?.text,
    draft: node.get('draft')?.value,
    step: node.get('step')?.text,
    policy: node.get('policy')?.text,
  };
}

function readExpected(
  node: YamlNode<Static<typeof ExpectSchema>> | undefined,
  skill: Skill,
): JsonObject {
  const steps = stepsOf([...skill.steps, ...skill.finally]);
  const [ids, outputs] = [steps.map(({ id }) => id), steps.flatMap((step) => step.outputs)];
  checkKeys(node?.get('outputs'), 'output', outputs);
  checkKeys(node?.get('steps') as YamlNode<JsonObject> | undefined, 'step', ids);
  const [error, calls] = [node?.get('error'), node?.get('calls')];
  return {
    ...(node?.value as JsonObject | undefined),
    ...(error && { error: { $contains: error.text } }),
    ...(calls && {
      calls: calls.items().map((call) => (call.isMap ? call.value : { step: call.text })),
    }),
  };
}

function checkKeys(node: YamlNode<JsonObject> | undefined, kind: string, known: string[]): void {
  for (const [name, value] of node?.entries() ?? []) {
    if (!known.includes(name)) value.errorAtKey(noSuch(kind, name, known));
  }
}
