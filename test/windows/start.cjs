// `node.exe start.cjs LOG FILE`: Wine's Node cannot use the handles that it inherits from Unix, so the output goes to a file.
const { spawnSync } = require('node:child_process');
const { writeFileSync } = require('node:fs');

const [log, file] = process.argv.slice(2);
const { status, stdout, stderr, error } = spawnSync(process.execPath, ['--test-reporter=spec', file], {
  encoding: 'utf8',
  timeout: 600_000,
});
writeFileSync(log, [stdout, stderr, error].filter(Boolean).join('\n'));
process.exitCode = status ?? 1;
