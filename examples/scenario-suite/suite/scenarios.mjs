import { setTimeout as sleep } from 'node:timers/promises';

const LONGEST_WAIT_MS = 5000;

/** Thrown by a scenario that cannot be tried, with the class of its reason. */
export class CannotTry extends Error {
  constructor(needs, message) {
    super(message);
    this.needs = needs;
  }
}

function expect(what, actual, wanted) {
  if (actual !== wanted) throw new Error(`${what}: expected ${wanted}, got ${actual}.`);
}

function expectRefusal(answer, status, code) {
  expect('Status', answer.status, status);
  expect('Error code', answer.code, code);
}

export const scenarios = [
  {
    id: 'hold',
    area: 'Holds',
    title: 'A hold takes seats off sale',
    async run(api) {
      const before = await api.free();
      expect('Status', (await api.hold(3)).status, 201);
      expect('Free seats', await api.free(), before - 3);
    },
  },
  {
    id: 'release',
    area: 'Holds',
    title: 'Releasing a hold puts its seats back',
    async run(api) {
      const { id } = await api.hold(2);
      const whileHeld = await api.free();
      expect('Status', (await api.release(id)).status, 200);
      expect('Free seats', await api.free(), whileHeld + 2);
    },
  },
  {
    id: 'expiry',
    area: 'Holds',
    title: 'A forgotten hold lapses',
    async run(api) {
      const { expiresAt } = await api.hold(1);
      expect('Type of expiresAt', typeof expiresAt, 'number');
      const wait = expiresAt - Date.now();
      if (wait > LONGEST_WAIT_MS) {
        const minutes = Math.round(wait / 60_000);
        throw new CannotTry(
          'test-rig',
          `A hold lasts ${minutes} minutes, and the suite cannot move the clock.`,
        );
      }
      const whileHeld = await api.free();
      await sleep(wait + 100);
      expect('Seats came back', (await api.free()) > whileHeld, true);
    },
  },
  {
    id: 'repeat-hold',
    area: 'Retries',
    title: 'A repeated request makes one hold',
    async run(api) {
      const headers = { 'idempotency-key': crypto.randomUUID() };
      const before = await api.free();
      await api.hold(4, headers);
      await api.hold(4, headers);
      expect('Free seats', await api.free(), before - 4);
    },
  },
  {
    id: 'repeat-release',
    area: 'Retries',
    title: 'A repeated release frees nothing more',
    async run(api) {
      const before = await api.free();
      const { id } = await api.hold(5);
      await api.release(id);
      await api.release(id);
      expect('Free seats', await api.free(), before);
    },
  },
  {
    id: 'bad-count',
    area: 'Refusals',
    title: 'A negative seat count is refused by name',
    run: async (api) => expectRefusal(await api.hold(-1), 400, 'bad_seat_count'),
  },
  {
    id: 'oversell',
    area: 'Refusals',
    title: 'One seat too many is refused by name',
    run: async (api) => expectRefusal(await api.hold((await api.free()) + 1), 409, 'sold_out'),
  },
  {
    id: 'waiting-list',
    area: 'Waiting list',
    title: 'A buyer can queue for seats',
    async run(api) {
      const answer = await api.call('POST', '/queue', { seats: 1 });
      if (answer.code === 'no_such_route') throw new CannotTry('feature', 'The service has no /queue route.');
      expect('Status', answer.status, 201);
    },
  },
];
