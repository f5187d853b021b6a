import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { mappingOf, parseJson } from '../../text/record.ts';
import type { Prerequisite } from './prerequisite.ts';

const packageName = String.raw`(?:@[a-z\d][\w.-]*/)?[a-z\d][\w.-]*`;
const importedPackage = new RegExp(
  String.raw`^(?:import (?!type )(?:[^'"\n]*from )?|\} from |(?:const|let|var) [^=\n]+= require\()['"](${packageName})['"/]`,
  'gm',
);
const globalInstall = new RegExp(String.raw`\bnpm (?:install|i) (?:-g|--global) (${packageName}(?<!\.))`, 'g');
const wholeName = new RegExp(`^${packageName}$`);
/** Scripts to run, as opposed to templates for the user's project. */
const ownScript = /^(?:(?:.*\/)?(?:scripts?|bin|lib)\/.*|[^/]*)\.[cm]?[jt]s$/;
const ownManifest = /^(?:(?:scripts?|bin)\/(?:[^/]+\/)?)?package\.json$/;

/** The packages that a skill's own package.json lists, that its scripts import, or that it says to install globally. */
export function npmPackages(texts: ReadonlyMap<string, string>): Prerequisite[] {
  const listed = [...texts].flatMap(([file, text]): Prerequisite[] =>
    ownManifest.test(file)
      ? Object.keys(mappingOf(mappingOf(parseJson(text.trim())).dependencies))
          .filter((name) => wholeName.test(name))
          .map((name) => ({ kind: 'npm', name, file, manifest: file }))
      : [],
  );
  const used = [...texts].flatMap(([file, text]): Prerequisite[] => {
    const pattern = posix.extname(file) === '.md' ? globalInstall : ownScript.test(file) ? importedPackage : undefined;
    const names = pattern ? Array.from(text.matchAll(pattern), ([, name]) => name!) : [];
    return names.filter((name) => !isBuiltin(name) && name !== 'bun').map((name) => ({ kind: 'npm', name, file }));
  });
  return [...listed, ...used];
}
