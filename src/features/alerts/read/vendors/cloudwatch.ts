import { firstMatch, type Card } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { readLabels } from '../labels.js';
import { bodyOf, type ParsedAlert, type Vendor } from '../vendor.js';

export const cloudwatch: Vendor = (card) => readAmazonQCard(card) ?? readSnsSubject(card);

/** `CloudWatch Alarm | name | region | Account: id`, from Amazon Q, formerly AWS Chatbot. */
function readAmazonQCard(card: Card): ParsedAlert | undefined {
  const heading = card.headings.find((line) => undecorated(line).startsWith('CloudWatch Alarm | '));
  if (!heading) return undefined;

  const title = undecorated(heading);
  const [, alertname = '', ...place] = title.split(' | ');
  const region = place.find((part) => /^[a-z]{2}(?:-[a-z]+){1,2}-\d$/.test(part));
  const labels = readLabels([...bodyOf(card), ...place]);
  // An updated card's fields still show its first state.
  const [, latest] = firstMatch(card.lines, /^Latest Update: .* is in (\w+) state$/);
  const state = latest ?? labels.alarm_state;
  return {
    source: 'cloudwatch',
    isResolved: state ? state === 'OK' : /^(?::white_check_mark:|✅)/u.test(heading),
    title,
    labels: { ...labels, ...(region && { region }), alertname },
    identity: title,
  };
}

/** `ALARM: "name" in EU (Ireland)`, the subject that a forwarding function passes on. */
function readSnsSubject(card: Card): ParsedAlert | undefined {
  const [title, state, alertname, region] = firstMatch(
    card.headings.map(undecorated),
    /^(ALARM|OK|INSUFFICIENT_DATA): "([^"]+)" in (.+)/,
  );
  if (!title || !alertname || !region) return undefined;
  const labels = readLabels(bodyOf(card));
  return {
    source: 'cloudwatch',
    isResolved: state === 'OK',
    title,
    labels: { ...labels, alertname },
    identity: [alertname, region, labels.account ?? ''],
  };
}
