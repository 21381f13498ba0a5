import { alertOf, post } from './messages.js';

const fingerprint = (text) => alertOf(post(text)).fingerprint;

test.each(['Resolved: disk full', '[RESOLVED] disk full', ':large_green_circle: all OK'])(
  '"%s" fires',
  (text) => {
    expect(alertOf(post(text))).toMatchObject({ source: 'unknown', state: 'firing' });
  },
);

test.each([
  ['CPU at 93.4% on web-1', 'CPU at 97% on web-1'],
  ['p95 is 1,200 ms for 5m', 'p95 is 980ms for 1h5m'],
  ['212 errors in 5 minutes', '3 errors in 1 minute'],
  ['Down at 2026-12-25T03:00:01.5Z', 'Down at 2026-12-26 04:10:00+09:00'],
  ['Down since Fri, 25 Dec 2026 3:04 PM', 'Down since Sat, 26 Dec 2026 11:00 AM'],
  ['Count: 4\nvalue=0.93 ts=1798200120', 'Count: 19\nvalue=1 ts=1798200999'],
  ['Timeout, request_id=ab-12', 'Timeout, request_id=ff-90'],
  ['결제 오류 12건', '결제 오류 40건'],
  [
    '<https://d.example/a?from=1798200120000|Down>',
    '<https://d.example/a?from=1798200999000|Down>',
  ],
])('"%s" repeats as "%s"', (first, second) => {
  expect(fingerprint(first)).toBe(fingerprint(second));
});

test.each([
  ['web-1 is down', 'web-2 is down'],
  ['Service: a\nError: timeout', 'Service: b\nError: timeout'],
  ['HTTP 500 from checkout', 'HTTP 404 from checkout'],
  ['Too many 500 errors', 'Too many 404 errors'],
  ['Spike of 500s', 'Spike of 404s'],
  ['errors: 500', 'errors: 404'],
  ['shard 3 errors', 'shard 4 errors'],
  ['db-1 connections high', 'db-2 connections high'],
  ['No answer at 10.0.0.1:8080', 'No answer at 10.0.0.2:8080'],
  ['No answer at db:5432', 'No answer at db:5433'],
  ['Release 1.2 failed', 'Release 1.3 failed'],
  ['Exit code 137', 'Exit code 1'],
  ['marketing 1 is down', 'marketing 2 is down'],
  ['Payment to 1234567890 failed', 'Payment to 1234567891 failed'],
  ['<https://c.example/checks/1|Check failed>', '<https://c.example/checks/2|Check failed>'],
])('"%s" is not "%s"', (first, second) => {
  expect(fingerprint(first)).not.toBe(fingerprint(second));
});

test.each([
  ['CRITICAL: it broke\n*Service:* `pay-api`\nenv=prod', { service: 'pay-api', env: 'prod' }],
  ['CRITICAL service=pay-api Env="prod"', { service: 'pay-api', env: 'prod' }],
  ['Team: core | Tags: env:prod, az:a', { team: 'core', env: 'prod', az: 'a' }],
  ['Could not copy from env=staging', {}],
  ['Env: staging\nEnv: prod\nEnv: staging', {}],
  ['See https://x.example/?env=staging&a=b', {}],
])('the labels of %j', (text, labels) => {
  expect(alertOf(post(text)).labels).toEqual(labels);
});
