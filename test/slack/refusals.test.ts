import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startShop } from './shop.js';
import { startWorkspace } from './workspace.js';

const refuse = (error: string) => ({ ok: false, error });
const buttonsOf = ({ blocks }) =>
  blocks
    .flatMap(({ type, elements }) => (type === 'actions' ? elements : []))
    .map((it) => it.text.text);
const posting = (rest: string) => `
inputs: [{ name: words, type: text }]
steps: [{ id: post, channel: '#reports', ${rest} }]`;
const skills = {
  post: posting("action: slack_send_message, text: '{{ inputs.words }}'"),
  draft: posting("action: slack_send_message, text: '{{ inputs.words }}', review: true"),
  upload: posting('action: slack_upload_file, content: News, filename: news.txt'),
};

describe('when Slack refuses a layout', () => {
  const refusingCode = (_, args) =>
    args.get('blocks')?.includes('rich_text_preformatted') && !args.get('view')
      ? refuse('msg_blocks_too_long')
      : undefined;

  test('an approval is decided only beside its arguments, and its card is kept up to date', async () => {
    const { admin, member, cardOf, modalOf, sees, notes, errors } = await startShop({
      answer: refusingCode,
    });
    await member.command('/refund order 7');
    const card = await cardOf(admin);
    expect(buttonsOf(card)).toEqual(['Review']);
    expect(textOf(card)).toContain("Slack refused this message's layout");

    await admin.click(card, 'Review');
    const modal = await modalOf(admin);
    expect(textOf(modal)).toContain('note: order 7');
    await admin.click(modal, 'Approve');
    await sees(admin, 'Approved by admin\n✅ Done');
    expect(notes()).toEqual(['order 7']);
    expect(errors.splice(0).map(([{ code }]) => code)).toEqual(
      Array(2).fill('msg_blocks_too_long'),
    );
  });

  test('a draft has no Send', async () => {
    const { slack, member, errors } = await startWorkspace({ skills, answer: refusingCode });
    await member.command('/draft Good news');
    expect(buttonsOf(await slack.until(() => member.dm()[0]))).toEqual(['Review']);
    expect(errors.splice(0)).toHaveLength(1);
  });

  test('in an update, the card still shows the decision', async () => {
    const { admin, member, cardOf, sees, errors } = await startShop({
      admins: ['U01ADMIN'],
      answer: (method, args) => (method === 'chat.update' ? refusingCode(method, args) : undefined),
    });
    await member.command('/refund order 7');
    await admin.click(await cardOf(admin), 'Approve');
    expect(buttonsOf(await sees(admin, 'Approved by admin\n✅ Done'))).toEqual(['Review']);
    expect(errors.splice(0)).toHaveLength(1);
  });

  test('a long post says that it is cut, and all of it follows in a file', async () => {
    const words = Array.from({ length: 400 }, (_, n) => `Line ${n} <!here>`).join('\n');
    const { slack, member, errors } = await startWorkspace({
      skills,
      answer: (_, args) =>
        args.get('blocks')?.includes('Line 399') ? refuse('invalid_blocks') : undefined,
    });
    await member.command(`/post ${words}`);
    const file = await slack.until(() => member.files()[0]);
    expect(Buffer.from(file.content).toString()).toBe(words);
    expect(member.messages('reports').map(textOf)).toEqual([
      expect.stringMatching(/^Line 0 <!here>\n[^]*All of it is in message.txt/),
    ]);
    expect(errors.splice(0)).toHaveLength(1);
  });
});

test('a card whose file Slack will not take says so in its place', async () => {
  const { admin, member, sees } = await startShop({
    answer: (method) =>
      method === 'files.getUploadURLExternal' ? refuse('file_uploads_disabled') : undefined,
  });
  await member.command(`/refund ${'word '.repeat(600)}`);
  expect(textOf(await sees(admin, 'request-1.txt could not be sent'))).toContain('allow uploads');
});

test.each([
  'accesslimited',
  'team_added_to_org',
  'org_login_required',
  'message_limit_exceeded',
  'external_channel_migrating',
])('%s delays a post, and loses nothing', async (code) => {
  let refusals = 3;
  const { member, ended } = await startWorkspace({
    skills,
    answer: (method) =>
      method === 'chat.postMessage' && refusals-- > 0 ? refuse(code) : undefined,
  });
  await member.command('/post News');
  expect(textOf((await ended(member)).status)).toContain('Completed');
  expect([member.messages('reports').map(textOf), member.dm()]).toEqual([['News'], []]);
});

test.each([
  ['upload', 'file_uploads_except_images_disabled', 'allow uploads of this kind'],
  ['upload', 'storage_limit_reached', 'Delete old files'],
  ['upload', 'file_upload_size_restricted', 'smaller file'],
  ['post', 'restricted_action_read_only_channel', 'let Skillrail post there'],
  ['post', 'restricted_action_thread_locked', 'outside that thread'],
  ['post', 'never_heard_of', "Show an admin of the workspace Slack's code"],
])('/%s refused with %s gets advice that fits', async (skill, code, advice) => {
  const { member, ended } = await startWorkspace({
    skills,
    answer: (method, args) =>
      method === 'files.getUploadURLExternal' || args.get('text') === 'News'
        ? refuse(code)
        : undefined,
  });
  await member.command(`/${skill} News`);
  const result = textOf((await ended(member)).result);
  expect([result.includes(code), result]).toEqual([true, expect.stringContaining(advice)]);
});

describe('in a group DM', () => {
  const members = ['U01MEMBER', 'U01OTHER'];

  test('that the bot is in, a run reports there, outlives a lost answer, and hears feedback', async () => {
    const { slack, member, other } = await startWorkspace({ skills });
    slack.addChannel({ name: 'mpdm-member--other-1', groupDm: true, members });
    slack.faults.inject({ kind: 'lost_reply', method: 'chat.postMessage', times: 1 });
    await member.command('/draft News', 'mpdm-member--other-1');
    await slack.until(() => other.everything().some((it) => textOf(it).includes('to review')));
    const statuses = other.messages('mpdm-member--other-1');
    expect(statuses).toHaveLength(1);

    member.say('Shorter', 'mpdm-member--other-1', statuses[0]);
    expect(textOf(await slack.until(() => member.ephemerals()[0]))).toContain('cannot be revised');
  });

  test("that the bot is not in, a run goes to the requester's DM, and says what would help", async () => {
    const { slack, member, ended } = await startWorkspace({ skills });
    slack.addChannel({ name: 'mpdm-member--other-1', groupDm: true, botIsMember: false, members });
    await member.command('/post News', 'mpdm-member--other-1');
    expect(textOf((await ended(member, 'dm')).status)).toContain(
      'For a group DM, start one that includes Skillrail.',
    );
  });
});
