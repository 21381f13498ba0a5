const NO_ACCESS = 'Code steps have no files, network or environment: fetch data with a tool step.';

/** Advice for each feature that Monty lacks, by error message. The first match wins. */
const ADVICE: [RegExp, string][] = [
  [/OS function|No module named '(requests|urllib|http|socket|subprocess)/, NO_ACCESS],
  [
    /No module named 'collections'/,
    'Count or group with a dict: totals[k] = totals.get(k, 0) + 1.',
  ],
  [
    /No module named 'statistics'/,
    'Use sum(values) / len(values), or sorted(values) for a median.',
  ],
  [
    /No module named '(time|zoneinfo|pytz)'/,
    'Use datetime.now(), which is in the configured time zone.',
  ],
  [/No module named/, 'Use json, math, re and datetime, or do the work in SQL.'],
  [/Wildcard imports/, 'Import each name: from datetime import date, timedelta.'],
  [/class definitions/, 'Use dicts and functions.'],
  [/match statements/, 'Use if and elif.'],
  [/'del' statement/, 'Use .pop(key).'],
  [/yield expressions/, 'Build a list and return it.'],
  [/thousands separator/, 'Return the number, and show it with the currency filter in a template.'],
  [/attribute 'format'|name 'format'|for %: 'str'/, 'Use an f-string: f"{total:.2f}".'],
  [/attribute 'astimezone'/, 'Use datetime.now(tz), or add a timedelta.'],
  [
    /attribute 'fromtimestamp'/,
    'Use datetime(1970, 1, 1) + timedelta(seconds=n), which is in UTC.',
  ],
  [/attribute 'isocalendar'/, 'Use int(day.strftime("%V")) for the week number.'],
  [/attribute 'combine'/, 'Use datetime(day.year, day.month, day.day, hour, minute).'],
  [/'dict' object has no attribute/, 'Read a field with brackets: row["name"].'],
  [/NameError/, 'Check the spelling, and define a name above any function that uses it.'],
  [/the result holds/, 'Return text, finite numbers, booleans, None, dates, lists and dicts.'],
];

export function adviceFor(error: string): string | undefined {
  return ADVICE.find(([pattern]) => pattern.test(error))?.[1];
}
