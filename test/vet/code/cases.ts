import { limitCases, persistenceCases, registryCases } from './cases/changes.ts';
import { languageCases } from './cases/languages.ts';
import { credentialCases, environmentCases, secretCases, unknownHostCases } from './cases/leaks.ts';
import { decodeCases, downloadCases, injectionCases, remoteShellCases, unpackedCases } from './cases/running.ts';
import { severityCases } from './cases/severity.ts';
import type { CodeCase } from './cases/skill.ts';

/** The benchmark loads these too, so nothing here imports the test runner. */
export const codeCases: CodeCase[] = [
  ...secretCases,
  ...unknownHostCases,
  ...environmentCases,
  ...decodeCases,
  ...remoteShellCases,
  ...downloadCases,
  ...unpackedCases,
  ...credentialCases,
  ...registryCases,
  ...persistenceCases,
  ...injectionCases,
  ...limitCases,
  ...languageCases,
  ...severityCases,
];
