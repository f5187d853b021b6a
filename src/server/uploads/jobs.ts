import type { ArchiveEntry } from '../../archive/entry.ts';
import { archiveFormat } from '../../archive/format.ts';
import { readArchive } from '../../archive/read-archive.ts';
import { writeArchive } from '../../archive/write-archive.ts';
import type { VersionDiff } from '../../protocol/directory.ts';
import { createBundle, fileOf, manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { executablesOf } from '../../skill/digest.ts';
import { limitMeter, teamLimits, type Limits } from '../../skill/limits.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { sortOutgoing } from '../../skill/outgoing.ts';
import { provenanceName } from '../../skill/paths.ts';
import { signatureName } from '../../skill/signature/signature.ts';
import { strictDescription } from '../../skill/strict-manifest.ts';
import { holdsSecret, linkRefusal, withoutWrapper } from '../../skill/uploaded-files.ts';
import { artifactDigest } from '../../skill/well-known-index.ts';
import { oneLine } from '../../text/printable.ts';
import { archiveLimits } from './archive-limits.ts';
import { readLicenceFiles } from './read-licence-files.ts';

/** The most text that one answer's patches hold. Files past it are listed without theirs. */
const largestDiff = 4 * 1024 ** 2;

/** All the work that grows with a skill's size. It runs in worker threads, and never executes anything of the skill. */
export const jobs = {
  async pack(name: string, upload: Uint8Array, limits: Limits) {
    const { bundle, leftOut } = await readUpload(upload, limits);
    const withSecrets = bundle.files.filter(({ bytes }) => holdsSecret(bytes)).map(({ path }) => oneLine(path, 200));
    return { ...(await describe(name, bundle)), leftOut, withSecrets };
  },

  async scan(name: string, upload: Uint8Array, limits: Limits) {
    const { bundle, leftOut, provenance } = await readUpload(upload, limits);
    const packed = { ...(await describe(name, bundle)), leftOut, licenceFiles: readLicenceFiles(provenance) };
    // A copy, or the whole upload that it is a view of would cross back to the main thread.
    return { ...packed, manifest: new Uint8Array(manifestBytes(bundle)), report: await reportOn(bundle) };
  },

  async rescan(archive: Uint8Array) {
    return reportOn(await bundleOf(archive));
  },

  async readFile(archive: Uint8Array, path: string) {
    const file = (await readArchive(archive, archiveLimits(teamLimits))).find((entry) => entry.path === path);
    return file && new Uint8Array(file.bytes);
  },

  async diff(before: Uint8Array | undefined, after: Uint8Array): Promise<VersionDiff['files']> {
    const { diffFiles } = await import('../../skill/text-diff.ts');
    let room = largestDiff;
    return diffFiles(before ? (await bundleOf(before)).files : [], (await bundleOf(after)).files).map(
      ({ path, change, patch }) => {
        if (patch === undefined || patch.length > room) return { path, change, patch: null };
        room -= patch.length;
        return { path, change, patch };
      },
    );
  },
};

export type Jobs = typeof jobs;

async function reportOn(bundle: Bundle) {
  const report = await (await import('../../vet/vet.ts')).vet(bundle);
  const signature = fileOf(bundle, signatureName);
  return signature ? (await import('./judge-signature.ts')).withSignatureJudged(report, signature.bytes) : report;
}

async function describe(name: string, bundle: Bundle) {
  const description = strictDescription(name, bundle);
  const archive = await writeArchive(bundle.files);
  const files = bundle.files.map(({ bytes, ...file }) => ({ ...file, size: bytes.length }));
  return {
    description: oneLine(description, 1024),
    digest: bundle.digest,
    executables: executablesOf(files),
    fileCount: files.length,
    size: files.reduce((sum, { size }) => sum + size, 0),
    files,
    archive,
    archiveDigest: artifactDigest(archive),
  };
}

/** What is stored is read whole: its digest is known, whatever an upload of it would leave out today. */
async function bundleOf(archive: Uint8Array): Promise<Bundle> {
  return createBundle(await readArchive(archive, archiveLimits(teamLimits)));
}

/** A program may send anything, so the server filters what arrives as its own clients filter what they send. */
async function readUpload(upload: Uint8Array, limits: Limits) {
  const format = archiveFormat(upload);
  const entries: ArchiveEntry[] = format
    ? withoutWrapper(await readArchive(upload, archiveLimits(limits, format)))
    : [{ path: manifestName, bytes: upload, executable: false }];
  const { kept, leftOut } = await sortOutgoing(entries, ({ bytes }) => bytes);
  const meter = limitMeter(limits);
  for (const { path, bytes, link } of kept) {
    if (link) throw linkRefusal(path);
    meter(oneLine(path, 200), bytes.length);
  }
  return {
    bundle: createBundle(kept),
    leftOut,
    provenance: entries.find(({ path }) => path === provenanceName)?.bytes,
  };
}
