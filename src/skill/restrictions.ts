import { sortedUnique } from '../text/order.ts';
import { fileOf, type Bundle } from './bundle.ts';
import { codexMetadataPath, parseCodexMetadata, type CodexMetadata } from './manifest/codex-metadata.ts';
import type { Manifest } from './manifest/manifest.ts';

/** What a skill's own files rule out, each spelled as its author writes it. */
export function restrictionsOf(bundle: Bundle, { disallowedTools, disableModelInvocation }: Manifest): string[] {
  return sortedUnique([
    ...disallowedTools.map((tool) => `disallowed-tools: ${tool}`),
    ...(disableModelInvocation ? ['disable-model-invocation: true'] : []),
    ...(codexMetadataOf(bundle)?.allowImplicitInvocation === false ? ['allow_implicit_invocation: false'] : []),
  ]);
}

export function codexMetadataOf(bundle: Bundle): CodexMetadata | undefined {
  const file = fileOf(bundle, codexMetadataPath);
  return file && parseCodexMetadata(new TextDecoder().decode(file.bytes));
}
