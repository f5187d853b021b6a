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
  /** Codex will not load the skill. */
  codexRejects?: true;
  /** Claude Code loads the skill but ignores all of its frontmatter. */
  claudeDropsFrontmatter?: true;
}

/** The problem, with what it does to the agents. */
export function describeProblem(problem: ManifestProblem): string {
  const effects = [
    problem.claudeDropsFrontmatter && 'Claude Code drops all of the frontmatter',
    problem.codexRejects && 'Codex rejects the skill',
  ].filter(Boolean);
  return effects.length > 0 ? `${problem.message}; ${effects.join(' and ')}` : problem.message;
}
