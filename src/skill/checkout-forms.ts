import { createBundle, type Bundle, type SkillFile } from './bundle.ts';

export const normalForms = ['NFC', 'NFD'] as const;

/** Git takes a file with a zero byte for binary, and leaves its line ends alone. */
export function withLineEnds(bytes: Uint8Array, end: '\n' | '\r\n'): Uint8Array {
  if (bytes.includes(0)) return bytes;
  return Buffer.from(Buffer.from(bytes).toString('latin1').replace(/\r?\n/g, end), 'latin1');
}

/** The files that have this digest, if they differ from these only as checkouts on two systems do. Else these. */
export function inFormOf(digest: string, bundle: Bundle): Bundle {
  if (bundle.digest === digest) return bundle;
  for (const end of [undefined, '\r\n', '\n'] as const)
    for (const form of normalForms) {
      const reformed = ({ path, bytes, ...rest }: SkillFile) => ({
        ...rest,
        path: path.normalize(form),
        bytes: end ? withLineEnds(bytes, end) : bytes,
      });
      const other = createBundle(bundle.files.map(reformed), bundle.oddities);
      if (other.digest === digest) return other;
    }
  return bundle;
}
