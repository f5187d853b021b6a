import { textOf } from '../../files/text-of.ts';
import { licenceFileLimits, licenceFiles, type LicenceFile } from '../../protocol/licence-files.ts';
import { provenanceName } from '../../skill/paths.ts';
import { invalidSkill } from '../../skill/strict-manifest.ts';
import { holdsSecret } from '../../skill/uploaded-files.ts';
import { mappingOf, parseJson } from '../../text/record.ts';

/** The `licenceFiles` in an upload's provenance file. An installed skill's own such file has none. */
export function readLicenceFiles(provenance: Uint8Array | undefined): LicenceFile[] {
  const { data } = licenceFiles.safeParse(mappingOf(parseJson(textOf(provenance) ?? '')).licenceFiles ?? []);
  if (data && !data.some(({ text }) => holdsSecret(Buffer.from(text)))) return data;
  const { files, characters } = licenceFileLimits;
  throw invalidSkill(
    `the licenceFiles of ${provenanceName} cannot be kept`,
    `send up to ${files}, each as {path, text} with at most ${characters} characters and no secret`,
  );
}
