import { SYSTEM_STREAM, type RunEvent, type SystemEvent } from '../../core/events.js';
import type { Person } from '../../core/people.js';
import { rowInserter } from '../../store/db/insert-rows.js';
import { indexable } from '../../store/db/keys.js';
import type { Tables } from '../../store/db/schema.js';
import type { Indexer } from '../../store/indexes/batch.js';

const insertFacets = rowInserter('facets', { ignoreDuplicates: true });

/** The searchable fields of the audit trail, the most selective first. */
export const facetNames = [
  'action',
  'approver',
  'column',
  'table',
  'policy',
  'user',
  'skill',
  'tool',
  'status',
] as const;
export type FacetName = (typeof facetNames)[number];

export interface Facet {
  name: FacetName | 'all';
  value: string;
}

/** Every entry has this facet, so that a search with no filters needs no special case. */
export const ALL: Facet = { name: 'all', value: '' };

export function facet(name: FacetName, value: string): Facet {
  return { name, value: indexable(value.toLowerCase()) };
}

/** An entry is a run or a system event. System events of every type are stored as `refusal-<seq>`. */
export function entryId(stream: string, seq: number): string {
  return stream === SYSTEM_STREAM ? `refusal-${seq}` : stream;
}

export function systemSeq(entry: string): number | undefined {
  const seq = /^(?:refusal|pause|resume)-(\d{1,15})$/.exec(entry)?.[1];
  return seq === undefined ? undefined : Number(seq);
}

/** Verification compares stored rows with this, so a change needs a migration that rebuilds them. */
function facetsOf(event: RunEvent | SystemEvent): Facet[] {
  if ('checks' in event) {
    return [
      facet('tool', event.tool),
      ...(event.sql?.tables ?? []).map((table) => facet('table', table)),
      ...(event.sql?.columns ?? []).map((column) => facet('column', column)),
      ...policies(event.checks.filter(({ result }) => result !== 'PASS')),
    ];
  }
  switch (event.type) {
    case 'run.requested':
      return [ALL, facet('skill', event.skill.name), ...person('user', event.requester)];
    case 'run.ended':
      return [facet('status', event.status)];
    case 'policy.checked':
      return event.check.result === 'PASS' ? [] : policies([event.check]);
    case 'request.opened':
      return policies(event.request.requirements);
    case 'request.voted':
      return ['approve', 'send'].includes(event.vote.choice)
        ? person('approver', event.vote.person)
        : [];
    case 'access.refused':
      return [
        ALL,
        facet('status', 'denied'),
        ...person('user', event.actor),
        ...(event.action === 'start' ? [facet('skill', event.subject)] : []),
        ...(event.action === 'pause' || event.action === 'resume'
          ? switched(event.action, event.subject.startsWith('/') ? event.subject.slice(1) : null)
          : []),
      ];
    case 'pause.changed':
      return [
        ALL,
        facet('status', 'completed'),
        ...person('user', event.by),
        ...switched(event.paused ? 'pause' : 'resume', event.skill),
      ];
    default:
      return [];
  }
}

export const indexFacets: Indexer = (db, { runs, system }) =>
  insertFacets(db, [
    ...runs.flatMap(({ id, requestedAt, events }) => facetRows(id, requestedAt, events)),
    ...system.flatMap(({ seq, event }) =>
      facetRows(entryId(SYSTEM_STREAM, seq), event.at, [event]),
    ),
  ]);

/** One row for each distinct facet of an entry's events. `at` is when the entry began. */
export function facetRows(
  entry: string,
  at: number,
  events: (RunEvent | SystemEvent)[],
): Tables['facets'][] {
  const rows = new Map<string, Tables['facets']>();
  for (const event of events)
    for (const { name, value } of facetsOf(event))
      rows.set(`${name}=${value}`, { entry, name, value, at });
  return [...rows.values()];
}

function person(name: FacetName, { id, email }: Pick<Person, 'id' | 'email'>): Facet[] {
  return (email ? [id, email] : [id]).map((value) => facet(name, value));
}

function switched(action: 'pause' | 'resume', skill: string | null): Facet[] {
  return [facet('action', action), ...(skill === null ? [] : [facet('skill', skill)])];
}

function policies(named: { policy: string }[]): Facet[] {
  return named.map(({ policy }) => facet('policy', policy));
}
