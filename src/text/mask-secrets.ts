const urlCredentials = /(:\/\/)(?!git@)[^\s/@]{1,512}@/g;
const knownTokens =
  /\b(gh[pousr]_|github_pat_|glpat-|sk-(?:ant-|proj-)?|[sr]k_live_|xox[abprs]-|npm_|hf_|AKIA|ASIA|AIza|smt_|eyJ)[\w.-]{16,}/g;
const bearer = /\b(Bearer|Basic) (?=[a-z]*[\dA-Z_=-][a-z]*[\dA-Z_=-])[\w.~+/=-]{12,}/g;
const assignment =
  /((?:token|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|signature)["']?(?:=|: ?(?=["']))["']?)(?![$<{*])[^\s"'&]{6,}/gi;
const privateKey = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w\s+/=\\]+/g;

/** Replaces what looks like a credential with `***`, keeping enough to tell what it was. */
export function maskSecrets(text: string): string {
  return text
    .replace(urlCredentials, '$1***@')
    .replace(privateKey, '$1***')
    .replace(knownTokens, '$1***')
    .replace(bearer, '$1 ***')
    .replace(assignment, '$1***');
}
