import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { diffReports } from '../../../src/judge/diff.ts';
import { freePort } from '../../../src/process/subject.ts';
import { changesMarkdown } from '../../../src/site/changes/comment.ts';
import { repository, verdicts } from '../../support/cli.js';
import { render } from '../../support/views.js';
import { project, run, server, stored, subject, versions } from './support.js';

describe('the example server, broken in five ways', () => {
  const bugs = [
    ['tools.js', '({ content: [image] })', '({ content: [image.picture.first] })'],
    ['tools.js', "say('Hello from the example server.')", "(console.log('saying hello'), say('Hello'))"],
    ['resources.js', 'blob: png', 'blub: png'],
    ['prompts.js', 'with ${arg2}.', 'with ${arg1}.'],
    [
      'prompts.js',
      "fromUser(image, text('Name its color.'))",
      'new Promise(() => setTimeout(() => null.pixels))',
    ],
  ];
  const [image, weak] = ['tools-call-image', 'input-required-result-unsupported-methods'];
  const scenarios = [
    'tools-call-simple-text',
    image,
    'resources-read-binary',
    'prompts-get-with-args',
    'prompts-get-with-image',
  ];
  let folder, targets, site;

  beforeAll(async () => {
    folder = project(
      {
        stdio: server({ stdio: 'node server/stdio.js', scenarios }),
        http: server({ start: 'node server/http.js', scenarios: [image] }),
        later: server({
          protocol: versions[1],
          start: subject('small-server'),
          scenarios: ['tools-list', image, weak],
        }),
      },
      { 'package.json': '{ "type": "module" }' },
    );
    symlinkSync(join(repository, 'node_modules'), join(folder, 'node_modules'));
    cpSync(join(repository, 'examples/mcp-server'), join(folder, 'server'), { recursive: true });
    for (const [file, before, after] of bugs) {
      const source = readFileSync(join(folder, 'server', file), 'utf8');
      expect(source).toContain(before);
      writeFileSync(join(folder, 'server', file), source.replace(before, after));
    }
    ({ targets } = await run({}, { folder }));
    site = await render({ root: folder });
  });

  test.each([
    [
      'a tool that throws',
      'tools/call test_image_content',
      "Cannot read properties of undefined (reading 'first')",
    ],
    ['a log line on standard output', 'Logs belong on standard error', 'saying hello'],
    ['a misspelt field', "result.contents[0] must have required property 'text', or", '"blub":'],
    ['a wrong argument', '"arg2":"testValue2"', 'Compare testValue1 with testValue1.'],
    [
      'a crash',
      'before it answered prompts/get for test_prompt_with_image',
      "null (reading 'pixels')",
      'server/prompts.js:',
    ],
    ['how to rerun one', `verdicts run stdio --scenario ${image}`],
  ])('its evidence page shows %s', (_, ...clues) => {
    for (const clue of clues) expect(site.text('evidence/stdio')).toContain(clue);
  });

  test('a check that passed keeps no exchange', () => {
    expect(
      targets.later.scenarios.flatMap(({ checks }) => checks.flatMap(({ exchanges = [] }) => exchanges)),
    ).toEqual([]);
  });

  test.concurrent.for(['stdio', 'http'])(
    'the line that repeats a request over %s gets the same answer',
    async (id, { expect }) => {
      const env = { PORT: String(await freePort()) };
      const started =
        id === 'http' && execa(process.execPath, ['server/http.js'], { cwd: folder, env, reject: false });
      try {
        if (started) await once(started.stdout, 'data');
        const { repeat } = targets[id].check(image, image).exchanges.at(-1);
        // On a busy machine two seconds may not do, so the input stays open until the answer comes.
        const shell = execa('sh', ['-c', repeat.replace('sleep 2', 'cat')], { cwd: folder, env });
        shell.stdout.on('data', (chunk) => String(chunk).includes('"id":1') && shell.stdin.end());
        const { stdout } = await shell;
        expect(stdout).toContain("(reading 'first')");
      } finally {
        if (started) started.kill();
      }
    },
  );

  test('the comment gives the request and its answer', () => {
    const { report } = site.context;
    const passing = ({ checks, ...scenario }) => ({ ...scenario, verdict: 'passed', checks: [] });
    const base = {
      ...report,
      targets: report.targets.map((each) => ({ ...each, scenarios: each.scenarios.map(passing) })),
    };
    const comment = changesMarkdown(diffReports(base, report, 'main'));
    expect(comment).toMatch(/`tools\/call test_image_content` got `.*reading 'first'/);
    expect(comment).toMatch(/### Repeat a request\n\n```sh\n\{ printf/);
  });

  test('one scenario runs with those that it depends on, prints its exchange, and records nothing', async () => {
    const before = stored(folder);
    const [failing, passing, unknown] = await Promise.all([
      verdicts(folder, ['run', 'http', '--scenario', image]),
      verdicts(folder, ['run', 'later', '--scenario', weak]),
      verdicts(folder, ['run', 'http', '--scenario', 'tools-call-imag']),
    ]);
    expect(failing).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("(reading 'first')") });
    expect(passing).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^passed .*> tools\/list/s) });
    expect(passing.stderr.match(/(?<=running ).*/g)).toEqual([weak, 'tools-list']);
    expect(unknown).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`Did you mean "${image}"`),
    });
    expect(stored(folder)).toBe(before);
  });
});

describe('a server with private content', () => {
  let folder, targets, published;

  beforeAll(async () => {
    vi.stubEnv('API_KEY', 'canary-token-81c2f7');
    const settings = { start: subject('private-server'), headers: { Authorization: 'Bearer ${API_KEY}' } };
    ({ folder, targets } = await run({
      session: server({
        ...settings,
        scenarios: ['resources-list', 'tools-call-simple-text', 'logging-set-level'],
      }),
      stateless: server({ ...settings, protocol: versions[1], scenarios: ['caching', 'resources-list'] }),
      own: { ...settings, format: 'mcp-spec', protocol: versions[0], calls: [{ tool: 'balance' }] },
    }));
    const { files, pages } = await render({ root: folder });
    const texts = [...files.values()]
      .map((file) => file.text?.())
      .concat(pages.map((page) => page.render().html));
    published = stored(folder) + texts.join('\n');
    return () => vi.unstubAllEnvs();
  });

  const exchangesOf = (id) =>
    targets[id].scenarios.flatMap(({ checks }) => checks.flatMap(({ exchanges = [] }) => exchanges));

  test('none of it is stored or published, nor a credential or a session id', () => {
    expect(new Set(published.match(/canary-\w+|73519/g))).toEqual(new Set());
  });

  test('its shape and the offending value are, in both suites', () => {
    const shown = (id) =>
      exchangesOf(id)
        .flatMap(({ responses }) => responses)
        .join('\n');
    for (const id of ['stateless', 'own'])
      expect(shown(id)).toContain('"text":"(string of 15)","mimeType":7');
    expect(shown('own')).toContain('"role":"narrator"');
    expect(shown('session')).toContain('Not for [redacted] in [session]');
    expect(exchangesOf('session')[0].repeat).toContain('-H "Authorization: Bearer ${API_KEY}"');
  });

  test('explain names the file that holds the whole exchange, less the session id', async () => {
    const { stdout } = await verdicts(folder, ['explain', 'stateless', 'caching']);
    const files = [...stdout.matchAll(/\.verdicts\/\S+\.json/g)].map(([path]) =>
      readFileSync(join(folder, path), 'utf8'),
    );
    expect(files.join()).toContain('canary-resource');
    expect(files.join()).not.toMatch(/canary-(?:session|cookie)/);
  });
});
