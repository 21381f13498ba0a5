/** The wait that a response asks for, in `Retry-After` or in model providers' `retry-after-ms`. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const ms =
    Number(headers.get('retry-after-ms')) ||
    (/^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now);
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
