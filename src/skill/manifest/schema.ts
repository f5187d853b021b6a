import { isRecord, isTextList } from '../../text/record.ts';

/** One field of `input-schema` or `output-schema`. */
export interface SchemaField {
  name: string;
  /** `string`, `number`, `integer`, `boolean`, or whatever else the author wrote. */
  type: string;
  required: boolean;
  choices?: string[];
  default?: string;
  description?: string;
}

/**
 * Reads the short form (`size: "small" | "large"`, `note?: string`), a mapping of field descriptions, or a JSON Schema
 * object. A field is required unless it is marked with `?`, has a default, or says otherwise. A list of choices in the
 * short form is an option: left out, the skill chooses.
 */
export function parseSchema(value: unknown): SchemaField[] | undefined {
  if (!isRecord(value)) return undefined;
  const { properties, required } = value;
  if (!isRecord(properties)) return Object.entries(value).map(([name, field]) => parseField(name, field));
  return Object.entries(properties).map(([name, field]) => ({
    ...parseField(name, field),
    required: isTextList(required) && required.includes(name),
  }));
}

function parseField(key: string, value: unknown): SchemaField {
  const details = isRecord(value) ? value : Array.isArray(value) ? { enum: value } : { type: value };
  const written = typeof details.type === 'string' ? details.type.trim() : 'string';
  const type = written.replace(/\?$/, '');
  const choices = Array.isArray(details.enum)
    ? details.enum.map(String)
    : type.includes('|')
      ? type.split('|').map((choice) => choice.trim().replace(/^(["'])(.*)\1$/, '$2'))
      : undefined;
  const fallback = ['string', 'number', 'boolean'].includes(typeof details.default)
    ? String(details.default)
    : undefined;
  const isOption = choices !== undefined && !isRecord(value);
  return {
    name: key.replace(/\?$/, ''),
    type: choices ? 'string' : type,
    required:
      !isOption && !key.endsWith('?') && type === written && fallback === undefined && details.required !== false,
    ...(choices && { choices }),
    ...(fallback !== undefined && { default: fallback }),
    ...(typeof details.description === 'string' && { description: details.description }),
  };
}
