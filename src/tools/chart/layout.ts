import type { EChartsOption } from '#echarts';
import type { Chart } from './chart.js';
import {
  FONT_SIZE,
  FONTS,
  formatNumber,
  HEIGHT,
  TEXT_COLOR,
  MARGIN,
  MUTED_COLOR,
  NUMBER_SIZE,
  PALETTE,
  GRID_COLOR,
  WIDTH,
} from './style.js';
import { fit, textWidth } from './text.js';

const INNER_WIDTH = WIDTH - 2 * MARGIN;
/** The plot's width, excluding the value axis. */
const PLOT_WIDTH = INNER_WIDTH - 70;
const TITLE = { fontSize: 26, height: 48 };
const NOTE = { fontSize: 15, height: 28 };
const LEGEND = { columns: 4, rowHeight: 34 };
/** The most points that each have room for a full date label. */
const MAX_LABELLED_POINTS = 5;
const MAX_MARKED_POINTS = 31;

interface Layout {
  height: number;
  option: EChartsOption;
}

// Formatters here are always functions: in a template, a label's own "{b}" would be expanded.
export function layOut(chart: Chart, note = ''): Layout {
  const noteTop = MARGIN + (chart.title ? TITLE.height : 0);
  const top = noteTop + (note ? NOTE.height : 0);
  const { height, option } = isEmpty(chart)
    ? empty()
    : (chart.type === 'pie' ? pie : plot)(chart, top);
  return {
    height,
    option: {
      ...option,
      animation: false,
      backgroundColor: '#ffffff',
      color: PALETTE,
      textStyle: { fontFamily: FONTS, fontSize: FONT_SIZE },
      title: [
        {
          text: fit(chart.title, INNER_WIDTH, TITLE.fontSize, 'bold'),
          left: MARGIN,
          top: MARGIN - 6,
          padding: 0,
          textStyle: { color: TEXT_COLOR, fontSize: TITLE.fontSize },
        },
        {
          text: fit(note, INNER_WIDTH, NOTE.fontSize),
          left: MARGIN,
          top: noteTop - 10,
          padding: 0,
          textStyle: { color: MUTED_COLOR, fontSize: NOTE.fontSize, fontWeight: 'normal' },
        },
      ],
    },
  };
}

function isEmpty({ type, series }: Chart): boolean {
  const isDrawn = (value: number | null): boolean => (type === 'pie' ? !!value : value !== null);
  return !series.some(({ values }) => values.some(isDrawn));
}

function empty(): Layout {
  const style = { text: 'No data', fill: MUTED_COLOR, fontSize: FONT_SIZE, fontFamily: FONTS };
  return {
    height: HEIGHT / 2,
    option: { graphic: { type: 'text', left: 'center', top: 'middle', style } },
  };
}

