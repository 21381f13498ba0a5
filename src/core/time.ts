const formats = new Map<string, Intl.DateTimeFormat>();

/** An instant as a zone's clocks show it: `2026-12-25T09:30:00+09:00`. */
export function zonedIso(epochMs: number, timeZone: string): string {
  let format = formats.get(timeZone);
  if (!format) {
    // Swedish is the locale whose dates are already in ISO order.
    format = new Intl.DateTimeFormat('sv-SE', {
      timeZone,
      dateStyle: 'short',
      timeStyle: 'medium',
    });
    formats.set(timeZone, format);
  }
  const wallClock = format.format(epochMs).replace(' ', 'T');
  const offsetMinutes = Math.round((Date.parse(`${wallClock}Z`) - epochMs) / 60_000);
  const offset = new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
  return `${wallClock}${offsetMinutes < 0 ? '-' : '+'}${offset}`;
}

export function zonedDate(epochMs: number, timeZone: string): string {
  return zonedIso(epochMs, timeZone).slice(0, 10);
}
