import { Type } from 'typebox';
import { Artifact } from '../../core/artifact.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { childEntry, ChildPool } from '../../sandbox/child-pool.js';
import { ChartInput, toChart } from './chart.js';
import type { Drawing, DrawRequest } from './draw.js';

export function chartTools(): Tool[] {
  // Drawing runs in child processes, because it would block Slack's acknowledgement deadline.
  const pool = new ChildPool<DrawRequest, Drawing>(childEntry('../tools/chart/child'), {
    max: 2,
  });
  return [
    defineTool({
      name: 'chart_render',
      description: 'Draws rows as a bar, line or pie chart, and gives a PNG file.',
      effect: 'read',
      input: ChartInput,
      output: Type.Object({
        file: Type.Object(Artifact.properties, { description: 'The PNG, for slack_upload_file.' }),
        missing_fonts: Type.Optional(
          Type.Array(Type.String(), {
            description: 'Present if some letters could not be drawn: which, and what to install.',
          }),
        ),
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
        const request = { chart: toChart(input), home: process.env.HOME };
        const { png, missingFonts } = await pool.request(request, signal);
        const name = `${(input.filename ?? 'chart').replace(/\.png$/i, '')}.png`;
        return {
          file: artifacts.save(name, 'image/png', png),
          ...(missingFonts.length > 0 && { missing_fonts: missingFonts }),
        };
      },
      fact: ({ missing_fonts = [] }, { type, data }) =>
        [`${type} chart of ${count(data.length, 'row')}`, ...missing_fonts].join('; '),
    }),
  ];
}
