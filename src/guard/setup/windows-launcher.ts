import { basename, isAbsolute, relative } from 'node:path';
import { cannotStart } from '../../agents/setup.ts';
import type { Environment } from '../../settings/context.ts';

/** What Node reads as it starts, before any script could change it. */
const nodeVariable = /^NODE_/;
const beyondAscii = /[^ -~]/;

/**
 * A launcher is a batch file and the script of the same name that it starts. cmd.exe reads a batch file in the console's
 * code page, which differs among machines and terminals, so the batch file is ASCII and every path is in the script.
 */
export function windowsLauncher(
  { folder, name, root, entry }: { folder: string; name: string; root: string; entry: string },
  variables: Environment,
  managed: boolean,
): Record<string, string> {
  const node = [process.execPath, fromLauncher(folder, process.execPath)].find((path) => !beyondAscii.test(path));
  const batch = [
    '@echo off',
    `rem Starts the copy of Skillmoat in ${basename(root).replace(/[^\w.-]/g, '_')}`,
    'setlocal DisableDelayedExpansion',
    ...Object.keys(variables).flatMap((variable) => (nodeVariable.test(variable) ? `set "${variable}="` : [])),
    ...(node ? [`set "node=${node.replace(/%(?!~dp0)/g, '%%')}"`, 'if exist "%node%" goto start'] : []),
    // A bare `node` would be looked for in the project first.
    'for %%n in (node.exe) do set "node=%%~$PATH:n"',
    'if not defined node goto missing',
    ':start',
    `"%node%" "%~dp0${name}.cjs" %*`,
    'if not errorlevel 1 exit /b %errorlevel%',
    'set "code=%errorlevel%"',
    'goto failed',
    ':missing',
    `echo ${cannotStart('Node.js', managed)} Install Node.js first.>&2`,
    'set "code=1"',
    ':failed',
    'if "%~2"=="gate" exit /b 2',
    'exit /b %code%',
  ];
  const script = [
    ...Object.entries(variables).map(([variable, value]) =>
      value === undefined ? `delete process.env.${variable};` : `process.env.${variable} = ${JSON.stringify(value)};`,
    ),
    `const entry = ${JSON.stringify(entry)};`,
    `if (require('node:fs').existsSync(entry)) require((process.argv[1] = entry));`,
    `else console.error(${JSON.stringify(cannotStart('its copy of Skillmoat', managed))}), (process.exitCode = 1);`,
  ];
  return { [`${name}.cjs`]: `${script.join('\n')}\n`, [`${name}.cmd`]: `${batch.join('\r\n')}\r\n` };
}

/** `%~dp0` is the batch file's own folder, which brings along a user's name in any script. */
function fromLauncher(folder: string, path: string): string {
  const route = relative(folder, path);
  return isAbsolute(route) ? path : `%~dp0${route}`;
}
