import { randomUUID } from 'node:crypto';
import { serve } from './serve.mjs';

const CAPACITY = 100;
const HOLD_SECONDS = 15 * 60;

const holds = new Map();
const holdsByKey = new Map();

const isLive = (hold) => hold?.expiresAt > Date.now();
const freeSeats = () =>
  [...holds.values()].filter(isLive).reduce((free, hold) => free - hold.seats, CAPACITY);

serve({
  'GET /seats': () => [200, { free: freeSeats() }],

  'POST /holds'({ headers, body }) {
    const key = headers['idempotency-key'];
    if (holdsByKey.has(key)) return [200, holdsByKey.get(key)];
    if (!Number.isInteger(body?.seats) || body.seats < 1) return [400, { code: 'bad_seat_count' }];
    if (body.seats > freeSeats()) return [409, { code: 'sold_out' }];

    const hold = { id: randomUUID(), seats: body.seats, expiresAt: Date.now() + HOLD_SECONDS * 1000 };
    holds.set(hold.id, hold);
    if (key) holdsByKey.set(key, hold);
    return [201, hold];
  },

  'DELETE /holds/:id'({ id }) {
    if (!isLive(holds.get(id))) return [404, { code: 'no_such_hold' }];
    holds.delete(id);
    return [200, { id }];
  },
});
