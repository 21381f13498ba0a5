/** Reads one client's side of PostgreSQL's protocol. Given each chunk, it gives the statements run. */
export function statementReader() {
  const prepared = new Map();
  let unread = Buffer.alloc(0);
  // The start-up message alone has no type before its length.
  let typeBytes = 0;
  return (bytes) => {
    const statements = [];
    unread = Buffer.concat([unread, bytes]);
    while (unread.length >= typeBytes + 4) {
      const end = typeBytes + unread.readInt32BE(typeBytes);
      if (unread.length < end) break;
      const type = unread.toString('latin1', 0, typeBytes);
      const [first, second] = unread.toString('utf8', typeBytes + 4, end).split('\0', 2);
      if (type === 'Q') statements.push(first);
      if (type === 'P') prepared.set(first, second);
      if (type === 'B') statements.push(prepared.get(second));
      [unread, typeBytes] = [unread.subarray(end), 1];
    }
    return statements;
  };
}
