/** Whether parsed JSON or YAML is a mapping. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** A value that should be a mapping; an empty one if it is anything else. */
export function mappingOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** A value that should be text; `undefined` if it is anything else. */
export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A value that should be text; empty if it is anything else. */
export function asText(value: unknown): string {
  return stringOf(value) ?? '';
}

/** A value that should be a list; empty if it is anything else. */
export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** `undefined` if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A JSON object, or `undefined` for any other text. */
export function parseStrictly(text: string | undefined): Record<string, unknown> | undefined {
  const value = parseJson(text ?? 'null');
  return isRecord(value) ? value : undefined;
}
