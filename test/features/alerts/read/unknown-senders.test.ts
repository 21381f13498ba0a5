import { alertOf, post, section } from './messages.js';

const fingerprint = (text) => alertOf(post(text)).fingerprint;

const coloured = (color, title, text?) => ({ attachments: [{ color, title, text }] });

test.each([
  ['disk full on db-1', 'Resolved: disk full on db-1'],
  ['[ALERT] disk full', '[RESOLVED] disk full'],
  ['[CRITICAL] disk full', '[CRITICAL] [RESOLVED] disk full'],
  ['CRITICAL: disk on db-1 at 95%', 'OK: disk on db-1 at 40%'],
  ['PROBLEM db-1 load', 'RECOVERY db-1 load'],
  ['api is down', 'RESOLVED - api is down'],
  ['api is down', 'Alert resolved: api is down'],
  ['api is DOWN', 'api is UP'],
  ['api is down', 'api is back up. It was down for 12 minutes.'],
  ['api is unhealthy', 'api has recovered after 5 minutes'],
  ['api is failing', 'api is no longer failing'],
  ['Latency is critical', 'Latency is back to normal'],
  ['api - DOWN', 'api - UP'],
  ['[Re-Triggered] High CPU', '[Recovered] High CPU'],
  ['[Warn on {host:db-1}] High CPU', '[Recovered on {host:db-1}] High CPU'],
  ['Service PROBLEM notification\nState: DOWN', 'Service RECOVERY notification\nState: UP'],
  [
    coloured('danger', 'Shop', 'Mongo is down'),
    coloured('good', 'Shop', '[RESOLVED] Mongo is down'),
  ],
  ['api DOWN', 'api UP'],
  ['café is down', 'cafe\u0301 is\u00a0\u001b[32mup\u001b[0m'],
  ['Backup failed on db-1', 'Backup succeeded on db-1'],
  ['api: OK -> CRITICAL', 'api: CRITICAL -> OK'],
  ['Health check failed for api', 'Health check passed for api'],
  ['High CPU on web-1 has triggered', 'High CPU on web-1 has resolved'],
  [
    coloured('#f00', 'Incident 12 opened: High CPU'),
    coloured('#0f0', 'Incident 12 closed: High CPU'),
  ],
  [':red_circle: Queue depth on mail', ':large_green_circle: Queue depth on mail'],
  ['❌ Nightly backup failed', '✅ Nightly backup succeeded'],
  ['Disk check\nHost: db-1\nStatus: Firing', 'Disk check\nHost: db-1\nStatus: Resolved'],
  [coloured('danger', 'Queue depth on mail'), coloured('good', 'Queue depth on mail')],
  [coloured('#d00000', '[ALERT] Queue depth'), coloured('#d00000', '[RESOLVED] Queue depth')],
])('%j is ended by %j', (firing, recovery) => {
  expect(alertOf(post(firing)).state).toBe('firing');
  expect(alertOf(post(recovery))).toMatchObject({
    state: 'resolved',
    fingerprint: fingerprint(firing),
  });
});

test.each([
  'Recovery failed on db-1',
  'RECOVERY FAILED on db-1',
  'Recovery: failed on db-1',
  'RECOVERY of db-1 is stuck',
  'db-1 is in recovery',
  'Incident 12 is not resolved',
  "Incident 12 hasn't been resolved",
  'Unresolved: disk full',
  'db.example could not be resolved',
  'backup is down',
  'Back up is down',
  '0 of 3 OK',
  '0 of 3 are healthy',
  'Only 1/3 replicas are up',
  'Errors are up 40%',
  'Error rate is up',
  'Certificate is up for renewal',
  'Hostname resolved in 9s',
  'Node recovered with data loss',
  'Recovery: point objective missed',
  'db (recovery) is down',
  'Backup job (online) crashed',
  'Failed to mark incident as resolved',
  'OK: 0 of 3',
  'Up: 2 | Down: 1',
  'Resolved: false\nDisk full',
  { blocks: [section('Job threw'), section('```Status: Resolved```')] },
  'Latency is up by 300 ms',
  'Latency is up to 3 s',
  'Recovered from panic in handler',
  'Connection closed by peer',
  'Port 443 is closed',
  'db-1 is up but db-2 is down',
  'db-1 recovered, replication failed',
  'db-1 is down and db-2 is up',
  'db-1 is back up\ndb-2 is down',
  'db-1 recovered\nreplication has failed',
  'db-1 is up\ndb-2 is up\ndb-3 is up\ndb-4 is down',
  '[OK] disk\n[OK] load\n[OK] swap\n[CRITICAL] memory',
  'Checks\n[OK] disk\n[OK] load\n[OK] swap\n[CRITICAL] memory',
  'db-1 recovered from a restart, replication failed',
  'Worker recovered from a panic',
  'api recovered from an unhandled exception',
  'db-1 has not recovered from high load',
  'Partially recovered: checkout',
  'api is down\nIt will page until it is resolved.',
  'api is down, disk: OK',
  'Backup failed\nLast backup: OK',
  'Backup failed\nStatus: OK',
  'Slow checkout\nStatus: 200 OK',
  'Disk check\nPrevious state: OK\nState: ALARM',
  '[OK] disk\n[CRITICAL] memory',
  ':white_check_mark: disk\n:x: memory failed',
  'Job crashed\n```[OK] step 1```',
  'PROBLEM: cache cleared',
  'systemd-resolved crashed',
  'ok-service is slow',
  coloured('good', 'Deploy failed'),
  coloured('danger', 'Cache cleared'),
  coloured('#439FE0', 'Queue depth on mail'),
])('%j fires', (content) => {
  expect(alertOf(post(content))).toMatchObject({ source: 'unknown', state: 'firing' });
});

