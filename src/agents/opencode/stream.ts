import type { RunUsage } from '../../protocol/run.ts';
import { asText, mappingOf, parseJson } from '../../text/record.ts';
import { amountOf, describeToolCall, type Fields } from '../formats/event-fields.ts';
import type { StreamEntry, StreamReader, StreamSource, ToldDenial } from '../headless.ts';
import { priced, totalOf } from '../spending.ts';
import { readOpenCodeCall } from './hook.ts';

const byRule = /^The user (rejected permission|has specified a rule)/;
/** A price may be listed with it or without. */
const provider = /^[^/]*\//;
const cutShort = ['length', 'content-filter', 'error'];

/** Reads `opencode run --format json`, which has no last line, and the lines that the guard's plugin adds to it. */
export function openCodeStream(source: StreamSource): StreamReader {
  const told = { underWay: false, finished: false, report: '' };
  const denials: ToldDenial[] = [];
  const replies = new Map<unknown, RunUsage>();
  const heard = new Set<string>();
  let { session, model } = source;
  let failure: string | undefined;

  /** OpenCode gives a cost of 0 for a model that it has no price for. */
  function noteReply(id: unknown, { tokens, cost }: Fields, by: string | undefined): void {
    const { input, output, reasoning, cache } = mappingOf(tokens);
    const { read, write } = mappingOf(cache);
    const inputTokens = amountOf(input) + amountOf(read) + amountOf(write);
    const counted = {
      inputTokens,
      cachedInputTokens: amountOf(read),
      outputTokens: amountOf(output) + amountOf(reasoning),
    };
    const usage = priced(
      counted,
      by && (Object.hasOwn(source.prices, by) ? by : by.replace(provider, '')),
      source.prices,
    );
    if (inputTokens > 0) replies.set(id, { ...usage, costUsd: amountOf(cost) || usage.costUsd });
  }

  function hearTool({ tool, callID, state }: Fields): StreamEntry {
    const { input, error } = mappingOf(state);
    const [id, call] = [asText(callID), describeToolCall(readOpenCodeCall({ tool_name: tool, tool_input: input }))];
    heard.add(id);
    if (byRule.test(asText(error)))
      denials.push({
        id,
        by: 'agent',
        call,
        reason: "the run's permission mode or OpenCode's settings do not permit it",
      });
    return { type: 'tool', text: call };
  }

  return {
    hear(line) {
      const event = mappingOf(parseJson(line));
      const part = mappingOf(event.part);
      session ??= asText(event.sessionID) || undefined;
      switch (event.type) {
        case 'skillmoat_reply':
          if (event.sessionID === session) model = asText(event.model);
          noteReply(event.id, event, asText(event.model));
          return [];
        case 'step_start':
          [told.underWay, told.finished, failure] = [true, false, undefined];
          return [];
        case 'step_finish':
          if (!replies.has(part.messageID)) noteReply(part.messageID, part, model);
          told.finished = part.reason !== 'tool-calls';
          if (cutShort.includes(asText(part.reason)))
            failure = `the model's reply was cut short: ${asText(part.reason)}`;
          return [];
        case 'text':
          told.report = asText(part.text);
          return [{ type: 'text', text: told.report }];
        case 'tool_use':
          return [hearTool(part)];
        case 'error': {
          const { name, data } = mappingOf(event.error);
          failure = asText(mappingOf(data).message) || asText(name) || 'OpenCode ended with an error';
          return [];
        }
        default:
          return [];
      }
    },
    hasHeard: (id) => heard.has(id),
    takeDenials: () => denials.splice(0),
    account: () => ({
      ...told,
      failure,
      isFatal: false,
      model,
      session,
      usage: totalOf([...replies.values()]),
      denials: denials.splice(0),
    }),
  };
}