/** Lays out a bar or line chart. Bars turn horizontal when their labels would not fit below. */
function plot({ type, categories, series }: Chart, top: number): Layout {
  const slot = PLOT_WIDTH / categories.length;
  const isHorizontal = type === 'bar' && categories.some((name) => textWidth(name) > slot - 8);
  const namesAll = type === 'bar' || categories.length <= MAX_LABELLED_POINTS;
  const nameWidth = isHorizontal ? 320 : namesAll ? slot - 8 : 200;
  const numbers = series.flatMap(({ values }) => values.filter((value) => value !== null));
  const barWidth = (slot * 0.8) / series.length;
  const showsValues =
    isHorizontal ||
    numbers.every((value) => textWidth(formatNumber(value), NUMBER_SIZE) <= barWidth);
  const legendRows = series.length > 1 ? Math.ceil(series.length / LEGEND.columns) : 0;
  const plotTop = top + legendRows * LEGEND.rowHeight + 12;
  const rowsHeight = categories.length * (series.length * 22 + 14) + 36;

  const categoryAxis = {
    type: 'category' as const,
    data: categories.map((name) => fit(name, nameWidth)),
    inverse: isHorizontal,
    axisTick: { show: false },
    axisLine: { lineStyle: { color: MUTED_COLOR } },
    axisLabel: {
      color: TEXT_COLOR,
      fontSize: FONT_SIZE,
      margin: 12,
      ...(namesAll && { interval: 0 }),
    },
  };
  const valueAxis = {
    type: 'value' as const,
    // Room for the number at the end of the longest bar.
    boundaryGap: [numbers.some((value) => value < 0) ? '14%' : 0, '10%'] as [
      string | number,
      string,
    ],
    minInterval: numbers.every(Number.isInteger) ? 1 : 0,
    splitLine: { lineStyle: { color: GRID_COLOR } },
    axisLabel: {
      color: MUTED_COLOR,
      fontSize: NUMBER_SIZE,
      hideOverlap: true,
      formatter: formatNumber,
    },
  };
  const bar = {
    type: 'bar' as const,
    barMaxWidth: 64,
    barGap: '8%',
    itemStyle: { borderRadius: 2 },
    label: {
      show: showsValues,
      // Echarts's types leave out this position, which follows a bar's direction.
      position: 'outside' as 'top',
      backgroundColor: '#ffffff',
      color: MUTED_COLOR,
      fontSize: NUMBER_SIZE,
      formatter: ({ value }: { value: unknown }) =>
        typeof value === 'number' ? formatNumber(value) : '',
    },
  };
  const line = {
    type: 'line' as const,
    symbol: 'circle',
    showAllSymbol: true,
    symbolSize: categories.length <= MAX_MARKED_POINTS ? 8 : 2.5,
    lineStyle: { width: 2.5 },
  };

  return {
    height: isHorizontal ? Math.max(HEIGHT, plotTop + rowsHeight + MARGIN) : HEIGHT,
    option: {
      grid: {
        left: MARGIN,
        right: MARGIN,
        top: plotTop,
        bottom: MARGIN - 8,
        outerBoundsMode: 'same',
      },
      xAxis: isHorizontal ? valueAxis : categoryAxis,
      yAxis: isHorizontal ? categoryAxis : valueAxis,
      legend: {
        show: legendRows > 0,
        left: MARGIN,
        top: top - 4,
        padding: 0,
        icon: 'circle',
        itemWidth: 12,
        itemGap: 14,
        textStyle: { color: TEXT_COLOR, fontSize: FONT_SIZE },
        formatter: (index) =>
          fit(
            series[Number(index)]?.name ?? '',
            INNER_WIDTH / Math.min(series.length, LEGEND.columns) - 36,
          ),
      },
      // Series are named by index, because ECharts merges series with the same name.
      series: series.map(({ values }, index) => ({
        ...(type === 'bar' ? bar : line),
        name: String(index),
        data: values,
      })),
    },
  };
}

/** Merges the smallest slices into one when there are more slices than colours. */
function pie({ categories, series }: Chart, top: number): Layout {
  let slices = categories.map((name, index) => ({ name, value: series[0]?.values[index] ?? 0 }));
  const total = (some: typeof slices): number => some.reduce((sum, { value }) => sum + value, 0);
  if (slices.length > PALETTE.length) {
    slices.sort((a, b) => b.value - a.value);
    const rest = slices.splice(PALETTE.length - 1);
    slices = [...slices, { name: `${rest.length} others`, value: total(rest) }];
  }
  const captions = slices.map(({ name, value }) => {
    const share = ((value / total(slices)) * 100).toFixed(1);
    return `${fit(name, 240)}: ${formatNumber(value)} (${share}%)`;
  });
  const radius = (HEIGHT - top - MARGIN) / 2 - 45;
  const middle = (top + HEIGHT - MARGIN) / 2;
  return {
    height: HEIGHT,
    option: {
      legend: {
        orient: 'vertical',
        left: MARGIN + 2 * radius + 48,
        top: middle - (slices.length * (FONT_SIZE + 18) - 18) / 2,
        padding: 0,
        icon: 'circle',
        itemWidth: 14,
        itemGap: 18,
        textStyle: { color: TEXT_COLOR, fontSize: FONT_SIZE },
        formatter: (index) => captions[Number(index)] ?? '',
      },
      series: {
        type: 'pie',
        center: [MARGIN + radius + 8, middle],
        radius: [radius * 0.55, radius],
        label: { show: false },
        itemStyle: { borderColor: '#ffffff', borderWidth: 2 },
        data: slices.map(({ value }, index) => ({ name: String(index), value })),
      },
    },
  };
}
