export { SkillmoatError, type ErrorKind } from './error.ts';
export { parseManifest, type Manifest } from './skill/manifest/manifest.ts';
