import { limitCases, persistenceCases, registryCases } from './cases/changes.ts';
import { credentialCases, environmentCases, secretCases } from './cases/leaks.ts';
import { decodeCases, downloadCases, injectionCases, remoteShellCases } from './cases/running.ts';
import type { CodeCase } from './cases/skill.ts';

/** The benchmark loads these too, so nothing here imports the test runner. */
export const codeCases: CodeCase[] = [
  ...secretCases,
  ...environmentCases,
  ...decodeCases,
  ...remoteShellCases,
  ...downloadCases,
  ...credentialCases,
  ...registryCases,
  ...persistenceCases,
  ...injectionCases,
  ...limitCases,
];
