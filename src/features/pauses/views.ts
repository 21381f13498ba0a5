import type { KnownBlock, ModalView } from '@slack/types';
import { LONGEST_PAUSE_REASON, pausedName } from '../../core/pause.js';
import { count } from '../../core/wording.js';
import { revealedLine } from '../../slack/views/exact.js';
import { menuOf } from '../../slack/views/form.js';
import { caption, confirmed, row, when, type HomeSection } from '../../slack/views/home/parts.js';
import {
  button,
  clip,
  escape,
  paragraph,
  plain,
  smallPrint,
  span,
} from '../../slack/views/text.js';
import { ALL_SKILLS } from '../../store/runs/pause-store.js';
import type { PauseReport, Pauses } from './pauses.js';

export const PAUSE_FORM = { callback: 'pause', skill: 'skill', reason: 'reason', action: 'value' };

const MAX_PAUSES = 5;

export function pausesSection(pauses: Pauses): HomeSection {
  return {
    place: 'top',
    adminButton: { ...button('Pause skills', 'pause_skill', 'home'), style: 'danger' },
    async draw({ isAdmin, skills }) {
      const concernsViewer = ({ skill }: PauseReport): boolean =>
        isAdmin || skill === null || skills.some(({ name }) => name === skill);
      return pauseBlocks((await pauses.report()).filter(concernsViewer), isAdmin);
    },
  };
}

function pauseBlocks(pauses: PauseReport[], isAdmin: boolean): KnownBlock[] {
  const rest = pauses.slice(MAX_PAUSES).map(({ skill }) => pausedName(skill));
  const hint = isAdmin ? ' "skillrail resume" resumes any of them.' : '';
  return [
    ...pauses.slice(0, MAX_PAUSES).flatMap((pause) => {
      const { skill, by, at, reason, heldRuns } = pause;
      const what = skill === null ? 'All skills are' : `/${escape(skill)} is`;
      const held = isAdmin && heldRuns > 0 ? ` · ${count(heldRuns, 'run')} held` : '';
      const why = reason ? `: ${revealedLine(reason, LONGEST_PAUSE_REASON)}` : '';
      return [
        row(`⏸️ *${what} paused*${held}`, isAdmin ? resumeButton(pause) : undefined),
        caption(`By ${revealedLine(by.name ?? by.id, 80)}${why}`, `Since ${when(at)}`),
      ];
    }),
    ...(rest.length > 0
      ? [smallPrint(`${rest.length} more paused: ${clip(rest.join(', '), 400)}${hint}`)]
      : []),
  ];
}

function resumeButton({ skill, heldRuns }: PauseReport): ReturnType<typeof button> {
  const held = heldRuns > 0 ? `, and ${count(heldRuns, 'held run')} will go on` : '';
  return confirmed(
    button('Resume', 'resume_skill', skill ?? ALL_SKILLS),
    `Resume ${pausedName(skill)}?`,
    `New runs can start again${held}. Any other pause stays in force.`,
    'Resume',
  );
}

/** The form doubles as a confirmation: it preselects nothing, and says what a pause does. */
export function pauseForm(skills: string[]): ModalView {
  const choices = [
    { label: 'All skills', value: ALL_SKILLS },
    ...skills.map((name) => ({ label: `/${name}`, value: name })),
  ];
  return {
    type: 'modal',
    callback_id: PAUSE_FORM.callback,
    title: plain('Pause', 24),
    submit: plain('Pause', 24),
    close: plain('Back', 24),
    blocks: [
      paragraph(
        span(
          'No new run starts, from a person, an alert or a schedule. Runs under way stop before their next call, and go on when you resume. Steps that undo a write still run.',
        ),
      ),
      {
        type: 'input',
        block_id: PAUSE_FORM.skill,
        label: plain('What to pause', 100),
        element: { type: 'static_select', action_id: PAUSE_FORM.action, ...menuOf(choices) },
      },
      {
        type: 'input',
        block_id: PAUSE_FORM.reason,
        label: plain('Reason', 100),
        hint: plain('Everyone who is turned away sees it, with your name.', 150),
        optional: true,
        element: {
          type: 'plain_text_input',
          action_id: PAUSE_FORM.action,
          max_length: LONGEST_PAUSE_REASON,
        },
      },
    ],
  };
}
