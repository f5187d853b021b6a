import { asText, mappingOf, parseJson } from '../../text/record.ts';
import { describeToolCall, type Fields } from '../formats/event-fields.ts';
import type { StreamEntry, StreamReader, StreamSource, ToldDenial } from '../headless.ts';
import { copilotCall } from './hook.ts';
import { copilotSpending } from './spending.ts';

/** Pieces of a reply or of a tool's output are most of a stream, and none of the log. */
const fragment = /^\{"type":"[\w.]*(_delta|partial_result|shell_output)"/;
const guardsDenial = /^Denied by preToolUse hook: Skillmoat:/;
const longestCall = 4096;

/** Reads `copilot --output-format json`. */
export function copilotStream(source: StreamSource): StreamReader {
  const told = { underWay: false, finished: false, report: '' };
  const denials: ToldDenial[] = [];
  /** The calls that have not ended, since a denial names only an id. */
  const calls = new Map<unknown, string>();
  const spending = copilotSpending(source);
  let { session, model } = source;
  let failure: string | undefined;
  let heardUntil = '';

  function hearEvent({ type, agentId, sessionId }: Fields, data: Fields): StreamEntry | undefined {
    switch (type) {
      // The prompt's hooks have run by now, and the model has not been asked yet.
      case 'user.message':
        told.underWay = true;
        return undefined;
      case 'assistant.message': {
        const text = asText(data.content);
        if (!agentId) [model, told.report, failure] = [asText(data.model) || model, text || told.report, undefined];
        return text ? { type: 'text', text } : undefined;
      }
      case 'tool.execution_start': {
        const text = describeToolCall(copilotCall(asText(data.toolName), data.arguments));
        calls.set(data.toolCallId, text.slice(0, longestCall));
        return { type: 'tool', text };
      }
      case 'tool.execution_complete': {
        const { code, message } = mappingOf(data.error);
        const [id, reason] = [asText(data.toolCallId), asText(message)];
        if (code === 'denied' && !guardsDenial.test(reason))
          denials.push({ id, by: 'agent', call: calls.get(id) ?? '', reason });
        calls.delete(id);
        return undefined;
      }
      case 'session.error':
      case 'session.warning': {
        const text = asText(data.message);
        if (!agentId && type === 'session.error') failure = text || 'GitHub Copilot failed';
        if (!agentId && data.warningType === 'policy_blocked') failure = `the prompt was blocked: ${text}`;
        return { type: 'notice', text };
      }
      case 'result':
        told.finished = true;
        session = asText(sessionId) || session;
        return undefined;
      default:
        return undefined;
    }
  }

  return {
    hear(line) {
      if (fragment.test(line)) return [];
      const event = mappingOf(parseJson(line));
      heardUntil = asText(event.timestamp) || heardUntil;
      const logged = hearEvent(event, mappingOf(event.data));
      return logged ? [logged] : [];
    },
    // The guard knows a call by the time of its hook.
    hasHeard: (time) => time <= heardUntil,
    takeDenials: () => denials.splice(0),
    account: () => ({
      ...told,
      isFatal: false,
      failure,
      model,
      session,
      usage: spending(session),
      denials: denials.splice(0),
    }),
  };
}
