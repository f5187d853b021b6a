import { createBundle } from '../skill/bundle.ts';

/** V8 compiles a pattern to machine code only for a long text, and once more for one with wide characters. */
const prose = 'Read `notes.md`, then see https://a.invalid/guide for the <b>rest</b>.\n'.repeat(15);

/** Small files that take the scanner down its common paths, the commonest first. */
const samples: [path: string, text: string][] = [
  ['SKILL.md', `---\nname: a\ndescription: b\n---\n${prose}`],
  ['a.md', `${prose}— \`\`\`\n\n\`\`\`sh\npip install a && python3 a.py "$HOME/b" | tee c > d\n\`\`\`\n`],
  [
    'a.py',
    'import os, sys\ndef a(b, c=1):\n  for d in os.listdir(b):\n    if d[0] == "e": print(f"{d}", open(d).read())\na(sys.argv[1])\n',
  ],
  [
    'a.js',
    'const fs = require("fs");\nfunction a(b) { if (b) return fs.readFileSync(`${b}`, { c: [1] }); }\na(process.argv[2]);\n',
  ],
];

/**
 * Loading the scanner and compiling its patterns takes longer than scanning a usual skill. This does it in short steps
 * while something else is waited for, and stops when that is done.
 */
export async function warmUpDuring<T>(waiting: Promise<T>): Promise<T> {
  let isOver = false;
  const warmUp = async () => {
    while (samples.length > 0) {
      // Two turns of the event loop let the wait end first, if it can.
      await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
      const sample = isOver ? undefined : samples.shift();
      if (!sample) return;
      const { vet } = await import('./vet.ts');
      await vet(createBundle([{ path: sample[0], bytes: Buffer.from(sample[1]), executable: false }]));
    }
  };
  const [result] = await Promise.all([waiting.finally(() => (isOver = true)), warmUp()]);
  return result;
}
