import { isStale, listDocs, type Doc } from '../../catalog/files/docs.js';
import { stepsOf } from '../../catalog/index.js';
import { versionOf } from '../../catalog/step-version.js';
import type { StepLevel } from '../../core/autonomy.js';
import { SkillrailError } from '../../core/errors.js';
import { isAdmin, type Actor } from '../../core/people.js';
import { zonedIso } from '../../core/time.js';
import { assertCliMayDecide } from '../../service/decisions.js';
import { audited, type ServiceParts } from '../../service/parts.js';
import { autonomyReport, describeEvidence, type StepStats } from './report.js';
import { AutonomyStore } from './store.js';

const RECENT_CHANGES = 20;

/** Each step's statistics, the latest changes of level, and the docs that are due for a check. */
export interface AutonomyOverview {
  steps: StepStats[];
  changes: (Record<'at' | 'skill' | 'step' | 'level', string> &
    Record<'by' | 'reason', string | null>)[];
  staleDocs: Pick<Doc, 'path' | 'verified'>[];
}

interface StepName {
  skill: string;
  step: string;
}

/** Open to admins. The command line may also read the report. */
export interface Autonomy {
  report(actor: Actor): Promise<StepStats[]>;
  overview(actor: Actor): Promise<AutonomyOverview>;
  /** Promotes a step one level, as proposed. `seen` is the version and level that the admin was shown. */
  promote(name: StepName, actor: Actor, seen?: { hash: string; to: string }): Promise<StepLevel>;
  demote(name: StepName, actor: Actor): Promise<void>;
}

export function createAutonomy(parts: ServiceParts): Autonomy {
  const { config, clock } = parts;
  const store = new AutonomyStore(parts.store.context);
  const report = (): Promise<StepStats[]> => autonomyReport(store, parts.catalog().skills, config);

  async function statsFor({ skill, step }: StepName, actor: Actor): Promise<StepStats> {
    await admit(parts, actor, `${skill}/${step}`);
    const stats = (await report()).find(
      (candidate) => candidate.skill === skill && candidate.step === step,
    );
    if (stats) return stats;
    throw new SkillrailError(
      'not_found',
      `/${skill} has no step "${step}" that people approve or review.`,
      {
        fix: '"skillrail insights autonomy" lists such steps.',
      },
    );
  }

  async function reportFor(actor: Actor): Promise<StepStats[]> {
    if (actor.via !== 'cli') await admit(parts, actor, 'report');
    return report();
  }

  return {
    report: reportFor,

    async overview(actor) {
      const steps = await reportFor(actor);
      const changes = (await store.changes(RECENT_CHANGES)).map(
        ({ at, skill, step, level, by, reason }) => ({
          at: zonedIso(at, config.timezone),
          skill,
          step,
          level: level ?? 'as written',
          by: by?.id ?? null,
          reason: reason ?? null,
        }),
      );
      const staleDocs = listDocs(config)
        .filter((doc) => isStale(doc, clock.now()))
        .map(({ path, verified }) => ({ path, verified }));
      return { steps, changes, staleDocs };
    },

    async promote(name, actor, seen) {
      const stats = await statsFor(name, actor);
      const { proposal, hash } = stats;
      const changed = new SkillrailError(
        'conflict',
        'The step or its level has changed since that was proposed, so nothing was done.',
      );
      if (seen && (seen.hash !== hash || seen.to !== proposal)) throw changed;
      if (!proposal) throw notEarned(stats, parts);
      if (!(await store.promote(stats, proposal, actor))) throw changed;
      return proposal;
    },

    async demote(name, actor) {
      const stats = await statsFor(name, actor);
      if (await store.demote(stats, { by: actor })) return;
      throw new SkillrailError('conflict', 'That step is not promoted.');
    },
  };
}

/** Deletes the promotion of each step that has changed, so that undoing the change does not bring it back. */
export async function demoteChangedSteps({
  store: { context },
  catalog,
}: ServiceParts): Promise<void> {
  const store = new AutonomyStore(context);
  for (const promotion of await store.promotions()) {
    const skill = catalog().skills.find(({ name }) => name === promotion.skill);
    const step =
      skill && stepsOf([...skill.steps, ...skill.finally]).find(({ id }) => id === promotion.step);
    if (skill && (!step || versionOf(skill, step).hash !== promotion.hash)) {
      await store.demote(promotion, { reason: 'The step was changed.' });
    }
  }
}

function admit(parts: ServiceParts, actor: Actor, subject: string): Promise<void> {
  return audited(parts, { action: 'autonomy', actor, subject }, async () => {
    assertCliMayDecide(parts, actor);
    if (isAdmin(await parts.roles.identify(actor.id))) return;
    throw new SkillrailError('denied', 'Only admins decide how much a step may do alone.');
  });
}

function notEarned(stats: StepStats, { config: { autonomy } }: ServiceParts): SkillrailError {
  if (stats.level === 'automatic')
    return new SkillrailError('conflict', 'That step is automatic already.');
  if (stats.decisions > 0 && stats.waivable === 0)
    return new SkillrailError(
      'conflict',
      "That step's approvals come from a policy, or guard a read, and no promotion waives those.",
    );
  return new SkillrailError('conflict', `That step has ${describeEvidence(stats)}.`, {
    fix: `It needs ${autonomy.minApprovalRate * 100}% of at least ${autonomy.minDecisions}, as "autonomy" in the config says.`,
  });
}
