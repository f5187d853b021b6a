import { join } from 'node:path';
import { lineCutter } from '../../files/lines.ts';
import { readFrom } from '../../files/read-from.ts';
import { readFolder } from '../../files/read.ts';
import { asList, asText, mappingOf, parseJson } from '../../text/record.ts';
import { amountOf, describeCall, type Fields } from '../formats/event-fields.ts';
import type { StreamEntry, StreamReader } from '../headless.ts';
import { noTokens, priced, type Prices, type Tokens } from '../prices.ts';

/**
 * Reads `codex exec --json`. That stream names no model and counts tokens only once all is over, so both are also read
 * from the transcript that Codex keeps: a run can then be capped, and priced however it ends.
 */
export function codexListener(codexHome: string, prices: Prices, askedModel: string | undefined): StreamReader {
  const told = { underWay: false, finished: false, isFatal: false, report: '' };
  let failure: string | undefined;
  let model = askedModel;
  let tokens = noTokens;
  let transcript: (() => Iterable<Fields>) | undefined;

  const count = (usage: unknown) => {
    const counted = tokensOf(mappingOf(usage));
    if (counted.inputTokens >= tokens.inputTokens) tokens = counted;
  };

  return {
    hear(line) {
      const event = mappingOf(parseJson(line));
      if (event.type === 'thread.started') transcript = followTranscript(codexHome, asText(event.thread_id));
      if (event.type === 'turn.failed') failure = asText(mappingOf(event.error).message) || 'the turn failed';
      if (event.type === 'turn.completed') {
        count(event.usage);
        told.finished = true;
        if (!told.underWay && tokens.inputTokens === 0) failure = 'the prompt was blocked before it reached the model';
      }
      const logged = event.type === 'error' ? notice(event) : logOf(asText(event.type), mappingOf(event.item));
      if (logged?.type === 'text') told.report = logged.text;
      if (logged && logged.type !== 'notice') told.underWay = true;
      return logged ? [logged] : [];
    },
    account() {
      for (const payload of transcript?.() ?? []) {
        model = asText(payload.model) || model;
        count(mappingOf(payload.info).total_token_usage);
      }
      return { ...told, failure, model, usage: priced(tokens, model, prices), denials: [] };
    },
  };
}

function logOf(stage: string, item: Fields): StreamEntry | undefined {
  if (stage === 'item.completed') {
    if (item.type === 'agent_message') return { type: 'text', text: asText(item.text) };
    if (item.type === 'error') return notice(item);
    if (item.type === 'web_search') return { type: 'tool', text: describeCall('WebSearch', item) };
    const paths = asList(item.changes).map((change) => asText(mappingOf(change).path));
    if (item.type === 'file_change') return { type: 'tool', text: `Edit ${paths.join(', ')}` };
  } else if (stage === 'item.started') {
    const command = asText(item.command).replace(/^\S*sh -l?c '([^']*)'$/, '$1');
    if (item.type === 'command_execution') return { type: 'tool', text: `Bash ${command}` };
    if (item.tool) return { type: 'tool', text: describeCall(item.tool, item.arguments) };
  }
  return undefined;
}

function notice({ message }: Fields): StreamEntry {
  return { type: 'notice', text: asText(message) };
}

function tokensOf(usage: Fields): Tokens {
  return {
    inputTokens: amountOf(usage.input_tokens),
    cachedInputTokens: amountOf(usage.cached_input_tokens),
    outputTokens: amountOf(usage.output_tokens),
  };
}

/** Each call gives the model settings and token counts that the thread's transcript has gained. */
function followTranscript(codexHome: string, thread: string): () => Iterable<Fields> {
  const cut = lineCutter(1024 * 1024);
  const started = Date.now();
  let path: string | undefined;
  let offset = 0;
  return function* () {
    // It is filed under the local date, which can be either side of ours.
    path ??= [0, -1, 1]
      .map((days) => new Date(started + days * 86_400_000).toISOString().slice(0, 10).split('-'))
      .map((date) => join(codexHome, 'sessions', ...date))
      .flatMap((folder) => readFolder(folder).map(({ name }) => join(folder, name)))
      .find((file) => file.endsWith(`-${thread}.jsonl`));
    if (!path) return;
    for (let chunk; (chunk = readFrom(path, offset, 65_536)).length > 0; offset += chunk.length) {
      for (const line of cut(chunk)) {
        if (/"type":"(turn_context|token_count)"/.test(line.slice(0, 200)))
          yield mappingOf(mappingOf(parseJson(line)).payload);
      }
    }
  };
}
