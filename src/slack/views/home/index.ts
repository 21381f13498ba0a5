import type { HomeView, KnownBlock } from '@slack/types';
import type { Skill } from '../../../catalog/skill.js';
import type { StepStanding } from '../../../insights/autonomy.js';
import type { Backlog, Owing } from '../../../service/home.js';
import type { Overview } from '../../../service/insights.js';
import type { PauseReport } from '../../../service/pauses.js';
import type { RunView } from '../../../service/run-view.js';
import { owingBlocks } from '../cleanup.js';
import { menuBlocks } from '../menu.js';
import { button, buttons, clip, paragraph, span } from '../text.js';
import { overviewBlocks, proposalBlocks } from './admin.js';
import { backlogBlocks, recentRunBlocks } from './mine.js';
import { heading, partBlocks, type Part } from './parts.js';
import { pauseBlocks } from './pauses.js';

const MOST_BLOCKS = 100;
export const REQUESTS_AT_HOME = 5;
export const RUNS_AT_HOME = 5;

export interface HomeContent {
  /** What came of the person's last action. */
  notice?: string;
  skills: Part<Skill[]>;
  pauses: Part<PauseReport[]>;
  owing: Part<Owing>;
  backlog: Part<Backlog>;
  runs: Part<RunView[]>;
  admin?: { overview: Part<Overview>; autonomy: Part<StepStanding[]> };
}

/** What is urgent comes first. The skills come last, and get the blocks that are left. */
export function homeView(content: HomeContent): HomeView {
  const { notice, skills, pauses, owing, backlog, runs, admin } = content;
  const offered = new Set('value' in skills ? skills.value.map(({ name }) => name) : []);
  const concernsReader = ({ skill }: PauseReport): boolean =>
    !!admin || skill === null || offered.has(skill);
  const blocks: KnownBlock[] = [
    buttons(
      button('Refresh', 'refresh_home', 'home'),
      ...(admin
        ? [{ ...button('Pause skills', 'pause_skill', 'home'), style: 'danger' as const }]
        : []),
    ),
    ...(notice ? [paragraph(span(clip(notice, 1000), { bold: true }))] : []),
    ...partBlocks(pauses, (all) => pauseBlocks(all.filter(concernsReader), !!admin)),
    ...('value' in owing && owing.value.total === 0
      ? []
      : titled(
          'Owed clean-ups',
          partBlocks(owing, (all) => owingBlocks(all, !!admin)),
        )),
    ...titled('Waiting for you', partBlocks(backlog, backlogBlocks)),
    ...titled('Your recent runs', partBlocks(runs, recentRunBlocks)),
    ...(admin
      ? titled('For admins', [
          ...partBlocks(admin.overview, overviewBlocks),
          ...partBlocks(admin.autonomy, proposalBlocks),
        ])
      : []),
    ...titled('Your skills', []),
  ];
  const menu = partBlocks(skills, (all) =>
    menuBlocks(
      all.map(withEssentialNeeds),
      MOST_BLOCKS - blocks.length,
      'value' in pauses ? pauses.value : [],
    ),
  );
  return { type: 'home', blocks: [...blocks, ...menu] };
}

/** What only some of its steps need is said by the skill's form, and would swamp a phone's screen. */
function withEssentialNeeds(skill: Skill): Skill {
  return { ...skill, needs: skill.needs.filter(({ isEssential }) => isEssential) };
}

function titled(title: string, blocks: KnownBlock[]): KnownBlock[] {
  return [{ type: 'divider' }, heading(title), ...blocks];
}
