import { manifestIn, type SkillFile } from '../bundle.ts';
import { manifestName } from '../manifest/manifest.ts';
import { declaredSkills, nameReferences } from './name-references.ts';
import { pathReferences } from './path-references.ts';
import { codeFile, markdownFile, repositoryDocument, type NameReference, type PathReference } from './reference.ts';

export interface FileReferences {
  paths: PathReference[];
  names: NameReference[];
}

/** What is in these is not run or read when the skill is used. */
const unusedFolder = /(^|\/)(node_modules|tests?|__tests__|evals?|fixtures)\//;
const pythonImport = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]+\(?([\w, \t]*)|import[ \t]+([\w., \t]+))/gm;
const mayInvoke = /[Ii]nvoke|[`*] (?:sub-)?skill\b|[Rr]un (?:an? |the )?[`*]*\/[a-z]/g;
/** A file that has none of these is not even decoded. */
const signs = ['../', 'PLUGIN_ROOT', 'skill', 'shared/', 'nvoke', '`/', ' /'];

/** What one file points at. A file that `isBrought` from outside has left all its neighbours behind, so every path counts. */
export function referencesOf({ path, bytes }: Pick<SkillFile, 'path' | 'bytes'>, isBrought = false): FileReferences {
  const isDocument = markdownFile.test(path);
  const isScript = codeFile.test(path) || (bytes[0] === 35 && bytes[1] === 33);
  if (!isDocument && (!isScript || (!isBrought && unusedFolder.test(path)))) return { paths: [], names: [] };
  const isManifest = path === manifestName && !isBrought;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!isManifest && !isBrought && !signs.some((sign) => buffer.includes(sign))) return { paths: [], names: [] };
  const text = new TextDecoder().decode(bytes);
  const paths = pathReferences(path, text, isManifest || isBrought);
  if (isManifest) return { paths, names: [...declaredSkills(manifestIn(bytes)), ...nameReferences(text)] };
  if (!isDocument)
    return { paths: isBrought && path.endsWith('.py') ? [...paths, ...importsOf(text)] : paths, names: [] };
  if (repositoryDocument.test(path) || unusedFolder.test(path)) {
    const relative = paths.filter(({ base }) => base === 'file');
    return { paths: relative.map((found) => ({ ...found, weight: 'mention', skillWeight: 'mention' })), names: [] };
  }
  // A document is read only on some paths through a skill.
  const orders = nameReferences(text, mayInvoke).filter(({ weight }) => weight === 'required');
  return { paths, names: orders.map((found) => ({ ...found, weight: 'conditional' })) };
}

/** Each file that a Python script's imports may mean. */
function importsOf(text: string): PathReference[] {
  return [...text.matchAll(pythonImport)].flatMap(([, dots = '', from, members = '', plain = '']) => {
    const words = (list: string) => list.split(',').flatMap((item) => /[\w.]+/.exec(item) ?? []);
    const modules = from === undefined ? words(plain) : [from, ...words(members).map((member) => `${from}.${member}`)];
    const up = '../'.repeat(Math.max(dots.length - 1, 0));
    return modules
      .map((module) => module.split('.').filter(Boolean))
      .flatMap((parts) => [
        `${parts.join('/')}.py`,
        ...parts.map((_, last) => `${parts.slice(0, last + 1).join('/')}/__init__.py`),
      ])
      .map((file): PathReference => ({
        written: '',
        prefix: '',
        path: up + file,
        base: 'bare',
        form: 'code',
        isPointedAt: true,
        isUsedAtLoad: false,
        line: 1,
        weight: 'required',
        skillWeight: 'mention',
      }));
  });
}
