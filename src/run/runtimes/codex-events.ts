import { join } from 'node:path';
import { readFolder } from '../../files/read.ts';
import { mappingOf, parseJson } from '../../text/record.ts';
import { lineCutter } from '../lines.ts';
import type { LogEvent } from '../log.ts';
import { noTokens, priced, type Tokens } from '../prices.ts';
import { readFrom } from '../read-from.ts';
import type { Prices } from '../settings.ts';
import { amountOf, describeCall, listOf, textOf, type Fields } from './event-fields.ts';
import type { Listener } from './runtime.ts';

/**
 * Reads `codex exec --json`. That stream names no model and counts tokens only once all is over, so both are also read
 * from the transcript that Codex keeps: a run can then be capped, and priced however it ends.
 */
export function codexListener(codexHome: string, prices: Prices, askedModel: string | undefined): Listener {
  const told = { underWay: false, finished: false, hopeless: false, report: '' };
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
      if (event.type === 'thread.started') transcript = followTranscript(codexHome, textOf(event.thread_id));
      if (event.type === 'turn.failed') failure = textOf(mappingOf(event.error).message) || 'the turn failed';
      if (event.type === 'turn.completed') {
        count(event.usage);
        told.finished = true;
        if (!told.underWay && tokens.inputTokens === 0) failure = 'the prompt was blocked before it reached the model';
      }
      const logged = event.type === 'error' ? notice(event) : logOf(textOf(event.type), mappingOf(event.item));
      if (logged?.type === 'text') told.report = logged.text;
      if (logged && logged.type !== 'notice') told.underWay = true;
      return logged ? [logged] : [];
    },
    account() {
      for (const payload of transcript?.() ?? []) {
        model = textOf(payload.model) || model;
        count(mappingOf(payload.info).total_token_usage);
      }
      return { ...told, failure, model, usage: priced(tokens, model, prices), denials: [] };
    },
  };
}

function logOf(stage: string, item: Fields): LogEvent | undefined {
  if (stage === 'item.completed') {
    if (item.type === 'agent_message') return { type: 'text', text: textOf(item.text) };
    if (item.type === 'error') return notice(item);
    if (item.type === 'web_search') return { type: 'tool', text: describeCall('WebSearch', item) };
    const paths = listOf(item.changes).map((change) => textOf(mappingOf(change).path));
    if (item.type === 'file_change') return { type: 'tool', text: `Edit ${paths.join(', ')}` };
  } else if (stage === 'item.started') {
    const command = textOf(item.command).replace(/^\S*sh -l?c '([^']*)'$/, '$1');
    if (item.type === 'command_execution') return { type: 'tool', text: `Bash ${command}` };
    if (item.tool) return { type: 'tool', text: describeCall(item.tool, item.arguments) };
  }
  return undefined;
}

function notice({ message }: Fields): LogEvent {
  return { type: 'notice', text: textOf(message) };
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
