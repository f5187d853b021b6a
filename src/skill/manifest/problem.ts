export type ProblemCode =
  | 'not-utf8'
  | 'byte-order-mark'
  | 'no-frontmatter'
  | 'text-before-frontmatter'
  | 'fence-spacing'
  | 'unclosed-frontmatter'
  | 'frontmatter-too-large'
  | 'unquoted-text'
  | 'invalid-yaml'
  | 'duplicate-key'
  | 'cut-by-comment'
  | 'missing-name'
  | 'missing-description'
  | 'invalid-field';

/** Something odd in a SKILL.md. `add` warns of it; `validate` is stricter. */
export interface ManifestProblem {
  code: ProblemCode;
  line: number;
  message: string;
}

const unusableFrontmatter: ProblemCode[] = [
  'not-utf8',
  'no-frontmatter',
  'text-before-frontmatter',
  'unclosed-frontmatter',
  'frontmatter-too-large',
  'invalid-yaml',
];

/** Whether the file, as it is written, has no frontmatter that parses. */
export function breaksFrontmatter({ code }: ManifestProblem): boolean {
  return unusableFrontmatter.includes(code);
}

/** Whether a strict reader would refuse the skill. */
export function failsStrictly(problem: ManifestProblem): boolean {
  return (
    breaksFrontmatter(problem) || ['byte-order-mark', 'duplicate-key', 'missing-description'].includes(problem.code)
  );
}
