import { fixture, post } from './messages.js';

// Each follows the template that docs/tested.md names for it, with made-up names and readings.

const card = (sender, attachment, text = '') => post({ text, attachments: [attachment] }, sender);
const fields = (values) => Object.entries(values).map(([title, value]) => ({ title, value }));

const healthchecks = (name, state, pings, project = 'Shop') =>
  card('Healthchecks.io', {
    color: state === 'UP' ? '2eb886' : 'a30200',
    fallback: `The check "${name}" is ${state}.`,
    title: `“${name}” is ${state}.`,
    title_link: `https://healthchecks.example/cloaked/${name.length}f3a/`,
    text:
      state === 'UP'
        ? undefined
        : 'Reason: success signal did not arrive on time, grace time passed.',
    fields: fields({
      Project: project,
      Period: '1 day',
      'Total Pings': `${pings}`,
      'Last Ping': `Success, ${pings} hours ago`,
    }),
  });

const gatus = (name, status) =>
  card('Gatus', {
    title: ':helmet_with_white_cross: Gatus',
    color: status === 200 ? '36A64F' : 'DD0000',
    text: `An alert for *${name}* has been ${status === 200 ? 'resolved after passing successfully 2' : 'triggered due to having failed 3'} time(s) in a row:\n&gt; healthcheck failed`,
    fields: fields({
      'Condition results': `:white_check_mark: - \`[CONNECTED] == true\`\n${status === 200 ? ':white_check_mark: - `[STATUS] == 200`' : `:x: - \`[STATUS] (${status}) == 200\``}\n`,
    }),
  });

const zabbix = (subject, host, load, time) =>
  card('Zabbix', {
    fallback: subject,
    title: subject,
    color: subject.startsWith('Resolved') ? '009900' : 'FFA059',
    title_link: `https://zabbix.example/tr_events.php?triggerid=2231&amp;eventid=9${load}`,
    fields: fields({
      Host: `${host} [10.0.0.4]`,
      'Event time': `2026.12.30 ${time}`,
      Severity: 'Average',
      Opdata: `Current utilization: ${load} %`,
      'Event tags': 'class: os\ncomponent: cpu',
      'Trigger description': 'The system might be slow to respond.',
    }),
  });

const netdata = (host, status, name, value) => {
  const alarm =
    status === 'recovered'
      ? `${name} (alarm was raised for 12 minutes and 3 seconds)`
      : `${name} = ${value}%`;
  const color = { recovered: '2eb886', 'is critical': 'a30200', 'needs attention': 'daa038' }[
    status
  ];
  const attachment = {
    color,
    fallback: `${alarm} - system.cpu (cpu) - average cpu utilization`,
    title: alarm,
    title_link: `https://registry.example/goto-host-from-alarm.html?host=${host}&amp;chart=system.cpu&amp;alarm_unique_id=15${value}&amp;alarm_id=7&amp;alarm_event_id=${value}`,
    text: 'average cpu utilization',
    fields: [{ title: 'system.cpu' }, { title: 'cpu' }],
  };
  return card(
    `netdata on ${host}`,
    attachment,
    `${host} ${status}, \`system.cpu\` (_cpu_), *${alarm}*`,
  );
};

const sensu = (entity, check, status, output) =>
  card('sensu', {
    title: 'Description',
    text: output,
    fallback: `${status === 'Resolved' ? 'RESOLVED' : 'ALERT'} - ${entity}/${check}:${output}`,
    color: { Resolved: '2eb886', Critical: 'a30200', Warning: 'daa038' }[status],
    fields: fields({ Status: status, Entity: entity, Check: check }),
  });

const nagios = (type, host, service, state, output) =>
  post(
    `** ${type} Service Alert: ${host}/${service} is ${state} **\n***** Nagios *****\n\nNotification Type: ${type}\n\nService: ${service}\nHost: ${host}\nAddress: 10.0.0.4\nState: ${state}\n\nDate/Time: Wed Dec 30 09:0${state.length}:00 UTC 2026\n\nAdditional Info:\n\n${output}`,
    'Nagios',
  );

const sns = (name, state, reading, region = 'eu-west-1') => ({
  Type: 'Notification',
  MessageId: `5d1c-${reading}`,
  TopicArn: `arn:aws:sns:${region}:42:alerts`,
  Subject: `${state}: "${name}" in ${region}`,
  Message: JSON.stringify({
    AlarmName: name,
    AlarmDescription: 'Mail is backing up',
    AWSAccountId: '42',
    NewStateValue: state,
    OldStateValue: state === 'OK' ? 'ALARM' : 'OK',
    NewStateReason: `Threshold Crossed: 1 datapoint (${reading}.0) was ${state === 'OK' ? 'not ' : ''}greater than the threshold (500.0).`,
    StateChangeTime: `2026-12-30T09:01:00.${reading}+0000`,
    Region: region,
    AlarmArn: `arn:aws:cloudwatch:${region}:42:alarm:${name}`,
    Trigger: {
      MetricName: 'Depth',
      Namespace: 'AWS/SQS',
      Dimensions: [{ name: 'QueueName', value: 'mail' }],
    },
  }),
});

const google = (id, state, value, host = 'app-1') => ({
  version: '1.2',
  incident: {
    incident_id: id,
    resource_name: `shop ${host}`,
    resource: {
      type: 'gce_instance',
      labels: { instance_id: `89792${host}`, zone: 'us-central1-c' },
    },
    started_at: 1798600000,
    ended_at: state === 'open' ? null : 1798600900,
    policy_name: 'Busy machines',
    condition_name: 'CPU usage',
    url: `https://console.example/incidents/${id}?project=shop`,
    state,
    summary: `CPU usage for shop ${host} ${state === 'open' ? 'is above the threshold of 0.8' : 'returned to normal'} with a value of ${value}.`,
  },
});

const azure = (id, monitorCondition, machine) => ({
  schemaId: 'azureMonitorCommonAlertSchema',
  data: {
    essentials: {
      alertId: `/subscriptions/1/providers/Microsoft.AlertsManagement/alerts/${id}`,
      alertRule: 'High CPU',
      severity: 'Sev3',
      signalType: 'Metric',
      monitorCondition,
      monitoringService: 'Platform',
      alertTargetIDs: [
        `/subscriptions/1/resourcegroups/shop/providers/microsoft.compute/virtualmachines/${machine}`,
      ],
      configurationItems: [machine],
      firedDateTime: '2026-12-30T09:01:24.3713213Z',
      ...(monitorCondition === 'Resolved' && { resolvedDateTime: '2026-12-30T09:13:16.2246313Z' }),
      description: '',
    },
    alertContext: { properties: null, conditionType: 'SingleResourceMultipleMetricCriteria' },
  },
});

const kapacitor = (host, level, value) => {
  const text = `cpu:host=${host} is ${level} value:${value}`;
  const color = { OK: '2eb886', WARNING: 'daa038', CRITICAL: 'a30200' }[level];
  return card('Kapacitor', { fallback: text, text, color });
};

const icinga = (host, service, from, to, output) => {
  const base = 'https://icinga.example/monitoring';
  const change =
    from === to ? `is still in state ${to}` : `transitioned from state ${from} to state ${to}`;
  return post(
    `${to === 'OK' ? ':white_check_mark: RECOVERY' : ':red_circle: PROBLEM'}: Service <${base}/service/show?host=${host}&amp;service=${service}|${service}> ${change} on host <${base}/host/show?host=${host}|${host}>. Plugin output: \`\`\`${output}\`\`\``,
    'icinga2',
  );
};

const newRelic = (id, state, entity, updatedAt) => ({
  id,
  issueUrl: `https://radar.example/accounts/1/issues/${id}?notifier=WEBHOOK`,
  title: `${entity} query result is > 5.0 for 5 minutes on 'Error rate'`,
  priority: 'HIGH',
  impactedEntities: [entity],
  totalIncidents: 1,
  state,
  isAcknowledged: state === 'CLOSED',
  trigger: state === 'CLOSED' ? 'INCIDENT_CLOSED' : 'STATE_CHANGE',
  isCorrelated: false,
  createdAt: 1798600000000,
  updatedAt,
  sources: ['newrelic'],
  alertPolicyNames: ['Shop'],
  alertConditionNames: ['Error rate'],
  workflowName: 'On-call',
});

const uptimeRobot = (name, state) => post(`Monitor is ${state}: ${name}`, 'UptimeRobot');

const pingdom = (id, state, probe, description) => ({
  check_id: id,
  check_name: 'Shop API',
  check_type: 'HTTP',
  check_params: {
    hostname: 'api.example',
    port: 443,
    encryption: true,
    url: '/',
    full_url: 'https://api.example/',
  },
  tags: [],
  previous_state: state === 'UP' ? 'DOWN' : 'UP',
  current_state: state,
  importance_level: 'HIGH',
  state_changed_timestamp: 1798600000 + probe,
  state_changed_utc_time: `2026-12-30T09:0${probe}:01`,
  long_description: description,
  description,
  first_probe: { ip: `192.0.2.${probe}`, location: `City ${probe}` },
  second_probe: {},
  version: 1,
});

/** For each sender: the posts or bodies of one problem, its recovery, and other problems. */
const checkmk = (type, state, host, service, used) => {
  const color = { CRITICAL: '#EE0000', WARNING: '#FFDD00', OK: '#00CC00' }[state];
  const attachments = [
    {
      color,
      title: `Service ${type} notification`,
      text: `Host: ${host} (IP: 10.0.0.4)\nService: ${service}\nState: ${state}`,
    },
    {
      color,
      title: 'Additional Info',
      text: `${state.slice(0, 4)} - ${used}% used\nPlease take a look: @ops`,
      footer: `Check_MK notification: Fri Jan 1 02:01:${used} UTC 2027`,
    },
  ];
  return post({ attachments }, 'Checkmk');
};

const dynatrace = (State, ProblemID, ProblemTitle) => ({
  State,
  ProblemID,
  ProblemTitle,
  ImpactedEntity: `${ProblemTitle} on Web service cart`,
});

const datadogEvent = (number, state, host) => ({
  id: `830608220279602569${number}`,
  last_updated: `175934382${number}000`,
  event_type: 'query_alert_monitor',
  title: `[${state} on {host:${host}}] High CPU`,
  date: `175934382${number}000`,
  org: { id: '352347', name: 'shop' },
  body: `CPU is high\nThe monitor was last triggered at 02:0${number} UTC`,
});

export const senders = {
  "Datadog's webhook": {
    severity: 'warning',
    firing: ['Warn', 'Triggered', 'Re-Triggered'].map((state, at) =>
      datadogEvent(at, state, 'db-1'),
    ),
    resolved: datadogEvent(3, 'Recovered', 'db-1'),
    others: [datadogEvent(4, 'Triggered', 'db-2')],
  },
  Checkmk: {
    severity: 'warning',
    firing: [
      checkmk('PROBLEM', 'WARNING', 'db-1', 'Filesystem /var', 42),
      checkmk('PROBLEM', 'CRITICAL', 'db-1', 'Filesystem /var', 53),
      checkmk('ACKNOWLEDGEMENT', 'CRITICAL', 'db-1', 'Filesystem /var', 54),
    ],
    resolved: checkmk('RECOVERY', 'OK', 'db-1', 'Filesystem /var', 21),
    others: [
      checkmk('PROBLEM', 'CRITICAL', 'db-2', 'Filesystem /var', 53),
      checkmk('PROBLEM', 'CRITICAL', 'db-1', 'Memory', 53),
    ],
  },
  Dynatrace: {
    firing: [dynatrace('OPEN', 'P-2701', 'Failure rate increase')],
    resolved: dynatrace('RESOLVED', 'P-2701', 'Failure rate increase'),
    others: [dynatrace('OPEN', 'P-2702', 'Response time degradation')],
  },
  'CloudWatch through Lambda': {
    firing: [fixture('cloudwatch-lambda-alarm'), fixture('cloudwatch-lambda-alarm-again')],
    resolved: fixture('cloudwatch-lambda-ok'),
    others: [fixture('cloudwatch-lambda-alarm', { 'mail-queue': 'sms-queue' })],
  },
  'Uptime Kuma': {
    firing: [
      fixture('uptime-kuma-down'),
      fixture('uptime-kuma-down', {
        'Request failed with status code 502': 'connect ECONNREFUSED 10.0.0.4:443',
      }),
      fixture('uptime-kuma-down', {
        'Request failed with status code 502': '200 - OK, but keyword is not in [Up]',
      }),
    ],
    resolved: fixture('uptime-kuma-up'),
    others: [fixture('uptime-kuma-down', { 'Help centre': 'Back up' })],
  },
  Healthchecks: {
    firing: [healthchecks('backup', 'DOWN', 41), healthchecks('backup', 'DOWN', 45)],
    resolved: healthchecks('backup', 'UP', 42),
    others: [healthchecks('Watchdog', 'DOWN', 41), healthchecks('backup', 'DOWN', 41, 'Staging')],
  },
  Gatus: {
    firing: [gatus('core/api', 500), gatus('core/api', 503)],
    resolved: gatus('core/api', 200),
    others: [gatus('core/web', 500)],
  },
  Zabbix: {
    severity: 'warning',
    firing: [
      zabbix('Problem: High CPU utilization', 'db-1', 93, '09:01:00'),
      zabbix('Problem: High CPU utilization', 'db-1', 97, '09:11:00'),
    ],
    resolved: zabbix('Resolved in 12m 3s: High CPU utilization', 'db-1', 12, '09:13:03'),
    others: [
      zabbix('Problem: High CPU utilization', 'db-2', 93, '09:01:00'),
      zabbix('Problem: Agent is not available', 'db-1', 93, '09:01:00'),
    ],
  },
  Netdata: {
    severity: 'warning',
    firing: [
      netdata('db-1', 'needs attention', '10min cpu usage', 81),
      netdata('db-1', 'is critical', '10min cpu usage', 96),
    ],
    resolved: netdata('db-1', 'recovered', '10min cpu usage', 12),
    others: [
      netdata('db-2', 'is critical', '10min cpu usage', 96),
      netdata('db-1', 'is critical', '10min cpu iowait', 96),
    ],
  },
  Sensu: {
    severity: 'warning',
    firing: [
      sensu('db-1', 'disk', 'Warning', 'CheckDisk WARNING: / 86% used'),
      sensu('db-1', 'disk', 'Critical', 'CheckDisk CRITICAL: / 97% used, /var OK'),
    ],
    resolved: sensu('db-1', 'disk', 'Resolved', 'CheckDisk OK: All disk usage under 85%'),
    others: [sensu('db-2', 'disk', 'Critical', 'full'), sensu('db-1', 'cpu', 'Critical', 'full')],
  },
  Nagios: {
    severity: 'warning',
    firing: [
      nagios(
        'PROBLEM',
        'db-1',
        'Disk',
        'WARNING',
        'DISK WARNING - free space: / 3326 MB (14% inode=90%)',
      ),
      nagios(
        'PROBLEM',
        'db-1',
        'Disk',
        'CRITICAL',
        'DISK CRITICAL - free space: / 326 MB (1% inode=90%)',
      ),
    ],
    resolved: nagios(
      'RECOVERY',
      'db-1',
      'Disk',
      'OK',
      'DISK OK - free space: / 9326 MB (56% inode=90%)',
    ),
    others: [
      nagios('PROBLEM', 'db-2', 'Disk', 'CRITICAL', 'full'),
      nagios('PROBLEM', 'db-1', 'Load', 'CRITICAL', 'full'),
    ],
  },
  'CloudWatch through SNS': {
    firing: [sns('mail-queue', 'ALARM', 812), sns('mail-queue', 'ALARM', 960)],
    resolved: sns('mail-queue', 'OK', 14),
    others: [sns('sms-queue', 'ALARM', 812), sns('mail-queue', 'ALARM', 812, 'us-east-1')],
  },
  'Google Cloud Monitoring': {
    firing: [google('0.lj2v', 'open', 0.97), google('0.lj2v', 'open', 0.91)],
    resolved: google('0.lj2v', 'closed', 0.2),
    others: [google('0.mk3w', 'open', 0.97, 'app-2')],
  },
  'Azure Monitor': {
    severity: 'warning',
    firing: [azure('b956', 'Fired', 'vm-1')],
    resolved: azure('b956', 'Resolved', 'vm-1'),
    others: [azure('c067', 'Fired', 'vm-2')],
  },
  Kapacitor: {
    severity: 'warning',
    firing: [kapacitor('db-1', 'WARNING', 81), kapacitor('db-1', 'CRITICAL', 96.5)],
    resolved: kapacitor('db-1', 'OK', 12),
    others: [kapacitor('db-2', 'CRITICAL', 96.5)],
  },
  Icinga: {
    severity: 'warning',
    firing: [
      icinga('db-1', 'disk', 'OK', 'WARNING', 'DISK WARNING - free space: / 3326 MB'),
      icinga('db-1', 'disk', 'CRITICAL', 'CRITICAL', 'DISK CRITICAL - free space: / 26 MB'),
    ],
    resolved: icinga('db-1', 'disk', 'CRITICAL', 'OK', 'DISK OK - free space: / 9326 MB'),
    others: [
      icinga('db-2', 'disk', 'OK', 'WARNING', 'full'),
      icinga('db-1', 'load', 'OK', 'WARNING', 'full'),
    ],
  },
  'New Relic': {
    severity: 'error',
    firing: [
      newRelic('d1b1', 'ACTIVATED', 'checkout', 1798600000000),
      newRelic('d1b1', 'ACTIVATED', 'checkout', 1798600300000),
    ],
    resolved: newRelic('d1b1', 'CLOSED', 'checkout', 1798600900000),
    others: [newRelic('e2c2', 'ACTIVATED', 'search', 1798600000000)],
  },
  UptimeRobot: {
    firing: [uptimeRobot('Help centre', 'DOWN')],
    resolved: uptimeRobot('Help centre', 'UP'),
    others: [uptimeRobot('Shop', 'DOWN')],
  },
  Pingdom: {
    firing: [pingdom(803, 'DOWN', 1, 'HTTP Error 503'), pingdom(803, 'DOWN', 2, 'Timeout')],
    resolved: pingdom(803, 'UP', 3, 'OK'),
    others: [pingdom(804, 'DOWN', 1, 'HTTP Error 503')],
  },
};
