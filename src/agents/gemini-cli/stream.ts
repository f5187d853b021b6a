import { asText, mappingOf, parseJson } from '../../text/record.ts';
import { describeToolCall, type Fields } from '../formats/event-fields.ts';
import type { StreamEntry, StreamReader, StreamSource, ToldDenial } from '../headless.ts';
import { readGeminiCall } from './hook.ts';
import { geminiSpending } from './spending.ts';

const byGuard = /^Tool execution blocked: Skillmoat/;
const stoppedByHook = /^Agent execution blocked: /;
const refusals = ['policy_violation', 'tool_not_registered', 'path_not_in_workspace'];
/** Its file tools report this as a fault in their arguments. */
const outsideWorkspace = /^Path not in workspace/;

/** Reads `--output-format stream-json`. Its exit code is an HTTP status modulo 256, and 0 for a prompt that was blocked. */
export function geminiStream(source: StreamSource): StreamReader {
  const told = { underWay: false, finished: false, report: '' };
  const spending = geminiSpending(source);
  const denials: ToldDenial[] = [];
  /** Those that are yet to end. */
  const calls = new Map<string, string>();
  let { session, model } = source;
  let failure: string | undefined;
  /** Text comes in pieces, and is whole when anything else comes. */
  let pieces = '';

  function hearOther(event: Fields): StreamEntry[] {
    const [id, error] = [asText(event.tool_id), mappingOf(event.error)];
    switch (event.type) {
      case 'init':
        session = asText(event.session_id);
        model = asText(event.model) || model;
        // The hook for the start of a session has run by now.
        told.underWay = true;
        return [];
      case 'tool_use':
        calls.set(id, describeToolCall(readGeminiCall({ tool_name: event.tool_name, tool_input: event.parameters })));
        return [{ type: 'tool', text: calls.get(id)! }];
      case 'tool_result':
        if (isRefusal(error))
          denials.push({ id, by: 'agent', call: calls.get(id) ?? '', reason: asText(error.message) });
        calls.delete(id);
        return [];
      case 'error':
        if (event.severity === 'error' || stoppedByHook.test(asText(event.message))) failure = asText(event.message);
        return [{ type: 'notice', text: asText(event.message) }];
      case 'result':
        told.finished = true;
        spending.noteTotal(event.stats);
        if (event.status !== 'success') failure = asText(error.message) || failure || 'Gemini CLI ended with an error';
        else if (spending.read(session).usage.inputTokens === 0)
          failure ??= 'the prompt was blocked before it reached the model';
        return [];
      default:
        return [];
    }
  }

  return {
    hear(line) {
      const event = mappingOf(parseJson(line));
      if (event.type === 'message') {
        if (event.role === 'assistant') told.report = pieces += asText(event.content);
        return [];
      }
      const text: StreamEntry[] = pieces ? [{ type: 'text', text: pieces }] : [];
      pieces = '';
      return [...text, ...hearOther(event)];
    },
    takeDenials: () => denials.splice(0),
    account() {
      const spent = spending.read(session);
      return {
        ...told,
        ...spent,
        model: spent.model ?? model,
        session,
        failure,
        isFatal: false,
        denials: denials.splice(0),
      };
    },
  };
}

function isRefusal({ type, message }: Fields): boolean {
  return (refusals.includes(asText(type)) || outsideWorkspace.test(asText(message))) && !byGuard.test(asText(message));
}
