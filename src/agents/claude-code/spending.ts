import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readFolder } from '../../files/read.ts';
import { asText, mappingOf } from '../../text/record.ts';
import { amountOf, type Fields } from '../formats/event-fields.ts';
import { lineFollower } from '../formats/json-lines.ts';
import { priced, type Prices, type Tokens, Spending, totalOf } from '../spending.ts';

/**
 * The stream tells a reply's tokens before the reply is written, and the total only if the run ends by itself. The
 * transcripts have each whole reply, and the total that Claude Code writes as it is stopped.
 */
export function claudeSpending(agentHome: string, prices: Prices) {
  const spending = new Spending(prices);
  const follow = lineFollower(/"type":"(assistant|cost-state)"/);
  const projects = join(agentHome, 'projects');
  let transcript: string | undefined;

  /** Takes a line of the stream or of a transcript. */
  const note = ({ type, message, modelUsage, hasUnknownModelCost }: Fields) => {
    const { id, model, usage } = mappingOf(message);
    if (type === 'assistant') spending.noteReply(id, asText(model), tokensOf(mappingOf(usage), replyKeys));
    if (type !== 'result' && type !== 'cost-state') return;
    const parts = Object.entries(mappingOf(modelUsage)).map(([name, value]) => {
      const part = mappingOf(value);
      // Claude Code only guesses at the cost of a model that it does not know.
      const isGuess = part.costBasis === undefined ? hasUnknownModelCost : part.costBasis === 'unknown';
      return isGuess
        ? priced(tokensOf(part, totalKeys), name, prices)
        : { ...tokensOf(part, totalKeys), costUsd: amountOf(part.costUSD) };
    });
    spending.noteTotal(totalOf(parts));
  };

  return {
    note,
    usage(session: string | undefined) {
      if (session)
        transcript ??= readFolder(projects)
          .map(({ name }) => join(projects, name, session))
          .find((path) => existsSync(`${path}.jsonl`));
      if (transcript)
        for (const file of [`${transcript}.jsonl`, ...transcriptsBelow(join(transcript, 'subagents'))])
          for (const line of follow(file)) note(line);
      return spending.usage;
    },
  };
}

function transcriptsBelow(folder: string): string[] {
  return readFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? transcriptsBelow(path) : entry.isFile() && path.endsWith('.jsonl') ? path : [];
  });
}

/** A reply and a total spell the same four counts differently. */
const replyKeys = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];
const totalKeys = ['inputTokens', 'cacheCreationInputTokens', 'cacheReadInputTokens', 'outputTokens'];

function tokensOf(usage: Fields, keys: string[]): Tokens {
  const [input = 0, cacheWrite = 0, cacheRead = 0, output = 0] = keys.map((key) => amountOf(usage[key]));
  return { inputTokens: input + cacheWrite + cacheRead, cachedInputTokens: cacheRead, outputTokens: output };
}
