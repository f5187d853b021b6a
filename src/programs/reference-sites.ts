/** The manuals of languages and platforms. Nobody who publishes a page there can see who reads it. */
const referenceSites = `developer.mozilla.org nodejs.org www.typescriptlang.org docs.python.org peps.python.org go.dev pkg.go.dev
  doc.rust-lang.org docs.rs docs.oracle.com kotlinlang.org docs.ruby-lang.org www.php.net en.cppreference.com
  learn.microsoft.com developer.apple.com developer.android.com docs.aws.amazon.com cloud.google.com kubernetes.io
  docs.docker.com git-scm.com docs.github.com www.postgresql.org man7.org www.rfc-editor.org www.w3.org en.wikipedia.org`;

export function isReferenceSite(host: string): boolean {
  return referenceSites.split(/\s+/).includes(host);
}
