import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { onCleanup } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { startTour } from './tour.js';

const NEVER_TRUE_HERE = /· (Failed|Denied|Rejected|Cancelled|Expired|Needs attention)|❌|🚫/;

/** The demo, with a watch on every version of every message: `claims` maps words to what makes them true. */
async function startDemo(trouble: string, claims: Record<string, (tour) => unknown>) {
  const tour = await startTour(shippedProject());
  const { page, slack } = tour;
  const [member, admin] = [slack.as('U0MEMBER'), slack.as('U0ADMIN')];
  const texts = (user = member) => user.everything().map(textOf);
  const demo = {
    ...tour,
    member,
    admin,
    count: (words: string, user = member) => texts(user).filter((it) => it.includes(words)).length,
  };

  const untruths = new Set<string>();
  let isOver = false;
  onCleanup(() => (isOver = true));
  const watch = slack.until(() => {
    for (const text of [...texts(member), ...texts(admin)]) {
      const isEarly = Object.entries(claims).some(
        ([it, holds]) => text.includes(it) && !holds(demo),
      );
      if (isEarly || NEVER_TRUE_HERE.test(text)) untruths.add(text);
    }
    return isOver;
  }, 280_000);

  const shoot = async (name: string) => {
    const path = `${process.env.SCREENSHOTS}/trouble-${trouble.replace(/\D/g, '')}-${name}.png`;
    if (process.env.SCREENSHOTS) await page.screenshot({ path, animations: 'disabled' });
  };
  await page.getByText('Simulate trouble').click();
  return {
    ...demo,
    shoot,
    /** Does something with the trouble on, and ends the trouble once one method has met it twice. */
    inTrouble: async (name: string, act: () => Promise<unknown>) => {
      // The buttons show the stand-in's state, so one may spring back until its click has arrived.
      await page.getByLabel(trouble).click();
      await slack.until(() => slack.faults.active.length > 0);
      const before = slack.calls.length;
      await act();
      const methods = () => slack.calls.slice(before).map(({ method }) => method);
      await slack.until(() => new Set(methods()).size < methods().length, 60_000);
      await shoot(name);
      await page.getByLabel('Slack is healthy').click();
      await slack.until(() => slack.faults.active.length === 0);
    },
    untruths: async () => {
      isOver = true;
      await watch;
      return [...untruths];
    },
  };
}

describe.each(['Outage (503)', 'Rate limited (429)'])('with "%s" on', (trouble) => {
  test('the weekly report and its chart arrive once', async () => {
    const posts = ({ member }) => member.messages('sales-reports');
    const demo = await startDemo(trouble, {
      'sent to #sales-reports': (it) => posts(it).length > 0,
      '· Completed': (it) => it.member.thread(posts(it)[0]).length > 0,
    });
    const { member, visit, type, inTrouble, sees, count, shoot, untruths } = demo;
    await visit('U0MEMBER', 'general');
    // The menu has the roles looked up, so here it is the posts that meet the trouble.
    await type('/skillrail');
    await sees('Any of these also runs');
    await inTrouble('report-asked', () => type('/weekly-sales-report week_offset=1'));
    await sees(/· Completed/);
    await demo.slack.until(() => count('Run again') > 0);
    await shoot('report-done');

    expect(await untruths()).toEqual([]);
    expect([count('· Completed'), count('Run again')]).toEqual([1, 1]);
    expect(posts(demo).map((post) => member.thread(post))).toMatchObject([
      [{ files: [{ mimetype: 'image/png' }] }],
    ]);
  }, 300_000);

  test('an export is asked for, approved and delivered once', async () => {
    const demo = await startDemo(trouble, {
      'went to the requester by direct message': ({ member }) => member.files().length > 0,
      'Waiting for Sample Admin': ({ admin }) => admin.dm().length > 0,
    });
    const { member, admin, visit, type, click, inTrouble, sees, count, shoot, untruths } = demo;
    await visit('U0MEMBER', 'general');
    await inTrouble('export-asked', () => type('/customer-data-export personal_data=email'));
    await sees(/· Waiting for approval/);
    await visit('U0ADMIN', 'Skillrail');
    await sees(/Approval #1/);
    await inTrouble('export-approved', () => click('Approve'));
    await sees('✅ Done. Only the requester sees the details');
    await shoot('export-card');
    await visit('U0MEMBER', 'Skillrail');
    await demo.slack.until(() => count('went to the requester by direct message') > 0, 60_000);
    await shoot('export-done');

    expect(await untruths()).toEqual([]);
    expect([count('Approval #1', admin), count('Run again')]).toEqual([1, 1]);
    expect([member.files().length, admin.files().length]).toEqual([1, 0]);
  }, 300_000);

  test("an alert's first response arrives once", async () => {
    const demo = await startDemo(trouble, {
      'sent to #incidents': ({ member }) => member.messages('incidents').length > 0,
    });
    const { page, member, thread, inTrouble, sees, count, shoot, untruths } = demo;
    await inTrouble('alert-fired', () => demo.click('Errors in staging', page));
    await demo.click(/\d+ repl/, page);
    await sees('The on-call has been paged.', thread);
    await sees(/· Completed/, thread);
    await demo.slack.until(() => count('Restart checkout-api') > 0, 60_000);
    await shoot('alert-done');

    expect(await untruths()).toEqual([]);
    expect(member.messages('alerts').map((alert) => member.thread(alert).map(textOf))).toEqual([
      [expect.stringContaining('· Completed'), expect.stringContaining('has been paged')],
    ]);
    expect(member.messages('incidents')).toHaveLength(1);
  }, 300_000);
});
