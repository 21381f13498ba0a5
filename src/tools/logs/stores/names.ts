import type { Workload } from '../../../catalog/index.js';
import { namesOfEnvironment } from '../../../core/environment.js';
import type { Tally } from './store.js';

const ENVIRONMENT =
  /^(?:production|staging|development|preprod|nonprod|qa|uat|test|testing|sandbox|preview|demo)$/;
/** Words in an index name that are not part of a service's name. */
const FILLER =
  /^(?:ds|logs?|app|application|default|filebeat|logstash|fluent(?:d|bit)?|bit|otel|ss4o|ecs|k8s|kube|kubernetes|service|svc|eu|us)$/;

/** Splits a name into lower-case words, and normalises environments: `prd` becomes `production`. */
function wordsOf(name: string): string[] {
  const text = name.toLowerCase().replace(/(?<![a-z])(pre|non)[-_ ]?prod(?:uction)?/g, '$1prod');
  return (text.match(/[\p{L}\p{N}]+/gu) ?? []).flatMap((word) => {
    const [, stem = word, number] = /^([a-z]+)(\d+)$/.exec(word) ?? [];
    const [name = stem] = namesOfEnvironment(stem);
    return ENVIRONMENT.test(name) ? [name, number ?? []].flat() : word;
  });
}

function positionOf(part: string[], words: string[]): number {
  return words.findIndex((_, at) => part.every((word, next) => words[at + next] === word));
}

/** The spellings that a service's name may have in a field. */
export function spellingsOf(service: string): string[] {
  const names = [service, `${service}-service`, `${service}-svc`].map((name) => name.toLowerCase());
  return [...new Set([...names, ...names.map((name) => name.replaceAll('-', '_'))])];
}

/** `checkout-worker` is a sibling of `checkout`. */
export function ownerOfName(name: string, service: string): Tally['owner'] {
  if (spellingsOf(service).includes(name.toLowerCase())) return 'own';
  return positionOf(wordsOf(service), wordsOf(name)) < 0 ? 'shared' : 'sibling';
}

/** `logs-checkout-production` is checkout's own; `logs-checkout-worker-production` is not. */
export function readIndexName(
  index: string,
  { service, environment = '', namespace = '' }: Workload,
  patternText: string,
): Pick<Tally, 'owner' | 'hint'> {
  const wanted = wordsOf(service);
  const known = wordsOf(`${environment} ${patternText}`);
  /** Whether the words on one side, nearest first, are not part of a longer service name. */
  const addNothing = (side: string[]): boolean => {
    const word = side.find((one) => !FILLER.test(one) && !known.includes(one) && one !== namespace);
    const end = side.findIndex((one) => ENVIRONMENT.test(one) || /^\d+$/.test(one));
    return word === undefined || (end >= 0 && end <= side.indexOf(word));
  };
  // A dot ends a name too: the dataset checkout.error is checkout's.
  const parts = index.split(service.includes('.') ? ':' : /[:.]/).map(wordsOf);
  const words = parts.find((part) => positionOf(wanted, part) >= 0);
  if (!words) return { owner: 'shared', hint: index };
  const at = positionOf(wanted, words);
  words.splice(at, wanted.length);
  const isOwn = addNothing(words.slice(0, at).reverse()) && addNothing(words.slice(at));
  return { owner: isOwn ? 'own' : 'sibling', hint: parts.flat().join(' ') };
}

/** The environments mentioned in a name such as `shop-staging`. */
export function environmentsIn(name: string): string[] {
  return wordsOf(name).filter((word) => ENVIRONMENT.test(word));
}

/** Whether an index, namespace or cluster name is in the environment. Undefined if unclear. */
export function nameIsIn(name: string, environment: string): boolean | undefined {
  const [named, wanted] = [environmentsIn(name), environmentsIn(environment)];
  if (wanted.length > 0 && named.some((word) => !wanted.includes(word))) return false;
  return positionOf(wordsOf(environment), wordsOf(name)) >= 0 || undefined;
}

/** Like `nameIsIn`, for an environment field. `production` may or may not include `prod-eu`. */
export function valueIsIn(value: string, environment: string): boolean | undefined {
  const isVague =
    /^(?:default|unknown|none)$/i.test(value) ||
    positionOf(wordsOf(value), wordsOf(environment)) >= 0;
  return nameIsIn(value, environment) ?? (isVague ? undefined : false);
}
