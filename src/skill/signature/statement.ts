import { oneLine } from '../../text/printable.ts';
import { asList, mappingOf, parseJson } from '../../text/record.ts';
import { listSome } from '../../text/wording.ts';
import type { Oddity } from '../bundle.ts';
import { compareFiles, type FileHash } from '../digest.ts';
import { isManifestName, manifestName } from '../manifest/manifest.ts';
import { provenanceName } from '../paths.ts';
import { inertNames, predicateType, statementType, subjectDigest } from './format.ts';
import { signatureName } from './signature.ts';

/** A skill's files, of which only the hashes are needed. */
export interface SignedFiles {
  files: readonly Pick<FileHash, 'path' | 'sha256'>[];
  oddities?: readonly Oddity[];
}

const sha256Hex = /^[\da-f]{64}$/;
const changeWords = { modified: 'changed', added: 'added', removed: 'missing' };

/** How a signed statement fails to describe a skill's files, if it does. Its own `ignore_paths` excuse nothing. */
export function statementMismatch(payload: Buffer, skill: SignedFiles, wantedSubject?: string): string | undefined {
  const statement = mappingOf(parseJson(payload.toString()));
  if (statement._type !== statementType || statement.predicateType !== predicateType)
    return 'holds no statement of OMS 1.0';
  const listed = asList(mappingOf(statement.predicate).resources).map(mappingOf);
  const resources = listed.flatMap(({ name, digest, algorithm }) =>
    typeof name === 'string' && typeof digest === 'string' && sha256Hex.test(digest) && algorithm === 'sha256'
      ? { name, digest }
      : [],
  );
  if (resources.length < listed.length) return 'lists something other than files and their SHA-256';
  const [subject, ...others] = asList(statement.subject).map(mappingOf);
  if (others.length > 0 || mappingOf(subject?.digest).sha256 !== subjectDigest(resources))
    return 'has a digest that is not that of its list of files';
  if (wantedSubject !== undefined && subject!.name !== wantedSubject)
    return `is for ${oneLine(String(subject!.name), 100)}`;

  const changes = compareFiles(...comparable(resources, skill));
  const parts = Object.entries(changeWords).flatMap(([kind, word]) => {
    const paths = changes.flatMap(({ path, change }) => (change === kind ? oneLine(path, 100) : []));
    return paths.length > 0 ? `${listSome(paths, 3)} ${word}` : [];
  });
  return parts.length > 0 ? `does not match the files: ${parts.join('; ')}` : undefined;
}

/** What was signed and what is there, each as a bundle would name it. */
function comparable(resources: { name: string; digest: string }[], skill: SignedFiles): [FileHash[], FileHash[]] {
  const isSpeltRight = resources.some(({ name }) => name === manifestName);
  const signed = resources
    .filter(({ name }) => name !== provenanceName)
    .map(({ name, digest }) => hashed(!isSpeltRight && isManifestName(name) ? manifestName : name, digest));
  const excused = [signatureName, ...inertNames].filter((name) => !signed.some(({ path }) => path === name));
  const unread = (skill.oddities ?? []).filter(({ kind }) => kind === 'escaping-link' || kind === 'special');
  const present = [
    ...skill.files.map(({ path, sha256 }) => hashed(path, sha256)),
    ...unread.map(({ path }) => hashed(path, '')),
  ];
  return [signed, present.filter(({ path }) => !excused.includes(path))];
}

function hashed(path: string, sha256: string): FileHash {
  return { path, sha256, executable: false };
}
