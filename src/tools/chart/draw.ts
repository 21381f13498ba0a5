import { createCanvas } from '@napi-rs/canvas';
// The build copies ECharts's 1 MB bundle into dist/vendor, so users need not install its 67 MB package.
import { init, setPlatformAPI } from '#echarts';
import { SkillrailError } from '../../core/errors.js';
import { listOf } from '../../core/wording.js';
import type { Chart } from './chart.js';
import { layOut } from './layout.js';
import { missingFonts } from './missing-fonts.js';
import { FONT_SIZE, WIDTH } from './style.js';
import { canDraw, MISSING_SIGN, measure, withoutMissing } from './text.js';

const PIXELS_PER_POINT = 2;

export interface DrawRequest {
  chart: Chart;
  home: string | undefined;
}

export interface Drawing {
  png: Uint8Array;
  /** One sentence for each font to install. */
  missingFonts: string[];
}

setPlatformAPI({
  // ECharts uses the width of 国 as the line height, but the fonts may lack that character.
  measureText: (text, font = '') =>
    text === '国'
      ? { width: Number(/([\d.]+)px/.exec(font)?.[1] ?? FONT_SIZE) }
      : measure(text, font),
});

export function draw(chart: Chart): Drawing {
  if (!canDraw('A')) {
    throw new SkillrailError('not_configured', 'This machine has no font to label a chart with.', {
      fix: 'Install one, such as fonts-dejavu-core, or fonts-nanum for Korean.',
    });
  }
  const lost = new Set<string>();
  const drawable = (label: string): string => withoutMissing(label, lost);
  const shown = {
    ...chart,
    title: drawable(chart.title),
    categories: chart.categories.map(drawable),
    // Series names appear only in the legend, which a single-series chart does not have.
    series: chart.series.map((one, _, all) => ({ ...one, name: all[1] ? drawable(one.name) : '' })),
  };
  const missing = missingFonts([...lost]);
  const scripts = listOf(missing.flatMap((one) => one.scripts));
  return {
    png: toPng(shown, scripts && `${MISSING_SIGN} No font for ${scripts}`),
    missingFonts: missing.map(
      (one) => `no font for ${listOf(one.scripts)}: install ${one.install}`,
    ),
  };
}

function toPng(chart: Chart, note: string): Uint8Array {
  const { height, option } = layOut(chart, note);
  const canvas = createCanvas(WIDTH, height);
  // ECharts's types accept only a browser canvas.
  const drawing = init(canvas as never, null, { devicePixelRatio: PIXELS_PER_POINT });
  try {
    drawing.setOption(option);
    return canvas.toBuffer('image/png');
  } finally {
    drawing.dispose();
  }
}
