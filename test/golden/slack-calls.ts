import { mapText, placeholders, sortKeys } from './normalize.js';

/** Connecting and lookups, whose number depends on caches and on time. */
const UNSEEN = /^(auth|apps|users|usergroups|conversations)\./;
const JSON_ARGUMENTS = ['blocks', 'attachments', 'metadata', 'files', 'view'];

/**
 * What the bot has sent to the stand-in, by channel and then in order. Timing decides how many edits
 * a message gets, so each `chat.update` is folded into the post that it edits.
 */
export async function settledCalls({ slack, runs, member, admin, second }) {
  const people = { member, admin, second };
  const calls = slack.calls
    .filter(({ method }) => !UNSEEN.test(method))
    .map(({ method, args }) => ({ method, ts: undefined, args: parsed(args) }));
  const visible = Object.values(people).flatMap((user) => user.everything());
  const posted = visible.filter((it) => it.bot_id === slack.botId && !it.files && !it.visibleTo);

  // A DM's id depends on which was opened first.
  const directs = Object.entries(people).map(([name, user]) => [user.dm()[0]?.channel, name]);
  const nameDirect = (text) => {
    const [, name] = directs.find(([id]) => id === text) ?? [];
    return name ? `<DM with ${name}>` : text;
  };
  const channelOf = ({ args }) => args.channel ?? args.channel_id ?? '';
  const settled = mapText(foldEdits(calls, posted), nameDirect)
    .sort((a, b) => (channelOf(a) > channelOf(b)) - (channelOf(a) < channelOf(b)))
    .map((call) => ({ ...call, args: sortKeys(call.args) }));

  const [{ id }, ...others] = await runs();
  expect(others).toEqual([]);
  const [time, message, file] = ['ts', 'message', 'file'].map(placeholders);
  return mapText(settled, (text) =>
    text
      .replaceAll(id, '<run>')
      .replace(/\d{10}\.\d{6}/g, time)
      .replace(/^[0-9a-f]{24}$/, message)
      .replace(/^F\d{10}$/, file),
  );
}

/** A call's answer is not recorded, so a post finds its `ts` by its position in its channel. */
function foldEdits(calls, messages) {
  const posts = calls.filter(({ method }) => method === 'chat.postMessage');
  for (const channel of new Set(posts.map(({ args }) => args.channel))) {
    const inChannel = messages.filter((message) => message.channel === channel);
    const times = [...new Set(inChannel.map(({ ts }) => ts))].sort((a, b) => a.localeCompare(b));
    const sent = posts.filter(({ args }) => args.channel === channel);
    expect(sent).toHaveLength(times.length);
    for (const [index, post] of sent.entries()) post.ts = times[index];
  }
  for (const { args } of calls.filter(({ method }) => method === 'chat.update')) {
    const { ts, ...content } = args;
    const post = posts.find((it) => it.ts === ts && it.args.channel === args.channel);
    Object.assign(post.args, content);
  }
  return calls.filter(({ method }) => method !== 'chat.update');
}

function parsed(args) {
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [
      name,
      JSON_ARGUMENTS.includes(name) ? JSON.parse(value) : value,
    ]),
  );
}
