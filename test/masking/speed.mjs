// How fast redaction and masking are. Run `npm run build` first.
import { Secrets } from '../../dist/core/secrets.js';
import { Masker } from '../../dist/gateway/masking/masker.js';
import { Placeholders } from '../../dist/gateway/masking/placeholders.js';
import { Screen } from '../../dist/gateway/masking/screen.js';

const MB = 1024 * 1024;
const secrets = new Secrets(['first', 'second', 'third'].map((name) => `${name}-configured-value`));
const fill = (piece, bytes) => piece.repeat(Math.ceil(bytes / piece.length));

/** Processor time, which other work on the machine disturbs less. The median of three. */
async function report(name, work) {
  const times = [];
  for (let round = 0; round < 3; round++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    times.push(Math.round((user + system) / 1000));
  }
  console.log(`${name}: ${times.sort((a, b) => a - b)[1]} ms`);
}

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

await report('redact 32 MB of logs', () => secrets.redactText(log));
await report('redact 100,000 rows', () => secrets.redact(rows));
await report('redact 100,000 log lines, one by one', () =>
  rows.forEach(({ message }) => secrets.redactText(message)),
);

for (const [name, patterns] of Object.entries({
  'no patterns': [],
  'one pattern and one block': [{ name: 'ORDER', pattern: 'ORD-\\d+' }],
})) {
  const block = patterns.map(() => 'prod-cluster-\\d+');
  const masker = new Masker({ internalDomains: ['internal.corp'], patterns, block }, secrets);
  const screen = new Screen(block, secrets);
  const prompt = log.slice(0, MB);
  await report(`mask and scan a 1 MB prompt, ${name}`, () =>
    screen.objection(prompt, masker.mask(prompt, new Placeholders())),
  );
}

// Text that is nothing but the beginnings of secrets. Four times the size should take four times as long.
const awkward = [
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
for (const piece of awkward) {
  for (const size of [2, 8]) {
    const text = fill(piece, size * MB);
    await report(`redact ${size} MB of ${JSON.stringify(piece)}`, () => secrets.redactText(text));
  }
}
