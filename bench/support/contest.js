import { apart } from './apart.js';
import { median, spread } from './figures.js';
import { assertPerformed, tally } from './workflow.js';

const CONTESTANTS = ['skillrail', 'langgraph', 'floor'];
const ROUNDS = 5;

/** Each round gives every contestant a fresh process and database. */
export function contest(measure) {
  return takeTurns(CONTESTANTS, (name) => apart(import.meta.url, 'compete', measure, name));
}

/** Gives each round's results by name. The order rotates, so that nobody is always first. */
export async function takeTurns(names, turn, usualRounds = ROUNDS) {
  const rounds = [];
  for (let number = 0; number < Number(process.env.BENCH_ROUNDS ?? usualRounds); number++) {
    const round = {};
    for (const place of names.keys()) {
      const name = names[(number + place) % names.length];
      round[name] = await turn(name);
    }
    rounds.push(round);
  }
  return rounds;
}

/** A measure's `trial` gives its figures, and how many runs it finished. */
export async function compete(measure, name) {
  const { trial } = await import(measure);
  const contestant = await (await import(`../contestants/${name}.js`)).open();
  const figures = await trial(contestant, name);
  await contestant.close();
  assertPerformed(name, tally.steps, figures.runs);
  return figures;
}

export function compare(rounds, key, { what, unit, ...goal }) {
  return [
    ...eachOf(rounds, key, what, unit),
    ratioOf(rounds, key, ['skillrail', 'floor'], { what: `${what}, against the floor` }),
    ratioOf(rounds, key, ['skillrail', 'langgraph'], {
      what: `${what}, against LangGraph`,
      ...goal,
    }),
  ];
}

/** A row of the report for each contestant. */
export function eachOf(rounds, key, what, unit) {
  return Object.keys(rounds[0]).map((name) => ({
    what: `${what}, ${name}`,
    figure: spread(
      rounds.map((round) => round[name][key]),
      unit,
    ),
  }));
}

/** A row of the report. A ratio is taken within each round, where the machine was most alike. */
export function ratioOf(rounds, key, [name, peer], { what, target, isMet }) {
  const ratios = rounds.map((round) => round[name][key] / round[peer][key]);
  return { what, figure: spread(ratios, ' ×'), target, met: isMet?.(median(ratios)) };
}
