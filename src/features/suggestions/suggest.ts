import type { Skill } from '../../catalog/index.js';
import type { JsonObject } from '../../core/json.js';
import type { Actor } from '../../core/people.js';
import type { RunId } from '../../core/run.js';
import { startOf } from '../../core/text.js';
import { mayRun } from '../../gateway/roles.js';
import type { ServiceParts } from '../../service/parts.js';
import { askModel } from './ask-model.js';
import { asksForHelp } from './help.js';
import { asCommand, checkGuess, obviousInputs, type Filled } from './inputs.js';
import { searchSkills } from './search.js';

export const LONGEST_QUESTION = 4000;
const MOST_SUGGESTIONS = 3;
const MOST_SHOWN_TO_MODEL = 30;

export interface Question {
  words: string;
  actor: Actor;
  /** The source's own id for it. */
  dedupeKey: string;
  /** Once it aborts, no model is waited for. */
  closing?: AbortSignal;
}

export interface Suggestion extends Filled {
  skill: Skill;
  foundBy: 'model' | 'search';
}

export interface Suggestions {
  /** The run that the audit trail has the question under. */
  id: RunId;
  best: Suggestion[];
  /** Every skill that the asker may run. */
  offered: Skill[];
  /** The words ask only what there is, so nothing was matched. */
  wantsHelp: boolean;
  /** Why no model chose them, as the end of a sentence. */
  withoutModel?: string;
  /** The words went on past `LONGEST_QUESTION`. */
  isCut: boolean;
}

export interface Suggester {
  /** Starts none of them. Undefined when no answer is due: to a repeat, a bot or an outsider. */
  suggest(question: Question): Promise<Suggestions | undefined>;
}

export async function suggest(
  parts: ServiceParts,
  question: Question,
): Promise<Suggestions | undefined> {
  const { catalog, config, roles, secrets } = parts;
  const requester = await roles.identifyActor(question.actor);
  if (requester.standing !== 'member' && requester.standing !== 'guest') return undefined;

  // Redacted first, because half a secret would not be recognised.
  const whole = secrets.redactText(question.words);
  const words = startOf(whole, LONGEST_QUESTION);
  const offered = catalog().skills.filter(
    (skill) => skill.userInvocable && mayRun(skill, requester),
  );
  const command = asCommand(offered, words);
  // A skill may be named with a word that also asks for help, such as "features".
  const wantsHelp = !command && asksForHelp(words) && !offered.some(({ name }) => name === words);
  const candidates = wantsHelp ? [] : offered;
  const found = searchSkills(candidates, words);
  const shown = [...new Set([...found, ...candidates])]
    .filter(({ modelInvocable }) => modelInvocable)
    .slice(0, MOST_SHOWN_TO_MODEL);
  const answer = await askModel(parts, { ...question, words }, requester, shown);
  if (!answer) return undefined;

  const { id, picks, withoutModel } = answer;
  const suggestion = (
    skill: Skill,
    guess: JsonObject,
    foundBy: Suggestion['foundBy'],
  ): Suggestion => ({ skill, foundBy, ...checkGuess(skill, guess, config.limits) });
  const chosen = picks.map(({ skill, inputs }) => suggestion(skill, inputs, 'model'));
  const searched = found
    .filter((skill) => withoutModel || !shown.includes(skill))
    .map((skill) => suggestion(skill, obviousInputs(skill, words), 'search'));
  // The model could not weigh a skill that it never saw, so the best of those keeps a place.
  const room = MOST_SUGGESTIONS - Math.min(searched.length, 1);
  const best = [
    ...(command ? [suggestion(command.skill, command.inputs, 'search')] : []),
    ...[...chosen.slice(0, room), ...searched].filter(({ skill }) => skill !== command?.skill),
  ].slice(0, MOST_SUGGESTIONS);
  return { id, best, offered, wantsHelp, withoutModel, isCut: words.length < whole.length };
}
