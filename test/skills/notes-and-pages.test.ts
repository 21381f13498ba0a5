import { fileURLToPath } from 'node:url';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startPlayground } from '../../src/authoring/playground/start.js';
import { makeProject, onCleanup } from '../support/project.js';
import { connectors, isWrite, wiki } from '../tools/confluence/wiki.js';
import { fakeService } from '../tools/http/fake-service.js';

const shipped = (folder) => fileURLToPath(new URL(`../../${folder}`, import.meta.url));

/** The playground with the shipped skills and policies, and no model. */
async function play(config = {}) {
  const project = makeProject({
    config: { skills: shipped('skills'), policies: shipped('policies'), ...config },
  });
  const playground = await startPlayground(project.loadConfig(), { port: 0 });
  onCleanup(() => playground.stop());
  const { slack } = playground;
  return {
    slack,
    member: slack.as('U0MEMBER'),
    bystander: slack.as('U0NEWCOMER'),
    sees: (user, words) =>
      slack.until(() => user.everything().find((it) => textOf(it).includes(words)), 40_000),
  };
}

describe('/meeting-notes', () => {
  test('a thread becomes a draft that only its requester sees, and then notes', async () => {
    const { slack, member, bystander, sees } = await play();
    const { channel, ts } = member.say('We agreed to ship on Tuesday.', 'general');
    const reply = bystander.say("I'll tell @channel by Monday.", 'general', { ts });
    const pings = slack.pings.length;
    await member.command(
      `/meeting-notes #general https://example.slack.com/archives/${channel}/p${reply.ts.replace('.', '')}?thread_ts=${ts}&cid=${channel}`,
    );
    const draft = await sees(member, 'Draft #1');
    expect(JSON.stringify(bystander.everything())).not.toContain('due: Monday');

    await member.click(draft, 'Send');
    expect(textOf(await sees(bystander, 'due: Monday'))).toMatch(
      /We agreed to ship on Tuesday[^]*Sample Newcomer: I'll tell @channel[^]*without a model/,
    );
    expect(slack.pings.slice(pings).filter(({ target }) => target !== member.id)).toEqual([]);
  }, 90_000);

  test('"I" in text that names no speaker is the person who typed it', async () => {
    const { member, sees } = await play();
    await member.command('/meeting-notes #general I will send it');
    expect(textOf(await sees(member, 'Draft #1'))).toContain('Sample Member: I will send it');
  }, 90_000);

  test('pasted text is not shown to the channel when its draft is discarded', async () => {
    const { member, bystander, sees } = await play();
    await member.command(
      '/meeting-notes #general Decision: close the Busan office\nTODO: tell "HR"',
    );
    const draft = await sees(member, 'Draft #1');
    expect(textOf(draft)).toMatch(/close the Busan office[^]*No owner: tell "HR"/);
    await member.click(draft, 'Discard');
    await sees(member, 'Run again');
    await sees(bystander, 'Discarded by');
    expect(JSON.stringify(bystander.everything())).not.toContain('Busan');
  }, 90_000);
});

describe('/confluence-publish', () => {
  const command = '/confluence-publish space=ENG title="Q3 plan" mode=upsert We ship **soon** <3';
  const STORAGE = '<p>We ship <strong>soon</strong> &lt;3</p>';

  test('with no settings the file is real, and the link is labelled as a sample', async () => {
    const { member, sees } = await play();
    await member.command(command);
    await member.click(await sees(member, 'Draft #1'), 'Send');
    expect(textOf(await sees(member, 'Q3 plan was created in ENG'))).toMatch(/sample data/i);
    expect(member.files().map(({ content }) => content.toString())).toEqual([STORAGE]);
  }, 90_000);

  test('the page is written only after its preview is sent', async () => {
    const pages = [];
    const { url, requests } = await fakeService(wiki(pages));
    const { member, sees } = await play({ connectors: connectors(url) });
    await member.command(command);
    const draft = await sees(member, 'Draft #1');
    expect(textOf(draft)).toMatch(/space: ENG[^]*title: Q3 plan/);
    expect(member.dm().map(textOf)).toContainEqual(expect.stringContaining('We ship soon <3'));
    expect(requests.filter(isWrite)).toEqual([]);

    await member.click(draft, 'Send');
    const result = JSON.stringify(await sees(member, 'Run again'));
    expect(result).toContain(`${url}/wiki/pages/viewpage.action?pageId=12`);
    expect(result).not.toMatch(/sample data/i);
    expect(pages[0].body.storage.value).toContain(STORAGE);
  }, 90_000);
});
