import { isUtf8 } from 'node:buffer';
import { join, sep } from 'node:path';
import { adapters } from '../../agents/registry.ts';
import { readFolder, statOf } from '../../files/read.ts';
import { manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { codexMetadataPath } from '../../skill/manifest/codex-metadata.ts';
import { isManifestName, manifestName, type Manifest } from '../../skill/manifest/manifest.ts';
import { codexMetadataOf } from '../../skill/restrictions.ts';
import { error, warning, type Remark } from './remark.ts';

/** What keeps Claude Code or Codex from loading a skill, apart from its frontmatter's syntax. */
export function checkLoading(folder: string, bundle: Bundle, manifest: Manifest): Remark[] {
  const remarks: Remark[] = [];
  const unloaded = (message: string, file = manifestName, line = 1) =>
    remarks.push(warning('not-loaded', line, message, file));

  const spellings = readFolder(folder).flatMap(({ name }) => (isManifestName(name) ? [name] : []));
  if (!spellings.includes(manifestName))
    unloaded(`Claude Code and Codex ignore ${spellings[0]}: rename it to ${manifestName}`, spellings[0]);
  else if (statOf(join(folder, manifestName))?.isSymbolicLink())
    unloaded('Codex ignores a SKILL.md that is a symlink: link the folder instead');

  const bytes = manifestBytes(bundle);
  if (manifest.present && !isUtf8(bytes)) {
    const line = new TextDecoder().decode(bytes).split('\ufffd')[0]!.split('\n').length;
    remarks.push(error('not-utf8', line, 'the file is not UTF-8 text; save it as UTF-8'));
  }

  const path = folder.replaceAll(sep, '/');
  for (const fault of adapters.flatMap((adapter) => adapter.whyMisplaced(path) ?? [])) unloaded(fault);
  if (manifest.disableModelInvocation && !manifest.userInvocable) {
    const message = 'in Claude Code neither the model nor the user may invoke this skill';
    unloaded(message, manifestName, manifest.entries.get('user-invocable')?.line);
  }

  const fault = codexMetadataOf(bundle)?.error;
  if (fault) unloaded(`Codex cannot read this file: ${fault.message}`, codexMetadataPath, fault.line);
  for (const { kind, path: file } of bundle.oddities) {
    if (kind === 'escaping-link')
      remarks.push(warning('broken-reference', 1, 'this link leaves the skill or leads nowhere', file));
  }
  return remarks;
}
