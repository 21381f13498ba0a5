import { rankOf, readSeverity } from '../severity.js';
import type { GroupTitle } from './group-title.js';

// A default title has label values without their names, so each is recognised by its shape.

interface TitleValues {
  alertname: string | undefined;
  /** The severity as written. */
  severity: string | undefined;
  isGroupedBySeverity: boolean;
  /** The group's values, less its severity. */
  group: string[];
  /** The common values that identify the problem rather than a member. */
  traits: string[];
}

const name = /^[A-Za-z_][\w:.-]*$/;
const ruleName = /^[A-Z]\w*$/;
/** Severities that are seldom another label's value, unlike `low`, `error` or `page`. */
const plainSeverity = /^(?:crit|warn|p\d|sev)/i;
const environment =
  /^(?:(?:pre|non)?prod(?:uction)?|prd|live|stag(?:e|ing)|stg|dev(?:elopment)?|test(?:ing)?|qa|uat|sandbox|cluster|eks|gke|aks|eu|us|ap|europe|asia)\d*$/i;
const placeDetail = /^(?:(?:north|south|central)?(?:east|west)?\d*|[a-z]|k8s|main|blue|green)$/i;
const podName = /-(?:[^aeiouy-]{5}|(?=[a-z]{0,9}\d)[a-z\d]{4,10}-\w{3,5})$/;
/** An address, a path, an id, or a numbered or lettered host or device. */
const memberName =
  /[/:@]|\d\.|\.\d|\d$|\d[a-z]$|-[a-z]$|\.\w+\.|^[\da-f-]{32,}$|^(?:sd|vd|xvd)[a-z]$/i;

export function readValues({ grouped, common }: GroupTitle): TitleValues {
  // Alertmanager puts `alertname` first in whichever part has it.
  const [first = '', firstCommon = ''] = [grouped[0], common[0]];
  const isNameCommon =
    !ruleName.test(first) && (ruleName.test(firstCommon) || !first) && !readSeverity(firstCommon);
  const alertname = isNameCommon ? firstCommon : first;
  const severity =
    likeliestSeverity([...common, ...grouped.filter(mayBeSeverity(grouped, isNameCommon))]) ??
    [...grouped, ...common].slice(-1).find((value) => value === 'none');
  const at =
    severity === undefined || common.includes(severity) ? -1 : grouped.lastIndexOf(severity);
  const group = grouped.filter((_, index) => index !== at);
  const others = common.filter((value) => value !== severity);
  // A group of only a name and a place is too broad, so the common values identify the problem.
  const isBroad = isNameCommon || !/^[A-Z]/.test(first) || group.slice(1).every(isPlace);
  return {
    alertname: name.test(alertname) ? alertname : undefined,
    severity,
    isGroupedBySeverity: at >= 0,
    group,
    traits: others.filter((value) => isPlace(value) || (isBroad && !isMember(value))),
  };
}

/** In a name of several words, such as `Disk space low`, only the last value can be a vague severity. */
function mayBeSeverity(
  grouped: string[],
  isNameCommon: boolean,
): (value: string, index: number) => boolean {
  return (value, index) =>
    (index > 0 || isNameCommon) && (index === grouped.length - 1 || plainSeverity.test(value));
}

function likeliestSeverity(values: string[]): string | undefined {
  const rank = (value: string): number => rankOf(readSeverity(value));
  const known = values.filter((value) => readSeverity(value)).sort((a, b) => rank(a) - rank(b));
  return known.find((value) => plainSeverity.test(value)) ?? known[0];
}

/** An environment, a cluster or a region: `staging`, `prod-eu-1`, `us-east-1`, but not `prod-db-1`. */
function isPlace(value: string): boolean {
  const parts = value.split(/[-_]/);
  return (
    parts.some((part) => environment.test(part)) &&
    parts.every((part) => environment.test(part) || placeDetail.test(part))
  );
}

function isMember(value: string): boolean {
  const isName = (ruleName.test(value) && value.length > 5) || /-v\d{1,2}$/.test(value);
  return !isName && (podName.test(value) || memberName.test(value));
}
