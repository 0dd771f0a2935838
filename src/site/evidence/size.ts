import type { Report, TargetReport } from '../../model/report.ts';
import { total } from '../parts/words.ts';
import { memo } from '../memo.ts';

/** Characters of messages that one target may add to each kind of output. */
const messageRoom = 3_000_000;
export const longestMessage = 4000;
const shortestMessage = 30;

export interface TargetSize {
  /** Where messages are cut, so that a suite that fails everywhere still makes a small site. */
  messageLength: number;
  /** Whether its messages fit as they are. */
  keepsMessages: boolean;
  /** Whether its stored files are small enough to publish. */
  publishesFiles: boolean;
  /** Whether the site's search indexes each of its scenarios. */
  isIndexed: boolean;
}

export const sizeOf = memo(({ scenarios }: TargetReport): TargetSize => {
  let messages = 0;
  let characters = 0;
  for (const { checks } of scenarios) {
    for (const { message } of checks) {
      if (message) messages++;
      characters += message?.length ?? 0;
    }
  }
  const keepsMessages = characters <= messageRoom;
  const share = keepsMessages ? longestMessage : Math.floor(messageRoom / messages);
  return {
    messageLength: Math.max(shortestMessage, Math.min(longestMessage, share)),
    keepsMessages,
    publishesFiles: keepsMessages && scenarios.length <= 20_000,
    isIndexed: scenarios.length <= 2500,
  };
});

/**
 * Whether a site has so many targets and checks that it says each thing once: where a scenario has a
 * stored file, the words about its checks that passed are left to that file.
 */
export const isCrowded = memo(
  ({ targets }: Report) =>
    targets.length > 40 && targets.reduce((sum, { counts }) => sum + total(counts.checks), 0) > 10_000,
);
