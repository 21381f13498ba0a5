import { readWebhook } from '../../../../src/features/alerts/read/webhook.js';
import { alertOf } from './messages.js';
import { senders } from './senders.js';

const read = (event) => (event.type === 'message' ? alertOf(event) : readWebhook(event)[0]);

describe.each(Object.entries<any>(senders))(
  '%s',
  (_name, { firing, resolved, others, severity }) => {
    const { fingerprint } = read(firing[0]);

    test('its repeats fire, as one alert', () => {
      expect(read(firing[0]).severity).toBe(severity ?? null);
      for (const event of firing)
        expect(read(event)).toMatchObject({ state: 'firing', fingerprint });
    });

    test('its recovery is known', () => {
      expect(read(resolved).state).toBe('resolved');
    });

    test('its recovery belongs to that alert', () => {
      expect(read(resolved).fingerprint).toBe(fingerprint);
    });

    test('another problem is another alert', () => {
      for (const other of others.map(read)) {
        expect(other).toMatchObject({ state: 'firing', heartbeat: false });
        expect(other.fingerprint).not.toBe(fingerprint);
      }
    });
  },
);
