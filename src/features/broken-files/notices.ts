import { isError } from '../../catalog/diagnostic.js';
import {
  describeError,
  projectPath,
  withheldSkills,
  type BrokenSkill,
  type Config,
  type Diagnostic,
} from '../../catalog/index.js';
import { listOf } from '../../core/wording.js';
import type { ServiceParts } from '../../service/parts.js';
import type { Notice } from '../../store/delivery/notices.js';

const [CATALOG, CONFIG] = ['catalog', 'config'];
const NOTICES_AN_HOUR = 10;

/** Tells the admins of an alert or a scheduled run that a withheld skill has missed. */
export function reportMissed(
  { store, config }: ServiceParts,
  skill: BrokenSkill,
  notice: Notice,
): Promise<void> {
  return store.notices.add(topicOf(config, skill), notice, NOTICES_AN_HOUR);
}

function topicOf(config: Config, { file }: BrokenSkill): string {
  return `withheld:${projectPath(config, file)}`;
}

/** Tells the admins of each broken skill or policy file, and again only if its first error changes. */
export async function reportBrokenFiles(parts: ServiceParts): Promise<void> {
  const { store, config } = parts;
  const catalog = parts.catalog();
  const ofSkills = catalog.broken.flatMap(({ errors }) => errors);
  const others = catalog.diagnostics.filter((one) => !ofSkills.includes(one));
  await store.notices.replace(CATALOG, [...skillNotices(parts), ...settingNotices(parts, others)]);
  const open = withheldSkills(catalog).map((skill) => topicOf(config, skill));
  await store.notices.closeAllBut([CATALOG, CONFIG, ...open]);
}

/** As `reportBrokenFiles`, for the errors that made a reload keep the old config. */
export function reportRefusedConfig(parts: ServiceParts, errors: Diagnostic[]): Promise<void> {
  return parts.store.notices.replace(CONFIG, settingNotices(parts, errors));
}

/** Skills with the same first error share a notice: a shared template or agent breaks several skills at once. */
function skillNotices(parts: ServiceParts): Notice[] {
  const catalog = parts.catalog();
  const withheld = withheldSkills(catalog);
  return catalog.broken.map(({ errors: [error] }) => {
    const hit = catalog.broken.filter(
      ({ errors: [first] }) => first.file === error.file && first.message === error.message,
    );
    const served = hit.filter((skill) => !withheld.includes(skill)).map(({ name }) => `/${name}`);
    const effects = [
      ...(served.length > 0
        ? [`The last good version of ${listOf(served)} stays in service.`]
        : []),
      ...hit.filter((skill) => withheld.includes(skill)).map(describeWithheld),
    ];
    return noticeOf(parts, error, effects.join('\n'));
  });
}

function describeWithheld({ name, triggers, triggersUnknown }: BrokenSkill): string {
  const lead = `/${name} has no good version to fall back on, and cannot run.`;
  if (triggersUnknown)
    return `${lead} Its triggers are in doubt, so every alert is kept for it. None of its schedules runs.`;
  return triggers.some(({ type }) => type !== 'schedule')
    ? `${lead} Its alerts are kept until it is mended.`
    : lead;
}

function settingNotices(parts: ServiceParts, diagnostics: Diagnostic[]): Notice[] {
  const errors = diagnostics.filter(isError);
  const effect =
    'What was in force before stays so. Mend it before the next restart: a broken config or policy keeps the bot from starting.';
  return errors
    .filter((error) => error === errors.find(({ file }) => file === error.file))
    .map((error) => noticeOf(parts, error, effect));
}

/** The key leaves out the line, which an edit elsewhere in the file moves. */
function noticeOf({ config, secrets }: ServiceParts, error: Diagnostic, effect: string): Notice {
  return {
    key: JSON.stringify([projectPath(config, error.file), error.message, effect]),
    text: secrets.redactText(`⚠️ A file is broken.\n${describeError(config, error)}\n${effect}`),
  };
}
