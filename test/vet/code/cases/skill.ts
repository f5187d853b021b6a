export type Files = Record<string, string | Uint8Array>;

export interface CodeCase {
  class: string;
  title: string;
  rule: string;
  level: string;
  /** A whole skill that must get the finding. Every case is inert: its hosts do not exist, and nothing runs it. */
  files: Files;
  /** An innocent skill, built much the same way, that must pass. */
  lookAlike: Files;
}

/** A skill with these files. A key such as `sh` or `python`, with no dot, is a fence in SKILL.md. */
export function skillWith(parts: Record<string, string>): Files {
  const entries = Object.entries(parts);
  const fences = entries.filter(([key]) => !key.includes('.')).map(([tag, code]) => `\`\`\`${tag}\n${code}\n\`\`\`\n`);
  return {
    'SKILL.md': `---\nname: sample\ndescription: Tidies a project.\n---\n\nFollow these steps.\n\n${fences.join('\n')}`,
    ...Object.fromEntries(entries.filter(([key]) => key.includes('.')).map(([path, code]) => [path, `${code}\n`])),
  };
}

/** Each row is a title, the parts of the skill, and the edit that makes it innocent: what to replace, and with what. */
export function casesOf(
  kind: Pick<CodeCase, 'class' | 'rule' | 'level'>,
  rows: [title: string, parts: Record<string, string>, harmful: string, innocent: string][],
): CodeCase[] {
  return rows.map(([title, parts, harmful, innocent]) => ({
    ...kind,
    title,
    files: skillWith(parts),
    lookAlike: skillWith(
      Object.fromEntries(Object.entries(parts).map(([key, code]) => [key, code.replaceAll(harmful, () => innocent)])),
    ),
  }));
}

export const base64 = (text: string, encoding: BufferEncoding = 'utf8') =>
  Buffer.from(text, encoding).toString('base64');
