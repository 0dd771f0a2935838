import { valueAt } from '../../../util/value-at.ts';
import type { Listed } from '../../mcp/connection/listing.ts';
import { listAt } from '../../mcp/connection/messages.ts';
import { listed, listing } from '../listings.ts';
import { expectError } from './findings.ts';
import { checkListing, checkUnique, forItem, maxUsed, needsClient, useEach } from './listed-items.ts';
import { absentName, type Rule } from './rule.ts';

const needsArguments = ({ value }: Listed) =>
  listAt(value, 'arguments')?.some((each) => valueAt(each, ['required']));

const page = 'server/prompts';

const rules: Rule[] = [
  {
    id: 'prompts-list',
    title: '`prompts/list` gives a valid list',
    level: 'must',
    section: `${page}#listing-prompts`,
    remedy: 'Return `prompts`, each with a `name`. The list may be empty.',
    check: (server) => checkListing(server, 'prompt'),
  },
  {
    id: 'prompts-names-unique',
    title: 'No two prompts have the same name',
    level: 'advice',
    section: `${page}#prompt`,
    remedy: 'Rename one, or see that pages do not overlap.',
    check: (server) => checkUnique(server, 'prompt'),
  },
  {
    id: 'prompts-get',
    title: `Listed prompts that need no argument can be fetched (the first ${maxUsed})`,
    level: 'must',
    section: `${page}#getting-a-prompt`,
    remedy:
      'Return `messages`, each with the role "user" or "assistant" and one content block. Mark needed arguments as `required`.',
    async check(server) {
      const prompts = (await listed(server, 'prompt')).filter((prompt) => !needsArguments(prompt));
      return useEach(server, prompts, 'prompts/get', (name) => ({ name, arguments: {} }));
    },
  },
  {
    id: 'prompts-missing-argument',
    title: 'A prompt that lacks a required argument gets error -32602',
    level: 'should',
    phase: 'risky',
    section: `${page}#error-handling`,
    remedy: 'Check the arguments before you fill the prompt in.',
    async check(server) {
      const prompt = (await listed(server, 'prompt')).find(needsArguments);
      const exchange =
        prompt &&
        (await server.request('prompts/get', { name: prompt.name, arguments: {} }, { isInvalid: true }));
      return exchange && !needsClient(exchange) ? forItem(prompt, expectError(exchange, -32602)) : undefined;
    },
  },
  {
    id: 'prompts-unknown',
    title: 'An unknown prompt gets error -32602',
    level: 'should',
    phase: 'risky',
    section: `${page}#error-handling`,
    remedy: 'Look the name up first, and answer with -32602 if it is not there.',
    async check(server) {
      // A server that declares prompts and has none of their methods fails `prompts-list`.
      if ((await listing(server, 'prompt'))?.fault === 'refused') return undefined;
      return expectError(
        await server.request('prompts/get', { name: absentName, arguments: {} }, { isInvalid: true }),
        -32602,
      );
    },
  },
];

export const promptRules = rules.map((rule): Rule => ({ ...rule, needs: 'prompts' }));
