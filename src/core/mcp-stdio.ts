import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

interface StdioTransport {
  _readBuffer: { _buffer?: Buffer; readMessage(): JSONRPCMessage | null };
}

/**
 * Lets `amend` correct each message from its raw line before the MCP SDK handles it. The SDK uses
 * `JSON.parse`, which rounds long numbers, and has no setting to change that.
 */
export function amendMessages(
  stdioTransport: object,
  amend: (message: JSONRPCMessage, line: string) => void,
): void {
  const { _readBuffer: reader } = stdioTransport as StdioTransport;
  const read = reader.readMessage.bind(reader);
  reader.readMessage = () => {
    const { _buffer: unread } = reader;
    const message = read();
    if (message && unread) amend(message, unread.toString('utf8', 0, unread.indexOf('\n')));
    return message;
  };
}
