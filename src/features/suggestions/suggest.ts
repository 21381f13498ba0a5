import type { Skill } from '../../catalog/index.js';
import type { JsonObject } from '../../core/json.js';
import type { Actor } from '../../core/people.js';
import type { RunId } from '../../core/run.js';
import { startOf } from '../../core/text.js';
import { mayRun } from '../../gateway/roles.js';
import type { ServiceParts } from '../../service/parts.js';
import { askModel } from './ask-model.js';
import { asksForHelp } from './help.js';
import { asCommand, checkGuess, obviousInputs, type FilledInputs } from './inputs.js';
import { searchSkills } from './search.js';

export const MAX_QUESTION_LENGTH = 4000;
const MAX_SUGGESTIONS = 3;
const MAX_SHOWN_TO_MODEL = 30;

export interface Question {
  words: string;
  actor: Actor;
  /** The caller's id for the question, to detect repeats. */
  dedupeKey: string;
  /** Aborts the wait for the model when the bot stops. */
  closing?: AbortSignal;
}

export interface Suggestion extends FilledInputs {
  skill: Skill;
  foundBy: 'model' | 'search';
}

export interface Suggestions {
  /** The run that records the question in the audit trail. */
  id: RunId;
  best: Suggestion[];
  /** Every skill that the asker may run. */
  offered: Skill[];
  /** The question asks only what the bot can do, so nothing was matched. */
  wantsHelp: boolean;
  /** Why no model was used, as the end of a sentence. */
  withoutModel?: string;
  /** The question was longer than `MAX_QUESTION_LENGTH`. */
  isCut: boolean;
}

export interface Suggester {
  /** Starts no skill. Returns undefined for a repeat, a bot or an outsider, who get no answer. */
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
  const words = startOf(whole, MAX_QUESTION_LENGTH);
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
    .slice(0, MAX_SHOWN_TO_MODEL);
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
  // The model cannot pick a skill that it never saw, so one place is kept for the best of those.
  const room = MAX_SUGGESTIONS - Math.min(searched.length, 1);
  const best = [
    ...(command ? [suggestion(command.skill, command.inputs, 'search')] : []),
    ...[...chosen.slice(0, room), ...searched].filter(({ skill }) => skill !== command?.skill),
  ].slice(0, MAX_SUGGESTIONS);
  return { id, best, offered, wantsHelp, withoutModel, isCut: words.length < whole.length };
}
