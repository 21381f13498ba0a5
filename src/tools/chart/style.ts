export const WIDTH = 880;
export const HEIGHT = 495;
export const MARGIN = 32;

/** Characters missing from these fonts fall back to any installed font. */
export const FONTS =
  'Arial, Liberation Sans, NanumBarunGothic, Noto Sans CJK KR, DejaVu Sans, sans-serif';
/** Large, because a thread shows a chart at half its size, and a phone at a third. */
export const FONT_SIZE = 19;
export const NUMBER_SIZE = 17;

export const TEXT_COLOR = '#1f2937';
export const MUTED_COLOR = '#5b6472';
export const GRID_COLOR = '#e5e7eb';
export const PALETTE = [
  '#2f6fed',
  '#f5a524',
  '#12a594',
  '#e5484d',
  '#8e4ec6',
  '#5ec2f0',
  '#a3712f',
  '#94a3b8',
];

/** `0.0042`, `12.35`, `98,765`, `1.235M`. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  return value.toLocaleString('en-US', {
    notation: size >= 1e6 ? 'compact' : 'standard',
    ...(size >= 1000 && size < 1e6
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: 4 }),
  });
}
