/** One thing that `validate` has to say. An error fails it; a warning does not. */
export interface Remark {
  /** A stable id, such as `name-format`. */
  rule: string;
  severity: 'error' | 'warning';
  /** A path in the skill. */
  file: string;
  line: number;
  message: string;
}

export function error(rule: string, line: number, message: string, file = 'SKILL.md'): Remark {
  return { rule, severity: 'error', file, line, message };
}

export function warning(rule: string, line: number, message: string, file = 'SKILL.md'): Remark {
  return { rule, severity: 'warning', file, line, message };
}

/** The specification counts characters, not bytes or UTF-16 units. */
export function lengthOf(text: string): number {
  return Array.from(text).length;
}
