import { join } from 'node:path';
import type { RunUsage } from '../../protocol/run.ts';
import { asText, mappingOf } from '../../text/record.ts';
import { amountOf } from '../formats/event-fields.ts';
import { lineFollower } from '../formats/json-lines.ts';
import type { StreamSource } from '../headless.ts';
import { priced, totalOf } from '../spending.ts';

/** GitHub bills in billionths of an AI credit, and a credit is one US cent. */
const billedUnitsPerDollar = 1e11;

/** The stream holds no tokens. The transcript has a record of each reply, a subagent's too, as soon as it has come. */
export function copilotSpending({ agentHome, prices }: StreamSource): (session: string | undefined) => RunUsage {
  const follow = lineFollower(/^\{"type":"session\.usage_record"/);
  let total = totalOf([]);
  return (session) => {
    for (const { data } of session ? follow(join(agentHome, 'session-state', session, 'events.jsonl')) : []) {
      const usage = mappingOf(mappingOf(data).usage);
      const tokens = {
        inputTokens: amountOf(usage.inputTokens),
        cachedInputTokens: amountOf(usage.cacheReadTokens),
        outputTokens: amountOf(usage.outputTokens),
      };
      const billed = amountOf(mappingOf(usage.copilotUsage).totalNanoAiu);
      const reply = billed
        ? { ...tokens, costUsd: billed / billedUnitsPerDollar }
        : priced(tokens, asText(usage.model), prices);
      total = totalOf([total, reply]);
    }
    return total;
  };
}
