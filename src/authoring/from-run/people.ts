import type { Json } from '../../core/json.js';
import { personalValues, nameAndItsParts } from '../../gateway/masking/personal.js';
import type { Masked } from '../../gateway/masking/placeholders.js';
import type { Recording } from '../past/recording.js';

/** Names and ids of the run's participants, and the personal values in its data. */
export async function peopleIn(past: Recording): Promise<Masked[]> {
  const { requested, requests, calls } = past.state;
  const voters = [...requests.values()].flatMap(({ votes }) => votes.map(({ person }) => person));
  const people = [
    ...(requested.requester.standing === 'service' ? [] : [requested.requester]),
    ...voters,
  ];
  // Whole results, since a row that is cut from the case may be quoted in an answer that stays.
  const data: Json[] = [await past.inputs(), (await past.trigger()) ?? null];
  for (const { finished } of calls.values())
    if (finished) data.push(await past.read(finished.result));
  return [
    ...people.flatMap(({ id, name }) => [
      ...(id.includes('@') ? [] : [{ kind: 'USER', value: id }]),
      ...(name && name !== id ? nameAndItsParts(name) : []),
    ]),
    ...personalValues(data, true),
  ];
}
