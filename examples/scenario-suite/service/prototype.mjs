import { serve } from './serve.mjs';

// The control: a build that checks nothing, so the suite must find fault with it.
const holds = [];
let free = 100;

serve({
  'GET /seats': () => [200, { free }],

  'POST /holds'({ body }) {
    const seats = body?.seats ?? 0;
    free -= seats;
    return [201, { id: holds.push(seats) - 1, seats }];
  },

  'DELETE /holds/:id'({ id }) {
    free += holds[id] ?? 0;
    return [200, { id }];
  },
});
