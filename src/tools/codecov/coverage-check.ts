import { Type } from 'typebox';
import { chooseRepository, OptionalRepository, PullNumber } from '../github/repository.js';
import { path } from '../http/index.js';
import { NullableNumber } from '../shared/schemas.js';
import { connector } from './connector.js';

const Totals = Type.Union([Type.Object({ coverage: NullableNumber }), Type.Null()]);

const Pull = Type.Object({
  base_totals: Totals,
  head_totals: Totals,
  patch: Type.Optional(
    Type.Union([
      Type.Object({ hits: Type.Integer(), misses: Type.Integer(), partials: Type.Integer() }),
      Type.Null(),
    ]),
  ),
});

export const coverageCheck = connector.tool({
  name: 'coverage_check',
  description:
    'Tells how a pull request changes test coverage. What Codecov does not know is null.',
  effect: 'read',
  input: Type.Object({ repository: OptionalRepository, pr_number: PullNumber }),
  output: Type.Object({
    coverage_delta: Type.Union(NullableNumber.anyOf, {
      description: 'In percentage points, against the base.',
    }),
    coverage: Type.Union(NullableNumber.anyOf, {
      description: 'Of the whole project, from 0 to 100. Null with no report.',
    }),
    patch_coverage: Type.Union(NullableNumber.anyOf, {
      description: 'Of the changed lines, if any can be measured.',
    }),
    uncovered_lines: Type.Union(NullableNumber.anyOf, {
      description: 'How many changed lines the tests miss, wholly or partly.',
    }),
  }),
  main: 'coverage_delta',
  examples: [
    {
      input: { repository: 'acme/checkout', pr_number: 42 },
      output: { coverage_delta: -0.4, coverage: 81.2, patch_coverage: 75, uncovered_lines: 3 },
    },
  ],
  async run(input, { http, settings }) {
    const [owner = '', name = ''] = chooseRepository(input, settings);
    const reply = await http.read({
      path: path`/api/v2/${settings.service ?? 'github'}/${owner}/repos/${name}/pulls/${input.pr_number}/`,
      accept: [404],
    });
    const pull = reply.status === 404 ? undefined : reply.json(Pull);
    const base = pull?.base_totals?.coverage ?? null;
    const head = pull?.head_totals?.coverage ?? null;
    const patch = head === null ? undefined : pull?.patch;
    // Computed here, because Codecov reports 0% when no measurable line changed.
    const measured = patch ? patch.hits + patch.misses + patch.partials : 0;
    return {
      coverage_delta: head === null || base === null ? null : rounded(head - base),
      coverage: head,
      patch_coverage: patch && measured > 0 ? rounded((100 * patch.hits) / measured) : null,
      uncovered_lines: patch ? measured - patch.hits : null,
    };
  },
  fact: ({ coverage }) => (coverage === null ? 'no report' : `${coverage}% covered`),
});

function rounded(percent: number): number {
  return Number(percent.toFixed(2));
}
