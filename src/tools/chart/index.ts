import { Type } from 'typebox';
import { Artifact } from '../../core/artifact.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { childEntry, ChildPool } from '../../sandbox/child-pool.js';
import { ChartInput, toChart, type Chart } from './chart.js';

export function chartTools(): Tool[] {
  // Loading and drawing block for longer than Slack waits for an acknowledgement.
  const painters = new ChildPool<Chart, Uint8Array>(childEntry('../tools/chart/child'), { max: 2 });
  return [
    defineTool({
      name: 'chart_render',
      description: 'Draws rows as a bar, line or pie chart, and gives a PNG file.',
      effect: 'read',
      input: ChartInput,
      output: Type.Object({
        file: Type.Object(Artifact.properties, { description: 'The PNG, for slack_upload_file.' }),
      }),
      main: 'file',
      examples: [
        {
          input: {
            type: 'bar',
            title: 'Sales by product',
            data: [
              { product: 'Desk', current: 4200, previous: 3900 },
              { product: 'Lamp', current: 1800, previous: 2100 },
            ],
            x: 'product',
            y: ['current', 'previous'],
            labels: ['This week', 'Last week'],
          },
          output: {
            file: {
              artifact: '0'.repeat(64),
              name: 'chart.png',
              media_type: 'image/png',
              bytes: 48_000,
            },
          },
        },
      ],
      async run(input, { artifacts, signal }) {
        const png = await painters.request(toChart(input), signal);
        const name = `${(input.filename ?? 'chart').replace(/\.png$/i, '')}.png`;
        return { file: artifacts.save(name, 'image/png', png) };
      },
      fact: (_, { type, data }) => `${type} chart of ${count(data.length, 'row')}`,
    }),
  ];
}
