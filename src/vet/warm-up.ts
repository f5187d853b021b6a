import { createBundle } from '../skill/bundle.ts';
import { vet } from './vet.ts';

/** V8 compiles a pattern to machine code only for a long text, and once more for one with wide characters. */
const prose =
  'Read `notes.md`, run `git log -n 3`, then see [this](https://a.invalid/guide) for the <b>rest</b>.\n'.repeat(12);

const shell = `pip install a && python3 a.py "$HOME/b" --c=d | tee e > f
for g in $(ls *.md); do [ -f "$g" ] || echo 'h' "\${g%.md}"; done
curl -s https://a.invalid/i -H "j: $K" -d '{"l": 1}'
`;

const python = `import os, sys
from pathlib import Path
class A:
  """Words."""
  def b(self, c: str, d=1):
    for e in os.listdir(c):
      if e[0] == "f" and not self.g: print(f"{e}", open(e).read(), end='')
    return {"h": [i.strip() for i in Path(c).parts], "j": d + 2}
A().b(sys.argv[1])
`;

const javascript = `import { a } from "b";
// Words.
async function c(d, e = 1) {
  for (const f of d.g) if (f.h === "i" && !e) console.log(\`\${f}\`, [e + 2]);
  const j = await new a({ k: process.env.L }).m.n((o) => o.p);
  return j ? j : null;
}
c(process.argv[2]);
`;

const fence = (language: string, code: string) => `\n\`\`\`${language}\n${code}\n\`\`\`\n`;
const fences = Object.entries({ sh: shell, py: python, js: javascript, ts: javascript }).map(([language, code]) =>
  fence(language, code),
);

/**
 * An answer that comes during a step waits for its end, so each loads or compiles only a part. More rounds of the same
 * would cost the download more than they save the scan.
 */
const steps: (() => Promise<unknown>)[] = [
  () => scan(''),
  () => scan(prose),
  () => import('./flow/analyse-code.ts'),
  () => scan(fence('sh', 'cd')),
  ...shell
    .trim()
    .split('\n')
    .map((line) => () => scan(fence('sh', line))),
  () => scan(`${prose}—`),
  () => scan(fence('py', 'a = 1')),
  () => scan(fence('py', python)),
  () => import('./languages/javascript/frontend.ts'),
  () => scan(fence('js', 'process')),
  ...fences.map((code) => () => scan(prose + code)),
];

/**
 * Loading the scanner, and V8's compiling it, take longer than the scan of a usual skill. A thread that waits for its
 * first skill gets both under way with this, until it `hasWork`.
 */
export async function warmUp(hasWork: () => boolean): Promise<void> {
  for (const step of steps) {
    await new Promise((resolve) => setImmediate(resolve));
    if (hasWork()) return;
    await step();
  }
}

function scan(body: string): Promise<unknown> {
  const bytes = Buffer.from(`---\nname: a\ndescription: b\n---\n${body}`);
  return vet(createBundle([{ path: 'SKILL.md', bytes, executable: false }]));
}
