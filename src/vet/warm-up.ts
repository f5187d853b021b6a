import { createBundle, type Bundle } from '../skill/bundle.ts';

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

const fences = Object.entries({ sh: shell, py: python, js: javascript, ts: javascript }).map(
  ([language, code]) => `\n\`\`\`${language}\n${code}\`\`\`\n`,
);

/** By then V8 has compiled the common paths. It is about a tenth of a second's work. */
const mostSteps = 200;
/** Those that load the scanner and its shell frontend. */
const loadingSteps = 2;
let [steps, waits, isWarming] = [0, 0, false];

/** Prose alone, then each language in turn, the commonest first. */
function sampleSkill(step: number): Bundle {
  const code = step > 0 ? fences[(step - 1) % fences.length]!.repeat(step > fences.length ? 3 : 1) : '';
  const text = `---\nname: a\ndescription: b\n---\n${prose}${step % 3 === 1 ? '—' : ''}${code}`;
  return createBundle([{ path: 'SKILL.md', bytes: Buffer.from(text), executable: false }]);
}

/**
 * Loading the scanner, and V8's compiling it, take longer than the scan of a usual skill. This gets both under way, in
 * short steps, while something else is waited for, and stops when that is done. Loading holds up everything else, so
 * what is waited for must already be on its way.
 */
export function warmUpDuring<T>(waiting: Promise<T>): Promise<T> {
  waits++;
  const result = waiting.finally(() => waits--);
  return isWarming ? result : Promise.race([result, warmUp().then(() => result)]);
}

async function warmUp(): Promise<void> {
  isWarming = true;
  try {
    // Several fetches at once leave no core idle.
    while (steps < (waits > 1 ? loadingSteps : mostSteps)) {
      // Two turns of the event loop let the wait end first, if it can.
      await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
      if (waits === 0) return;
      await (await import('./vet.ts')).vet(sampleSkill(steps++));
    }
  } finally {
    isWarming = false;
  }
}
