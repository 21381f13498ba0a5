import type { WebClient } from '@slack/web-api';
import { SkillrailError } from '../../core/errors.js';
import type { Clock, Directory } from '../../core/ports.js';
import { Channels } from '../channels.js';
import { TtlCache } from '../ttl-cache.js';
import { isPerson } from '../views/text.js';
import type { Address } from './outgoing.js';
import type { Pacer } from './pacer.js';

interface Dependencies {
  client: WebClient;
  pacer: Pacer;
  directory: Directory;
  clock: Clock;
  allowExternalChannels: boolean;
}

interface Found {
  channel: string;
  /** For a DM, the person's name. */
  recipient?: string;
}

const SHARING_CACHE_MS = 30_000;
const ID_CACHE_MS = 300_000;

/** Resolves an address to a conversation that the bot may write in. */
export class AddressResolver {
  readonly #dependencies: Dependencies;
  readonly #ids: TtlCache<string>;
  readonly #channels: Channels;
  readonly #turns: TtlCache<void>;
  readonly #isShared: TtlCache<boolean>;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#ids = new TtlCache(dependencies.clock, ID_CACHE_MS);
    const { client, clock, pacer } = dependencies;
    this.#channels = new Channels(client, clock, (method, send) => pacer.call(method, send));
    this.#turns = new TtlCache(dependencies.clock, ID_CACHE_MS);
    this.#isShared = new TtlCache(dependencies.clock, SHARING_CACHE_MS);
  }

  /** `place` names the address in errors. */
  async find(address: Address, place = address.to): Promise<Found> {
    const { to } = address;
    if (address.isService) throw noRecipient(to);
    if (isPerson(to)) return this.#directMessage(address);
    const channel = await this.#ids.get(to, () => this.#channels.idOf(to));
    if (await this.#isOffLimits(channel)) throw external(`Outsiders can read ${place}.`);
    return { channel };
  }

  async #directMessage({ to: idOrEmail, membersOnly }: Address): Promise<Found> {
    const { client, pacer, directory, allowExternalChannels } = this.#dependencies;
    await this.#turns.get(idOrEmail, () => pacer.call('new recipient', async () => {}));
    const person = await directory.find(idOrEmail);
    if (!person || person.standing === 'deactivated') {
      throw new SkillrailError('not_found', `Slack has no active user ${idOrEmail}.`, {
        fix: 'Check the user id or email.',
      });
    }
    if (person.standing === 'external' && !allowExternalChannels) {
      throw external(`${idOrEmail} is an outsider.`);
    }
    if (membersOnly && person.standing !== 'member')
      throw new SkillrailError('denied', `${idOrEmail} is not a full member of the workspace.`);
    const dm = await this.#ids.get(person.id, async () => {
      const { channel } = await pacer.call('conversations.open', () =>
        client.conversations.open({ users: person.id }),
      );
      if (!channel?.id) throw new Error('Slack opened a direct message without an id.');
      return channel.id;
    });
    return { channel: dm, recipient: person.name };
  }

  async #isOffLimits(channel: string): Promise<boolean> {
    const { client, pacer, allowExternalChannels } = this.#dependencies;
    if (allowExternalChannels || channel.startsWith('D')) return false;
    return this.#isShared.get(channel, async () => {
      const info = await pacer.call('conversations.info', () =>
        client.conversations.info({ channel }),
      );
      return Boolean(info.channel?.is_ext_shared || info.channel?.is_pending_ext_shared);
    });
  }
}

function noRecipient(service: string): SkillrailError {
  return new SkillrailError(
    'failed',
    `This is private or has no thread to go in, and its requester, ${service}, is a service with no DM.`,
    { fix: 'Give the post a channel, or give the trigger one that Skillrail is in.' },
  );
}

function external(cause: string): SkillrailError {
  return new SkillrailError('denied', `${cause} Nothing is shared with other organisations.`, {
    fix: 'Use an internal channel, or set allow_external_channels: true in the config.',
  });
}
