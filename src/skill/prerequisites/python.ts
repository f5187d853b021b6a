import { posix } from 'node:path';
import type { Prerequisite } from './prerequisite.ts';
import { namespaceModules, packageOfModule, standardModules } from './python-names.ts';

/** An indented import is most often in a `try`, for a package that the script can do without, unless it then exits. */
const importLine = /^(?:import|from)[ \t]+([A-Za-z]\w*)[\w.]*(?:[ \t]+(?:import|as)\b|[ \t]*(?:[,#]|\r?$))/gm;
const guardedImport =
  /^try:\s+(?:import|from)[ \t]+([A-Za-z]\w*)(?:.*\n){1,6}?except[^\n]*\n(?:[ \t].*\n){0,6}?[ \t]+(?:sys\.exit|raise)/gm;
/** `uv run` installs what such a script lists. */
const inlineMetadata = /^# \/\/\/ script/m;
const requirementLine = /^[A-Za-z\d][\w.-]*/gm;
/** Kotlin, Swift, Java and others have `import` too. */
const otherFence = /^[ \t]*```(?!py|ipython|(?:ba|z)?sh\b|shell|console)\w[^]*?(?:^[ \t]*```|$(?![^]))/gim;
const headingLine = /^#{1,6} .*/gm;

/** The packages that a skill's scripts import, that its requirements list, or that its instructions are about. */
export function pythonPackages(texts: ReadonlyMap<string, string>, paths: readonly string[]): Prerequisite[] {
  const ownModules = new Set(paths.flatMap((path) => path.replace(/\.py$/, '').split('/')));
  const imports = (file: string, text: string): Prerequisite[] =>
    [...text.matchAll(importLine), ...text.matchAll(guardedImport)]
      .map(([, module]) => module!)
      .filter((module) => !standardModules.has(module) && !ownModules.has(module) && !namespaceModules.has(module))
      .map((module) => ({ kind: 'python', name: packageOfModule.get(module) ?? module, module, file }));

  const listed = [...texts].flatMap(([file, text]): Prerequisite[] =>
    posix.basename(file) === 'requirements.txt'
      ? (text.match(requirementLine) ?? []).map((name) => ({ kind: 'python', name, file, manifest: file }))
      : [],
  );
  const imported = [...texts].flatMap(([file, text]) => {
    if (file.endsWith('.py')) return inlineMetadata.test(text) ? [] : imports(file, text);
    if (!file.endsWith('.md')) return [];
    // An example also imports the user's own modules. A package that the skill teaches has a heading, or is installed.
    const taught = [...(text.match(headingLine) ?? []), ...(text.match(/pip3? install .*/g) ?? [])]
      .join(' ')
      .toLowerCase();
    const words = new Set(taught.split(/[^\w-]+/));
    return imports(file, text.replace(otherFence, '')).filter(({ name }) => words.has(name.toLowerCase()));
  });
  return [...listed, ...imported];
}
