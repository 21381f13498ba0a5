import type { Static } from 'typebox';
import type { FollowUpsSchema } from '../schemas/trigger.js';
import { mustBeGiven, type Skill } from '../skill.js';
import { noSuch, suggest } from '../suggest.js';
import type { FollowUp } from '../trigger.js';
import type { YamlNode } from '../yaml/node.js';
import type { ScopedParser } from './parser.js';
import { valuesOf } from './triggers.js';

export type FollowUpNode = YamlNode<Static<typeof FollowUpsSchema>[number]>;

export function compileFollowUp(node: FollowUpNode, parser: ScopedParser): FollowUp {
  const [label, condition, target] = [node.get('label'), node.get('if'), node.get('target')];
  return {
    skill: (node.get('skill') ?? node).text,
    label: label && parser.template(label),
    if: condition && parser.expression(condition),
    inputs: valuesOf(node.get('inputs'), parser),
    target: target && parser.template(target),
  };
}

/** Only warns, so that a broken follow-up never withholds the skill that pages. */
export function checkFollowUp(node: FollowUpNode, skills: Skill[]): void {
  const named = node.get('skill') ?? node;
  const skill = skills.find(({ name }) => name === named.text);
  if (!skill) {
    const hint = suggest(
      named.text,
      skills.map(({ name }) => name),
    );
    return named.warn(
      `No skill named "${named.text}" has loaded, so it is not offered. ${hint}`.trim(),
    );
  }
  const names = skill.inputs.map(({ name }) => name);
  for (const [name, value] of node.get('inputs')?.entries() ?? []) {
    if (!names.includes(name))
      value.warnAtKey(noSuch(`input of /${skill.name} named`, name, names));
  }
  for (const { name } of skill.inputs.filter(mustBeGiven)) {
    if (!node.at('inputs', name))
      named.warn(`/${skill.name} needs the input "${name}". Add it under "inputs".`);
  }
}
