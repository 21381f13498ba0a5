import { apart } from './apart.js';
import { median, spread } from './figures.js';
import { assertPerformed, tally } from './workflow.js';

const CONTESTANTS = ['skillrail', 'langgraph', 'floor'];
const ROUNDS = 5;

/** Each round gives every contestant a fresh process and database, in an order that rotates. */
export async function contest(measure) {
  const rounds = [];
  for (let number = 0; number < ROUNDS; number++) {
    const round = {};
    for (const place of CONTESTANTS.keys()) {
      const name = CONTESTANTS[(number + place) % CONTESTANTS.length];
      round[name] = await apart(import.meta.url, 'compete', measure, name);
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

/** Rows of the report. A ratio is taken within each round, where the machine was most alike. */
export function compare(rounds, key, { what, unit, target, isMet }) {
  const ratios = (peer) => rounds.map((round) => round.skillrail[key] / round[peer][key]);
  return [
    ...CONTESTANTS.map((name) => ({
      what: `${what}, ${name}`,
      figure: spread(
        rounds.map((round) => round[name][key]),
        unit,
      ),
    })),
    { what: `${what}, against the floor`, figure: spread(ratios('floor'), ' ×') },
    {
      what: `${what}, against LangGraph`,
      figure: spread(ratios('langgraph'), ' ×'),
      target,
      met: isMet(median(ratios('langgraph'))),
    },
  ];
}
