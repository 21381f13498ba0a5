import { spyModel } from '../../support/fakes.js';

export const LEGEND = '⚠️ [untraced] = not found in the data';
export const TEAMS = `CREATE TABLE teams (team, open, open_before);
  INSERT INTO teams VALUES ('Core', 41, 56), ('Web', 73, 60)`;
export const read = {
  id: 'read',
  action: 'database_query',
  query: 'SELECT * FROM teams',
  outputs: ['rows'],
};
export const write = {
  id: 'write',
  action: 'ai_generate',
  prompt: 'Describe {{ rows }}',
  max_tokens: 200,
  outputs: ['answer'],
};
export const CLAIM = 'Web has 73 open. Refunds came to 9876 today.';
export const MARKED = 'Web has 73 open. Refunds came to 9876 [untraced] today.';

/** A model that gives these answers in turn, and then the last again. */
export function saying(...answers) {
  return spyModel((_, call) => {
    const answer = answers[Math.min(call, answers.length) - 1];
    return { text: typeof answer === 'string' ? answer : JSON.stringify(answer) };
  }).models;
}
