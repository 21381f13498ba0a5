import type { Claim } from '../answer/claims.js';
import type { SourceData } from '../sources/index.js';
import type { Amount } from '../text/amounts.js';
import { scopesOf } from './columns.js';
import { findContradiction } from './contradictions.js';
import { namesRows } from './counts.js';
import { calculationOf, citationsOf } from './describe.js';
import { contradicted, quoted, type Finding } from './finding.js';
import { candidatesIn, matchesAmong, type Match } from './matches.js';
import { derive, type TracedFigure } from './nearby.js';
import { quoteOf } from './quotes.js';
import type { Scope } from './scope.js';
import { explainUnmatched, isAboutScope } from './unmatched.js';

/** Checks an answer's numbers in order, because a number may be calculated from earlier ones. */
export class AmountChecker {
  readonly #data: SourceData;
  /** The figures traced in this sentence, and in the last sentence that had any. */
  #traced: TracedFigure[] = [];

  constructor(data: SourceData) {
    this.#data = data;
  }

  /**
   * Checks one sentence's claims against the tables, then unstructured text, then nearby figures.
   */
  check(claims: Claim[]): [Amount, Finding | undefined][] {
    const last = this.#traced.at(-1)?.claim.sentence;
    this.#traced = this.#traced.filter(({ claim }) => claim.sentence === last);
    return claims
      .map((claim) => {
        const scopes = scopesOf(claim, this.#data.tables);
        return { claim, scopes, found: this.#find(claim, scopes) };
      })
      .map(({ claim, scopes, found }) => [
        claim.amount,
        found ?? derive(claim, this.#traced) ?? explainUnmatched(claim, scopes, this.#data),
      ]);
  }

  #find(claim: Claim, scopes: Scope[]): Finding | undefined {
    const data = this.#data;
    const earlier = this.#traced.flatMap(({ match }) => match ?? []);
    const candidates = scopes.flatMap((scope) => candidatesIn(claim, scope, data));
    let contradiction: string | undefined;
    let isCellContradicted = false;
    for (const match of matchesAmong(candidates, scopes, data)) {
      // Once a cell is contradicted, a calculation that happens to give the same number cannot
      // pass.
      if (isCellContradicted && match.derivation.terms.length > 1) break;
      const reason = findContradiction(match, earlier);
      if (!reason) return this.#accept(match);
      contradiction ??= reason;
      isCellContradicted ||= match.derivation.terms.length === 1 && claim.role !== 'either';
    }

    const isAboutTable = scopes.some(
      (scope) => isAboutScope(claim, scope, data) || namesRows(claim, scope.table),
    );
    const quote = quoteOf(claim, data.texts, isAboutTable || contradiction !== undefined);
    if (!quote) return contradiction === undefined ? undefined : contradicted(contradiction);
    const finding = quoted(quote);
    this.#traced.push({ claim, value: claim.amount.value, cells: finding.cells });
    return finding;
  }

  #accept(match: Match): Finding {
    const { claim, derivation, value } = match;
    const cells = citationsOf(derivation);
    this.#traced.push({ claim, value, cells, match });
    return { verdict: 'traced', cells, calculation: calculationOf(derivation) };
  }
}
