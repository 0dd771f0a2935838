import * as fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { redactReading } from '../../../src/record/redact/redact-reading.ts';
import { createRedactor } from '../../../src/record/redact/redact.ts';
import { secretsOf } from '../../../src/record/redact/secrets.ts';
import { targetOf } from '../suites/reading.js';

afterEach(() => vi.unstubAllEnvs());

function redactorFor(variables = {}, settings = {}, root = '/data/my shop') {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return createRedactor(secretsOf(targetOf({ format: 'mcp', ...settings })), root);
}

describe('secrets', () => {
  test.each([
    ['a secret-named variable', { SHOP_API_KEY: 'canary-123' }, {}],
    ['a password in any variable', { DATABASE_URL: 'postgres://app:canary-123@db/shop' }, {}],
    ['an interpolated variable', { TENANT: 'canary-123' }, { url: 'http://127.0.0.1/${TENANT}/mcp' }],
    ['a variable behind `env`', { OUTER: 'canary-123' }, { env: { INNER: '${OUTER}' } }],
    ['a secret-named setting', {}, { env: { PGPASSWORD: 'canary-123' } }],
    ['a header', {}, { headers: { 'X-Tenant': 'canary-123' } }],
    ['a header less its scheme', {}, { headers: { Authorization: 'Token canary-123' } }],
    ['a Basic password', {}, { headers: { Authorization: `Basic ${btoa('me:canary-123')}` } }],
    ['one cookie', {}, { headers: { Cookie: 'theme=x; sid=canary-123' } }],
    ['a URL’s password', {}, { url: 'http://me:canary%2D123@127.0.0.1:${PORT}/' }],
    ['a URL’s query', {}, { url: 'http://127.0.0.1:${PORT}/?t=canary-123' }],
    ['the host in a variable', { WHERE: 'https://canary-123/mcp' }, { url: '${WHERE}' }],
    ['a flag', {}, { start: 'serve --api-key canary-123' }],
    ...[
      'secretKey',
      'SECRETKEY',
      'DBPASS',
      'DB_PW',
      'MYSQL_PWD',
      'npm_config__authToken',
      'CREDS',
      'API_KEY_2',
    ].map((name) => [`the variable ${name}`, { [name]: 'canary-123' }, {}]),
    ['a connection string', { DB: 'Server=db;Password=canary-123;Pooling=true' }, {}],
    ['a field of JSON', { ACCOUNT: '{"type": "service", "private_key": "canary-123"}' }, {}],
    ['a flag’s variable', { THING: 'canary-123' }, { start: 'serve --token $THING' }],
    ['an argument', {}, { args: ['--client-secret', 'canary-123'] }],
    ...[
      'X_SECRET=canary-123 serve',
      'export DB_PW="canary-123"; serve',
      'curl -u bob:canary-123 host',
      'serve --secretKey canary-123; exit 1',
      "sh -c 'serve --token=canary-123 && test'",
      'java -Ddb.password=canary-123 -jar a.jar',
      'curl -H "X-Api-Key: canary-123" host',
      'mysql -pcanary-123 shop',
      'serve --token ${UNSET_TOKEN:-canary-123}',
    ].map((start) => [start, {}, { start }]),
  ])('%s', (_source, variables, settings) => {
    expect(redactorFor(variables, settings).text('got canary-123.')).toBe('got [redacted].');
  });

  test('in every spelling', () => {
    const secret = fc.string({ unit: 'grapheme', minLength: 1 }).map((text) => `K9zz${text}q7Wxyz_0`);
    const property = fc.property(secret, (value) => {
      const { text } = createRedactor(new Map([[value, { certainty: 'certain' }]]), '/data/shop');
      const encoded = encodeURIComponent(value);
      const spellings = [
        ...[
          value,
          encoded,
          encodeURI(value),
          encodeURIComponent(encoded),
          JSON.stringify(value).slice(1, -1),
        ],
        encoded.replace(/%../g, (code) => code.toLowerCase()),
        new URLSearchParams({ '': value }).toString().slice(1),
        Buffer.from(value).toString('base64').replace(/=+$/, ''),
      ];
      expect(spellings.map((form) => text(`<${form}>`))).toEqual(spellings.map(() => '<[redacted]>'));
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  test.each([
    ["assert 'K9/canary&a...cdefgh-77' == 'x'", "assert '[redacted]...[redacted]' == 'x'"],
    ["expected 'K9/canary&abc…' to be", "expected '[redacted]…' to be"],
    ["'K9/canar[9 chars]fgh-77' != 'x'", "'[redacted][9 chars][redacted]' != 'x'"],
    ['<p>K9&#x2F;canary&amp;abcdefgh-77</p>', '<p>[redacted]</p>'],
    ['the canary... flew', 'the canary... flew'],
  ])('shortened or escaped: %s', (text, redacted) => {
    expect(redactorFor({ API_KEY: 'K9/canary&abcdefgh-77' }).text(text)).toBe(redacted);
  });

  test('a token under a name that says nothing, but not a commit', () => {
    const commit = '63ea745c0ffee5a1b2c3d4e5f60718293a4b5c6d';
    const { name } = redactorFor({
      ACME_THING: 'q7Zx81Lm20PvK4ws',
      SOURCE_COMMIT: commit,
      ONLY: 'Base64EncoderTest',
    });
    expect(name(`q7Zx81Lm20PvK4ws at ${commit} Base64EncoderTest`)).toBe(
      `[redacted] at ${commit} Base64EncoderTest`,
    );
  });

  test.each(['p#ss/w?rd', '12#3$4"5', "a@b:c'd<e>", '%zz^[x]'])(
    'the URL password %s, known or not',
    (password) => {
      const url = `postgres://app:${password}@db:5432/shop`;
      expect(redactorFor().name(url)).toBe('postgres://[redacted]@db:5432/shop');
      expect(redactorFor({ DATABASE: url }).text(`bad password ${password}.`)).toBe(
        'bad password [redacted].',
      );
    },
  );

  test('a typed password with spaces and escapes leaves the stored command', () => {
    const start = String.raw`serve --password 'open sesame' --pin-token a\&b\;cdef`;
    expect(redactorFor({}, { start }).text(start)).toBe(
      "serve --password '[redacted]' --pin-token [redacted]",
    );
  });

  test.each([
    ['q7Zx81Lm20PvK4wsT9', (value) => `Basic ${btoa(`bob:${value}`)}`],
    ['q7Zx81Lm20PvK4wsT9', (value) => Buffer.from(`{"key":"${value}"}`).toString('base64url')],
    ['q7Zx81Lm20PvK4wsT9', (value) => Buffer.from(value).toString('hex')],
    ['q7Zx81Lm20PvK4wsT9', (value) => value.toUpperCase()],
    ['q7Zx81Lm20PvK4wsT9', (value) => value.slice(2, 16)],
    ['q7Zx81Lm20PvK4wsT9', (value) => `${value.slice(0, 7)}[${value.slice(7)}]`],
    ['q7Zx81Lm20PvK4wsT9', (value) => `${value.slice(0, 9)}\n    ${value.slice(9)}`],
    ['correct horse', () => 'TestLogin/correct_horse'],
    ['pässwörd-1', () => String.raw`test[p\xe4ssw\xf6rd-1]`],
    ['pässwörd-1', () => String.raw`b'p\xc3\xa4ssw\xc3\xb6rd-1'`],
  ])('%s respelt by %s', (value, respell) => {
    const { text, name } = redactorFor({ API_KEY: value });
    for (const redact of [text, name])
      expect(redact(respell(value))).toMatch(/^(?:Basic |TestLogin\/|test\[|b')?\[redacted\][\]'=]*$/);
  });

  test.each([
    'jest --passWithNoTests tests/unit --no-auth tests/open --key-file certs/key.pem',
    'docker run -u 1000:1000 -p 8080:8080 -e CACHE_KEY=linux-node image; python -u tests/a.py',
    'curl http://localhost:3000/@scope/pkg?to=kim@example.com ssh://git@example.com/a',
  ])('the command keeps what is no secret: %s', (start) => {
    expect(redactorFor({}, { start }).text(start)).toBe(start);
  });

  test('settings under secret-like names leave ordinary text alone', () => {
    const variables = {
      USE_TOKEN: '1',
      AUTH_ON: 'true',
      AUTH_MODE: 'strict',
      KEYBOARD: 'qwerty',
      GIT_AUTHOR_NAME: 'somebody',
      DB_PASSWORD: 'postgres',
    };
    const { text, name } = redactorFor(variables);
    const ordinary = 'expected 1 to be true in strict mode, said somebody on qwerty with postgresql';
    expect(text(ordinary)).toBe(ordinary);
    expect(text('login with postgres')).toBe('login with [redacted]');
    expect(name('db > connects to postgres')).toBe('db > connects to postgres');
  });
});

test.each([
  [`ghp_${'a1'.repeat(18)} used`, '[redacted] used'],
  ['eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.c2ln', '[redacted]'],
  ['Authorization: Bearer abc123def456', 'Authorization: Bearer [redacted]'],
  ['{"access_token":"abc123def456"}', '{"access_token":"[redacted]"}'],
  [
    'at https://me:p@ss@example.com/a?api_key=x&page=2',
    'at https://[redacted]@example.com/a?api_key=[redacted]&page=2',
  ],
  ['-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- ok', '[redacted] ok'],
  ['at /data/my shop/src/a.js:1', 'at ./src/a.js:1'],
  ['at file:///data/my%20shop/src/a.js:1', 'at ./src/a.js:1'],
  ['in "/data/my shop", not /data/my shopping', 'in ".", not /data/my shopping'],
  ['at /home/runner/work/shop/shop/src/a.js', 'at ./src/a.js'],
  ['at /Users/kim/shop/a.py', 'at ~/shop/a.py'],
  ['File "/project/lib/a.py", line 3', 'File "…/a.py", line 3'],
  ['read /data/ci/agent7/shop/a.txt', 'read …/a.txt'],
  ["[Errno 13] Permission denied: '/data/ci/x'", "[Errno 13] Permission denied: '…/x'"],
  ["ENOENT: no such file or directory, open '/ci/x'", "ENOENT: no such file or directory, open '…/x'"],
  ['open /tmp/x1/socket failed', 'open …/socket failed'],
  ['at (C:\\Program Files\\app\\a.js:1:2)', 'at (…/a.js:1:2)'],
])('%s', (text, redacted) => expect(redactorFor().text(text)).toBe(redacted));

test.each([
  'Bearer authentication is required; password: required',
  'Bearer resource_metadata="http://localhost:3000/.well-known/x"',
  'GET /home/feed and POST /static/app.js gave 404 at /v1/tools/list',
  'see https://example.com/home/user/a.js and tools/call',
  'curl -H "Authorization: Bearer ${API_KEY}" -o $VERDICTS_OUT/tmp/a.js "$URL?token=$TOKEN"',
  'the task-management-and-scheduling-2 scenario',
])('leaves alone: %s', (text) => expect(redactorFor().text(text)).toBe(text));

test('a command that uses the project’s folder keeps its paths readable', () => {
  const { text, name } = redactorFor({ HERE: '/data/my shop' }, { command: 'run ${HERE}' });
  expect([text, name].map((redact) => redact('/data/my shop/a.js'))).toEqual(['./a.js', './a.js']);
});

describe('ids', () => {
  function redactIds(ids, known) {
    const redactor = redactorFor({ A_TOKEN: 'canary-one', B_TOKEN: 'canary-two' });
    const facts = { scenarios: ids.map((id) => ({ id, checks: [] })) };
    return redactReading({ facts }, redactor, known).facts.scenarios.map(({ id }) => id);
  }

  test('lose their secrets, and stay distinct whatever their order and the secrets’ values', () => {
    const ids = [
      'as canary-one',
      'as canary-two',
      'as [redacted]',
      'Bearer a1b2c3d4e5f6',
      'Bearer f6e5d4c3b2a1',
    ];
    const redacted = redactIds(ids);
    expect(redacted.join()).not.toMatch(/canary|a1b2|f6e5/);
    expect(new Set(redacted).size).toBe(ids.length);
    expect(redactIds(ids.toReversed())).toEqual(redacted.toReversed());
    const facts = { scenarios: ['as rotated-1', 'as rotated-2'].map((id) => ({ id, checks: [] })) };
    const rotated = redactReading({ facts }, redactorFor({ A_TOKEN: 'rotated-1', B_TOKEN: 'rotated-2' }));
    expect(rotated.facts.scenarios.map(({ id }) => id)).toEqual(redacted.slice(0, 2));
  });

  test('lose tokens and the names of users', () => {
    expect(
      redactIds([
        'a[Bearer x81Lm20PvK4ws]',
        'b[https://h.test/?token=x81Lm20PvK4ws]',
        'c[/home/kim/data]',
        '/data/my shop/a.js',
      ]),
    ).toEqual(['a[Bearer [redacted]]', 'b[https://h.test/?token=[redacted]]', 'c[~/data]', './a.js']);
  });

  test('keep the value of a harmless variable', () => {
    const { name, text } = redactorFor(
      { SUITE_DIR: 'tests/integration', MODEL: 'gpt-4o-mini-2024' },
      { command: 'run ${SUITE_DIR} ${MODEL}' },
    );
    expect(name('tests/integration/a[gpt-4o-mini-2024]')).toBe('tests/integration/a[gpt-4o-mini-2024]');
    expect(text('at tests/integration/a.py')).toBe('at tests/integration/a.py');
  });

  test('are not damaged by what only looks like a secret or a path', () => {
    const ids = [
      'rejects Bearer invalid-token-1',
      'reads /etc/hosts',
      'serves /home/feed',
      'a?token=x',
      '/tmp/a/b.js',
      'sk-learn-version-1-compat-check',
      'hf_hub_download_retries_on_429',
      'deletes /Users/42/posts',
      'password: must-have-8-characters',
    ];
    expect(redactIds(ids)).toEqual(ids);
  });

  test('that the target lists are never changed', () => {
    expect(redactIds(['canary-one'], [{ id: 'canary-one' }])).toEqual(['canary-one']);
  });
});

test('evidence stays JSON, and no field keeps a secret', () => {
  const secret = 'can"ary-1';
  const check = {
    id: secret,
    name: secret,
    raw: secret,
    description: secret,
    message: secret,
    links: [{ title: secret }],
    details: { [secret]: [secret] },
  };
  const scenario = {
    id: secret,
    title: secret,
    group: secret,
    checks: [check],
    blocked: { detail: secret },
    peer: { version: secret },
    retry: { failures: [{ message: secret }] },
  };
  const reading = {
    evidence: [
      { path: 'a.json', text: JSON.stringify([secret]) },
      { path: 'a.txt', text: secret },
    ],
    facts: { scenarios: [scenario], observations: { said: secret }, addedLater: [{ deep: secret }] },
    provenance: {
      command: secret,
      ci: secret,
      addedLater: secret,
      notices: [secret],
      blocked: { detail: secret },
      subject: { name: secret },
    },
  };
  const redacted = redactReading(reading, redactorFor({ A_TOKEN: secret }));
  expect(JSON.stringify(redacted)).not.toContain('ary-1');
  expect(JSON.parse(redacted.evidence[0].text)).toEqual(['[redacted]']);
});

test('a field of JSON that is named as a secret loses its token, and a schema keeps its property', () => {
  const input = { properties: { password: { type: 'string', description: 'Your password' } } };
  const facts = { scenarios: [], observations: { access_token: 'x81Lm20PvK4ws', input } };
  expect(redactReading({ facts }, redactorFor()).facts.observations).toEqual({
    access_token: '[redacted]',
    input,
  });
});
