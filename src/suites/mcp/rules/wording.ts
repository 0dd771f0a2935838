// The only place that matches the suite's English messages. Its result files give a check an id and a status, but no
// code for why it has that status.

interface Wording {
  /** The scenario or check that says it. A build of the suite that has this must contain the phrases too. */
  in: string;
  phrases: string[];
}

const wordings = {
  untestable: { in: 'untestable', phrases: ['Not testable: '] },
  /** A fixture that is listed, or a capability that is declared, was refused. */
  offeredThenRefused: {
    in: 'server-stateless',
    phrases: [
      'call was rejected (code',
      'server did not return MissingRequired',
      'server advertises listChanged',
    ],
  },
  emptyStream: {
    in: 'server-stateless',
    phrases: [
      'Failed to open ',
      'Failed to receive ',
      'failed to yield ',
      'failed to return ',
      'but no notifications',
    ],
  },
  noSchemaTool: { in: 'json-schema-2020-12', phrases: ["' not found. Available"] },
  noHeaderTool: { in: 'http-custom-header-server-validation', phrases: ['server exposes no tool '] },
  needsLocalhost: { in: 'dns-rebinding-protection', phrases: ['DNS rebinding tests require a localhost'] },
  laterVersion: { in: 'sep-2106-', phrases: ['applies from'] },
  declinesDelete: { in: 'server-session-lifecycle', phrases: ['Server returned 405', '405 on DELETE'] },
  noDescription: { in: 'tools-list', phrases: [': missing description'] },
  noMimeType: {
    in: 'resources-read-text',
    phrases: ['Content missing mimeType', 'Resource missing mimeType'],
  },
  /** What follows is the whole message that broke the schema, which may be private. */
  quotedMessage: { in: 'wire-schema-valid', phrases: [' — message: '] },
} satisfies Record<string, Wording>;

export function says(message: string | undefined, what: keyof typeof wordings): boolean {
  return wordings[what].phrases.some((phrase) => message?.includes(phrase));
}

/** The reason, if the message says that the suite could not test something. */
export function untestableReason(message: string): string | undefined {
  const [prefix = ''] = wordings.untestable.phrases;
  return message.startsWith(prefix) ? message.slice(prefix.length) : undefined;
}

export function withoutQuotedMessages(text: string): string {
  return text.replace(new RegExp(`${wordings.quotedMessage.phrases[0]}.*`, 'g'), '');
}

/** A phrase that the rules rely on and this program lacks, although it has the scenario that should say it. */
export function missingPhrase(program: string): string | undefined {
  return Object.values(wordings)
    .flatMap((wording) => (program.includes(wording.in) ? wording.phrases : []))
    .find((phrase) => !program.includes(phrase));
}
