/** Maps the items in order, with at most `size` requests in flight. */
export async function inBatches<T, R>(
  items: T[],
  size: number,
  read: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += size)
    results.push(...(await Promise.all(items.slice(start, start + size).map(read))));
  return results;
}
