import { createContext, Script } from 'node:vm';
import { unless } from '../../error.ts';
import { ApiError } from '../../protocol/errors.ts';
import { runCaps } from '../../protocol/run.ts';
import type { TriggerField } from '../../protocol/triggers.ts';
import { oneLine } from '../../text/printable.ts';
import { parseJson } from '../../text/record.ts';

const placeholder = /\{\{([^{}]*)\}\}/g;

/** Throws `invalid_trigger` if a pattern is broken, or the template uses a field that is not listed. */
export function requireTemplate(template: string, fields: TriggerField[]): void {
  const invalid = (message: string, hint?: string) => new ApiError(422, 'invalid_trigger', message, { hint });
  for (const field of fields) {
    if (fields.find(({ path }) => path === field.path) !== field) throw invalid(`${field.path} is listed twice`);
    try {
      // Alone, so that `a)|(b` cannot slip out of the anchors that are put around it.
      RegExp(field.pattern);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      // The engine's message repeats the pattern, and ends with the cause.
      const cause = oneLine(error.message.split(': ').at(-1)!.toLowerCase());
      throw invalid(
        `the pattern of ${field.path} is not a regular expression (${cause})`,
        'for example, `\\d+` takes a number, and `opened|closed` either word',
      );
    }
  }
  for (const [text, name] of template.matchAll(placeholder)) {
    if (!fields.some(({ path }) => path === name!.trim()))
      throw invalid(`the arguments use ${oneLine(text, 80)}, which is not a listed field`, 'add it to the fields');
  }
}

/** The arguments for one payload. A value is put in once and never read as a template. Throws `invalid_payload`. */
export function fillArguments(template: string, fields: TriggerField[], payload: Uint8Array): string {
  const json = parseJson(new TextDecoder().decode(payload));
  if (json === undefined) throw invalidPayload('the body is not valid JSON');
  const values = new Map(fields.map((field) => [field.path, valueOf(json, field)]));
  const filled = template.replace(placeholder, (_, name: string) => values.get(name.trim())!);
  if (filled.length > runCaps.argumentCharacters) throw invalidPayload('the arguments would be too long');
  return filled;
}

function valueOf(payload: unknown, { path, maxLength, pattern }: TriggerField): string {
  const member = (holder: unknown, key: string): unknown =>
    typeof holder === 'object' && holder !== null ? Object.getOwnPropertyDescriptor(holder, key)?.value : undefined;
  const found = path.split('.').reduce(member, payload);
  if (typeof found !== 'string' && typeof found !== 'number' && typeof found !== 'boolean')
    throw invalidPayload(`${path} must be text, a number or a boolean`);
  const value = String(found);
  if (value.length > maxLength) throw invalidPayload(`${path} is longer than ${maxLength} characters`);
  if (value.includes('\0') || !matches(pattern, value)) throw invalidPayload(`${path} does not match its pattern`);
  return value;
}

let matcher: { script: Script; scope: { pattern?: RegExp; value?: string } } | undefined;

/** A careless pattern can take for ever on some values, and only a script's timeout can interrupt it. */
function matches(pattern: string, value: string): boolean {
  const { script, scope } = (matcher ??= { script: new Script('pattern.test(value)'), scope: createContext() });
  Object.assign(scope, { pattern: new RegExp(`^(?:${pattern})$`), value });
  return unless(['ERR_SCRIPT_EXECUTION_TIMEOUT'], () => script.runInContext(scope, { timeout: 250 }) === true) ?? false;
}

function invalidPayload(message: string): ApiError {
  return new ApiError(422, 'invalid_payload', message);
}
