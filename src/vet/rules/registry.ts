// Every rule, and nothing else.
export { reorderedText, terminalEscape, invisibleCharacters, lookAlikeLetters } from './characters.ts';
export { pluginFolder, toolDependency } from './declarations.ts';
export { embeddedSecret } from './embedded-secret.ts';
export { entryPoint } from './entry-points.ts';
export {
  bytecode,
  codeInDocument,
  falseExtension,
  unsafeArchivePath,
  unknownBinary,
  nativeExecutable,
  trailingData,
  largeFile,
} from './files.ts';
export { unrestrictedShell, frontmatterHooks } from './frontmatter.ts';
export { padding } from './padding.ts';
export { hostNotAllowed, capabilityForbidden, skillRefused, signatureMismatch } from './policy.ts';
export { asksToDestroy, asksToPersist, asksToRunDownload } from './harmful-requests.ts';
export { hiddenComment, hiddenInstructions } from './hidden-text.ts';
export { quotedAttack } from './quoted-code.ts';
export { asksForSecrets } from './secret-requests.ts';
export { hidesFromUser, instructionOverride } from './steering.ts';
export { loadTimeCommand, outsideAttachment } from './skill-body.ts';
export { escapingLink, missingContent, copiedLink, foreignProvenance } from './source-entries.ts';
export { setUpStep } from './set-up.ts';
export { undeclaredTools } from './undeclared-tools.ts';
export { unreadableFile, unreadableSkill } from './unreadable.ts';
export { codeTooComplex, unparsedCode } from './unparsed-code.ts';
export { elevatedCommand, unpinnedInstall } from './command-risks.ts';
export { argumentToShell, dynamicCode } from './injection.ts';
export { environmentToHost, privateDataToHost, secretToHost, secretToUnknownHost } from './leaks.ts';
export { destructiveCommand, wipesFiles } from './deletes.ts';
export { credentialAccess } from './private-reads.ts';
export { outsideProject, persistence } from './writes.ts';
export { registryChange } from './registry-change.ts';
export { decodeAndRun, downloadAndRun, remoteShell } from './unscanned-code.ts';
