import type { Button, KnownBlock } from '@slack/types';
import type { StepLevel } from '../../core/autonomy.js';
import { confirmed, row, topic, type HomeSection } from '../../slack/views/home/parts.js';
import {
  button,
  buttons,
  message,
  notice,
  paragraph,
  smallPrint,
  span,
  escape,
  type Message,
} from '../../slack/views/text.js';
import { ROOT_COMMAND } from '../../slack/views/usage.js';
import type { Autonomy } from './autonomy.js';
import { describeEvidence, type StepStats } from './report.js';

const MAX_STEPS = 20;
const MAX_PROPOSALS = 5;

/** Lists the steps, those with a proposal first. */
export function autonomyMessage(steps: StepStats[]): Message {
  if (steps.length === 0) return notice('No step has an approval, a review or a confirmation yet.');
  const shown = steps
    .toSorted((a, b) => Number(!!b.proposal) - Number(!!a.proposal))
    .slice(0, MAX_STEPS);
  const rest =
    steps.length > shown.length
      ? [smallPrint('There are more: see "skillrail insights autonomy".')]
      : [];
  const title = 'How much each step does alone';
  return message(title, [
    paragraph(span(title, { bold: true })),
    ...shown.flatMap(stepBlocks),
    ...rest,
  ]);
}

/** The button carries the version and level shown, so that a later change is not promoted unseen. */
function promoteButton({ skill, step, hash }: StepStats, to: StepLevel): Button {
  return button(`Promote to ${to}`, 'promote_step', [skill, step, hash, to].join(' '));
}

function stepBlocks(stats: StepStats): KnownBlock[] {
  const { skill, step, level, isPromoted, proposal } = stats;
  const evidence = stats.decisions > 0 ? describeEvidence(stats) : 'No decisions yet';
  const line = paragraph(
    span(`/${skill} ${step}`, { bold: true }),
    span(` · ${level === 'automatic' ? level : `needs ${level}`}`),
    span(`${isPromoted ? ' (promoted)' : ''}\n${evidence}`),
  );
  const actions = [
    ...(proposal ? [promoteButton(stats, proposal)] : []),
    ...(isPromoted ? [button('Demote', 'demote_step', [skill, step].join(' '))] : []),
  ];
  return actions.length > 0 ? [line, buttons(...actions)] : [line];
}

export function proposalsSection(autonomy: Autonomy): HomeSection {
  return {
    place: 'admin',
    draw: async ({ actor }) => proposalBlocks(await autonomy.report(actor)),
  };
}

function proposalBlocks(steps: StepStats[]): KnownBlock[] {
  const proposed = steps.flatMap((step) => (step.proposal ? [{ step, to: step.proposal }] : []));
  if (proposed.length === 0) return [topic('Autonomy proposals', [])];
  const rest = proposed.length - MAX_PROPOSALS;
  return [
    paragraph(span('Autonomy proposals', { bold: true })),
    ...proposed
      .slice(0, MAX_PROPOSALS)
      .map(({ step, to }) =>
        row(
          `/${escape(step.skill)} · \`${escape(step.step, 80)}\` · needs ${step.level}\n${describeEvidence(step)}`,
          confirmed(
            promoteButton(step, to),
            `Promote to ${to}?`,
            `The step "${step.step}" of /${step.skill} goes from ${step.level} to ${to}. A failure, or a change to it, undoes this.`,
            'Promote',
          ),
        ),
      ),
    ...(rest > 0 ? [smallPrint(`${rest} more: ${ROOT_COMMAND} autonomy lists them.`)] : []),
  ];
}
