import type { HomeView, KnownBlock } from '@slack/types';
import type { Skill } from '../../../catalog/skill.js';
import type { Pause } from '../../../core/pause.js';
import type { Backlog, Owing } from '../../../service/home.js';
import type { RunView } from '../../../service/run-view.js';
import { owingBlocks } from '../cleanup.js';
import { menuBlocks } from '../menu.js';
import { button, buttons, clip, paragraph, span } from '../text.js';
import { heading, partBlocks, type Part, type HomeSection } from './parts.js';
import { backlogBlocks, recentRunBlocks } from './personal.js';

const MOST_BLOCKS = 100;
export const REQUESTS_AT_HOME = 5;
export const RUNS_AT_HOME = 5;

interface HomeContent {
  /** The outcome of the person's last action. */
  notice?: string;
  skills: Part<Skill[]>;
  pauses: Part<Pause[]>;
  owing: Part<Owing>;
  backlog: Part<Backlog>;
  runs: Part<RunView[]>;
  isAdmin: boolean;
  sections: (Omit<HomeSection, 'draw'> & { blocks: Part<KnownBlock[]> })[];
}

/** Urgent sections come first. The skills come last, and get the remaining blocks. */
export function homeView(content: HomeContent): HomeView {
  const { notice, skills, pauses, owing, backlog, runs, isAdmin, sections } = content;
  const blocksAt = (place: HomeSection['place']): KnownBlock[] =>
    sections
      .filter((section) => section.place === place)
      .flatMap(({ blocks }) => partBlocks(blocks, (drawn) => drawn));
  const adminButtons = isAdmin ? sections.flatMap(({ adminButton }) => adminButton ?? []) : [];
  const blocks: KnownBlock[] = [
    buttons(button('Refresh', 'refresh_home', 'home'), ...adminButtons),
    ...(notice ? [paragraph(span(clip(notice, 1000), { bold: true }))] : []),
    ...blocksAt('top'),
    ...('value' in owing && owing.value.total === 0
      ? []
      : titled(
          'Owed clean-ups',
          partBlocks(owing, (all) => owingBlocks(all, isAdmin)),
        )),
    ...titled('Waiting for you', partBlocks(backlog, backlogBlocks)),
    ...titled('Your recent runs', partBlocks(runs, recentRunBlocks)),
    ...(isAdmin ? titled('For admins', blocksAt('admin')) : []),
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

/** Optional needs would swamp a phone's screen, so only the skill's form lists them. */
function withEssentialNeeds(skill: Skill): Skill {
  return { ...skill, needs: skill.needs.filter(({ isEssential }) => isEssential) };
}

function titled(title: string, blocks: KnownBlock[]): KnownBlock[] {
  return [{ type: 'divider' }, heading(title), ...blocks];
}
