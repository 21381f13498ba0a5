import type { Skill } from '../../catalog/index.js';
import { CHARTING_SKILL } from '../../core/built-in-skills.js';
import type { Actor, Identity } from '../../core/people.js';
import { newRun } from '../../service/new-run.js';
import type { ServiceParts } from '../../service/parts.js';
import type { UsageChart } from './usage/chart.js';

/** Creates the run that draws the chart and sends it to the admin's DM. */
export async function startChartRun(
  parts: ServiceParts,
  chart: UsageChart,
  order: { requester: Identity; via: Actor['via']; dedupeKey: string },
): Promise<void> {
  const run = await newRun(parts, {
    ...order,
    skill: { ...chartingSkill(parts), onFailure: order.requester.id },
    inputs: parts.secrets.redact(chart),
    unattended: true,
    ignoresPause: true,
  });
  await parts.store.runs.create(run);
}

/** The chart is an ordinary run, so it passes the gateway. With no thread, it posts to its requester. */
function chartingSkill({ compile }: ServiceParts): Skill {
  const definition = {
    name: CHARTING_SKILL,
    description: 'Draw a chart of cost and usage',
    permissions: ['admin'],
    inputs: [{ name: 'type' }, { name: 'title' }, { name: 'data', type: 'list' }],
    steps: [
      {
        id: 'draw',
        description: 'Draw the chart',
        action: 'chart_render',
        inputs: {
          type: '{{ inputs.type }}',
          title: '{{ inputs.title }}',
          data: '{{ inputs.data }}',
          x: 'label',
          y: 'value',
          filename: 'insights.png',
        },
        outputs: ['file'],
      },
      {
        id: 'send',
        description: 'Send it to whoever asked',
        action: 'slack_upload_file',
        inputs: { file: '{{ steps.draw.file }}', title: '{{ inputs.title }}' },
      },
    ],
  };
  const source = { name: CHARTING_SKILL, yaml: JSON.stringify(definition), files: {} };
  return compile(source);
}
