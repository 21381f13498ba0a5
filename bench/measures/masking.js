import { Secrets } from '../../dist/core/secrets/index.js';
import { Masker } from '../../dist/gateway/masking/masker.js';
import { Placeholders } from '../../dist/gateway/masking/placeholders.js';
import { Screen } from '../../dist/gateway/masking/screen.js';
import { median, shown, timesOf } from '../support/figures.js';
import { profiled } from '../support/profile.js';

const MB = 1024 * 1024;
/** Text that is nothing but the beginnings of secrets. Its time must grow in step with its size. */
const AWKWARD = [
  'a',
  'eyJ',
  'token=',
  'password=1a',
  'password="',
  '://a:',
  'Bearer ',
  ' -p',
  '\\',
];

const secrets = new Secrets(['first', 'second', 'third'].map((name) => `${name}-configured-value`));
const line = (id) =>
  `2026-12-25T09:30:00Z level=error req=${id} user=kim${id}@example.com GET https://shop.example.com/cart dial tcp 10.0.${id % 250}.7:5432 refused, token_count=12\n`;
const lines = Array.from({ length: 220_000 }, (_, id) => line(id));
const log = lines.join('').slice(0, 32 * MB);
const rows = lines.slice(0, 100_000).map((message, id) => ({
  id,
  message,
  email: `kim${id}@example.com`,
  at: '2026-12-25T09:30:00Z',
  status: 'refunded',
  note: '고객이 배송 지연으로 환불을 요청했습니다',
}));

function maskPrompt() {
  const [patterns, block] = [[{ name: 'ORDER', pattern: 'ORD-\\d+' }], ['prod-cluster-\\d+']];
  const masker = new Masker({ internalDomains: ['internal.corp'], patterns, block }, secrets);
  const prompt = log.slice(0, MB);
  return new Screen(block, secrets).objection(prompt, masker.mask(prompt, new Placeholders()));
}

const WORK = [
  ['Redact 32 MB of logs', () => secrets.redactText(log)],
  ['Redact 100,000 rows', () => secrets.redact(rows)],
  [
    'Redact 100,000 log lines, one by one',
    () => rows.map(({ message }) => secrets.redactText(message)),
  ],
  ['Mask and scan a 1 MB prompt', maskPrompt],
  ...AWKWARD.flatMap((piece) =>
    [1, 4].map((size) => [
      `Redact ${size} MB of ${JSON.stringify(piece)}`,
      () => secrets.redactText(piece.repeat((size * MB) / piece.length)),
    ]),
  ),
];

export default function () {
  return profiled('masking', async () => {
    const report = [];
    for (const [what, work] of WORK)
      report.push({ what, figure: `${shown(median(await timesOf(3, work)))} ms` });
    return report;
  });
}
