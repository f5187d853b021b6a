import { join } from 'node:path';
import { readFolder } from '../../files/read.ts';
import { asText, mappingOf } from '../../text/record.ts';
import { amountOf } from '../formats/event-fields.ts';
import { lineFollower } from '../formats/json-lines.ts';
import type { StreamSource } from '../headless.ts';
import { priced, type Tokens, Spending } from '../spending.ts';

const countedLine = /^.{0,200}"type":"(session_meta|turn_context|token_usage_record|token_count)"/;
/** A transcript's name ends in its thread's id, and ids sort by the time that their threads began. */
const threadInName = /([\da-f-]{36})\.jsonl$/;

/**
 * The stream names no model, counts tokens only once all is over, and leaves out subagents. So they are read from the
 * transcripts, one a thread: a run can then be capped, and priced however it ends.
 */
export function codexSpending({ agentHome, prices, model: askedModel }: StreamSource) {
  const spending = new Spending(prices);
  const follow = lineFollower(countedLine);
  const strangers = new Set<string>();
  const models = new Map<string, string>();
  let model = askedModel;

  /** The main thread's own total, which is all that an older Codex tells. */
  const noteTotal = (usage: unknown) => spending.noteTotal(priced(tokensOf(usage), model, prices));

  function readTranscript(path: string, session: string): void {
    const isMain = path.endsWith(`-${session}.jsonl`);
    for (const line of follow(path)) {
      const payload = mappingOf(line.payload);
      if (line.type === 'session_meta' && !isMain && payload.session_id !== session) return void strangers.add(path);
      if (asText(payload.model)) models.set(path, asText(payload.model));
      if (isMain) model = models.get(path) ?? model;
      if (payload.usage) spending.noteReply(payload.response_id, models.get(path) ?? model, tokensOf(payload.usage));
      if (isMain && payload.info) noteTotal(mappingOf(payload.info).total_token_usage);
    }
  }

  return {
    noteTotal,
    read(session: string | undefined) {
      if (session)
        for (const path of recentTranscripts(agentHome))
          if (!strangers.has(path) && (threadInName.exec(path)?.[1] ?? session) >= session)
            readTranscript(path, session);
      return { model, usage: spending.usage };
    },
  };
}

/** They are filed under the local date, which can be either side of ours. */
export function recentTranscripts(agentHome: string): string[] {
  return [-1, 0, 1]
    .map((days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10).split('-'))
    .map((date) => join(agentHome, 'sessions', ...date))
    .flatMap((folder) => readFolder(folder).flatMap((entry) => (entry.isFile() ? join(folder, entry.name) : [])));
}

function tokensOf(value: unknown): Tokens {
  const usage = mappingOf(value);
  return {
    inputTokens: amountOf(usage.input_tokens),
    cachedInputTokens: amountOf(usage.cached_input_tokens),
    outputTokens: amountOf(usage.output_tokens),
  };
}
