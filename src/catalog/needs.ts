import { SkillrailError } from '../core/errors.js';
import type { ToolSpec } from '../core/tool.js';
import { listOf } from '../core/wording.js';
import type { Config, DatabaseConfig } from './config.js';
import { allSteps, stepsOf, type Need, type Skill, type Stage, type Step } from './skill.js';

/** What the config lacks for the tools of these stages. */
export function needsOf(stages: Stage[], tools: ReadonlyMap<string, ToolSpec>): Need[] {
  return stages.flatMap((stage) =>
    stepsOf([stage]).flatMap((step) => {
      const alwaysRuns = !stage.if && !step.if && !step.continueOnError;
      return toolsOf(step).flatMap((name) => {
        const tool = tools.get(name);
        const isEssential = alwaysRuns && name === step.traits.call;
        return tool?.needs ? [{ setting: tool.needs, effect: tool.effect, isEssential }] : [];
      });
    }),
  );
}

export function toolsOf({ traits }: Step): string[] {
  return traits.tools ?? [];
}

/** What the config lacks, each setting once: those that stop a run, and those that only may. */
export function settingsNeeded(needs: Need[]): { essential: string[]; optional: string[] } {
  const settingsOf = (some: Need[]): string[] => [...new Set(some.map(({ setting }) => setting))];
  const essential = settingsOf(needs.filter(({ isEssential }) => isEssential));
  return { essential, optional: settingsOf(needs).filter((one) => !essential.includes(one)) };
}

/** For menus, forms and lists. Undefined when the skill has all that it needs. */
export function describeNeeds({ needs }: Skill): string | undefined {
  const { essential, optional } = settingsNeeded(needs);
  const sentences = [
    ...(essential.length > 0 ? [`Not set up: it needs ${listOf(essential)}.`] : []),
    ...(optional.length > 0 ? [`Some steps need ${listOf(optional)}.`] : []),
  ];
  return sentences.join(' ') || undefined;
}

/** Refuses a run that would fail halfway. A dry run sends no write, and needs nothing for one. */
export function assertSetUp({ name, needs }: Skill, dryRun: boolean): void {
  const { essential } = settingsNeeded(needs.filter(({ effect }) => !dryRun || effect === 'read'));
  if (essential.length === 0) return;
  throw new SkillrailError('not_configured', `/${name} is not set up, so nothing was run.`, {
    fix: `It needs ${listOf(essential)}. Ask whoever keeps skillrail.yml.`,
  });
}

/** Whether a step may call a tool, model or database that goes without this unset variable. */
export function usesVariable(skill: Skill, { models, databases }: Config, name: string): boolean {
  const steps = allSteps(skill);
  const parts = steps.flatMap((step) => [
    models[step.traits.model ?? ''],
    ...databasesOf(step, databases),
  ]);
  return (
    parts.some((part) => part?.missing.includes(name)) ||
    skill.needs.some(({ setting }) => setting.includes(name))
  );
}

/** The databases that a step may use: all of them, if a template or an agent chooses. */
function databasesOf({ traits }: Step, databases: Config['databases']): DatabaseConfig[] {
  if (!traits.tools?.some((tool) => tool.startsWith('database_'))) return [];
  const all = Object.values(databases);
  if (!traits.tools.includes(traits.call ?? '')) return all;
  const given = traits.arguments.database;
  if (!given) return all.filter((database) => database.default);
  const named = given.kind === 'template' && databases[given.template.source];
  return named ? [named] : all;
}
