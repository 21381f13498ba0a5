import { Resvg } from '@resvg/resvg-js';
import { init, setPlatformAPI } from 'echarts';
import { SkillrailError } from '../../core/errors.js';
import type { Chart } from './chart.js';
import { layOut } from './layout.js';
import { FONTS, textWidth, WIDTH } from './style.js';

const PIXELS_PER_POINT = 2;

setPlatformAPI({
  measureText: (text, font) => ({
    width: textWidth(text, Number(/(\d+)px/.exec(font ?? '')?.[1] ?? 12)),
  }),
});

export function toPng(chart: Chart): Uint8Array {
  requireFont();
  return new Resvg(toSvg(chart), { fitTo: { mode: 'zoom', value: PIXELS_PER_POINT } })
    .render()
    .asPng();
}

export function toSvg(chart: Chart): string {
  const { height, option } = layOut(chart);
  const drawing = init(null, null, { renderer: 'svg', ssr: true, width: WIDTH, height });
  try {
    drawing.setOption(option);
    return drawing.renderToSVGString();
  } finally {
    drawing.dispose();
  }
}

/** With no font, resvg leaves every label out and says nothing. */
function requireFont(): void {
  const sample = `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><text y="15" font-family="${FONTS}">A</text></svg>`;
  if (new Resvg(sample).render().pixels.some(Boolean)) return;
  throw new SkillrailError('not_configured', 'This machine has no font to label a chart with.', {
    fix: 'Install one, such as fonts-dejavu-core, or fonts-nanum for Korean.',
  });
}
