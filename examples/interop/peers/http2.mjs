import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:http2';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

const { PORT, VERDICTS_OUT } = process.env;
const session = connect(`https://127.0.0.1:${PORT}`, { ca: readFileSync(join(VERDICTS_OUT, 'cert.pem')) });

const post = (body) => session.request({ ':method': 'POST' }).end(body);

const checks = {
  async streams() {
    // Each body is larger than the first flow-control window, so the streams must interleave.
    const bodies = Array.from({ length: 8 }, () => randomBytes(100_000));
    const echoes = await Promise.all(bodies.map((body) => buffer(post(body))));
    assert.ok(
      echoes.every((echo, index) => echo.equals(bodies[index])),
      'An echo differs from its request.',
    );
  },
  async trailers() {
    const [trailers] = await once(post('hello').resume(), 'trailers');
    assert.equal(trailers['echoed-bytes'], '5');
  },
};

await checks[process.argv[2]]();
session.close();
