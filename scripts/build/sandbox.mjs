import { cpSync } from 'node:fs';

/** The bundled sandbox library looks for its helper programs beside the bundle. Those for Windows are not used. */
export default function copySandboxHelpers() {
  cpSync('node_modules/@anthropic-ai/sandbox-runtime/vendor', 'dist/vendor', {
    recursive: true,
    filter: (path) => !/srt-win$|\.ts$/.test(path),
  });
}