test.each([
  'api has recovered from high CPU',
  'Device sw-1 recovered from Port down',
  'Incident resolved\napi is down',
  'Resolved\napi is down',
  'api has recovered\nThe api is down.',
  'db-1 is up\ndb-2 is up\ndb-3 is up\ndb-4 is up',
  'api is up\nSee the runbook\nand its history\n[CRITICAL] api',
])('%j is a recovery', (text) => {
  expect(alertOf(post(text)).state).toBe('resolved');
});

test.each([
  ['WARNING: disk at 81%', 'warning'],
  ['[Warn on {host:db-1}] High CPU', 'warning'],
  ['Disk at 81%\nPriority: 3 - Moderate', 'warning'],
  ['[P4] disk at 81%', 'info'],
  ['Disk at 81%\nPriority: low', 'info'],
  ['Disk at 81%\nPriority: ｌｏｗ', 'info'],
  ['Disk at 81%\nPriority: Low.', 'info'],
  ['Low disk space on db-1', null],
  ['Disk space: low', null],
  ['Error rate is high', null],
])('the severity of %j is %s', (text, severity) => {
  expect(alertOf(post(text)).severity).toBe(severity);
});

test.each([
  ['Queue depth is 812', 'Queue depth is 960'],
  ['Queue depth on mq-1 is 9,120', 'Queue depth on mq-1 is 311'],
  ['Consumer lag for topic orders reached 5400', 'Consumer lag for topic orders reached 88'],
  ['The size of backups/eu was 12', 'The size of backups/eu was 7'],
  ['CPU at 93.4% on web-1', 'CPU at 97% on web-1'],
  ['p95 is 1,200 ms for 5m', 'p95 is 980ms for 1h5m'],
  ['Disk is filling\nVALUE = 91.2', 'Disk is filling\nVALUE = 84.9'],
  ['Load is high (A=4.25)', 'Load is high (A=7.5)'],
  ['Hot\nCPU: 91\nQueue depth: 812', 'Hot\nCPU: 84\nQueue depth: 960'],
  ['3 of 5 checks fail', '4 of 5 checks fail'],
  ['1 datapoint [812.0 (30/12/26 09:01:00)]', '2 datapoints [960.5 (31/12/26 09:11:00)]'],
  ['WARNING: disk on db-1 at 81%', 'CRITICAL: disk on db-1 at 96%'],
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
  ['Queue depth on mq-1 is 311', 'Queue depth on mq-2 is 311'],
  ['Consumer lag for partition 3 is 88', 'Consumer lag for partition 4 is 88'],
  ['The status of api is 503', 'The status of api is 404'],
  ['The value of status is 503', 'The value of status is 404'],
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
  ['api is down: HTTP 503', 'api is down: HTTP 404'],
  ['api failed\nStatus: 503', 'api failed\nStatus: 404'],
  ['CRITICAL: Check failed\nqueue mail is stuck', 'CRITICAL: Check failed\nqueue sms is stuck'],
  ['Check: disk\nMount: /data', 'Check: disk\nMount: /var'],
  ['Monitor: api\nEnv: prod', 'Monitor: api\nEnv: staging'],
  ['Job failed\nAction: backup', 'Job failed\nAction: restore'],
  ['Crash in version: 1.2', 'Crash in version: 1.3'],
  ['Import succeeded', 'Import failed'],
  ['Deploy started', 'Deploy failed'],
  ['Service A is down', 'Service is down'],
  ['Queue (high) is stuck', 'Queue (low) is stuck'],
  ['Payment failed after 30s for acme', 'Payment failed after 30s for beta'],
  ['Check: Disk\ndb-1 is full', 'Check: Disk\ndb-2 is full'],
  ['Host: a\nLast error: timeout', 'Host: a\nLast error: refused'],
  ['Errors on shard 1/4 today', 'Errors on shard 2/4 today'],
  ['[Triggered on {host:db-1}] High CPU', '[Triggered on {host:db-2}] High CPU'],
  ['Exit code is 137', 'Exit code is 1'],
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
