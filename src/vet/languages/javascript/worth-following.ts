import { pathSensitivity } from '../../../programs/places.ts';
import type { CodeUnit } from '../../code-unit.ts';

/** JavaScript reaches files, programs, the network, a decoder or its own evaluator only through one of these. */
const javaScriptOfInterest =
  /\b(require|process|eval|Function|constructor|fetch|Request|axios|got|ky|WebSocket|EventSource|XMLHttpRequest|sendBeacon|Deno|Bun|globalThis|global|atob|Buffer|fromCharCode|fs|child_process|execa|vm)\b|\b(https?|net|tls|dns)\.[a-z]+\(|Sync\b|import\s*[(.]|\b(window|self|this)\s*\[|\\u|from\s*["'](node:|\.|(https?|net|tls|dns|ws|zx|bun|undici|shelljs|cross-spawn)["'])/;

/** `fs.readFileSync('input.pdf')`, which can reach only that file. */
const plainFileCall =
  /\bfs\.(?:read|write)FileSync\(\s?['"](\w[\w-]{0,60}\.\w{1,5})['"](?=\)|, ?\w+\))|^import fs from ['"]fs['"]|^const fs = require\(['"]fs['"]\)/gm;

/**
 * Leaves out units that can do nothing by themselves; a script among them is still followed once another imports it.
 * Inline code that is one word runs nothing. The JavaScript fences of a file share their variables, so they are left
 * out only together.
 */
export function worthFollowing(units: CodeUnit[]): CodeUnit[] {
  const isJavaScript = ({ language }: CodeUnit) => language === 'javascript' || language === 'typescript';
  const isOfInterest = ({ text }: CodeUnit) =>
    javaScriptOfInterest.test(
      text.replace(plainFileCall, (call, name = '') => (pathSensitivity('write', name) ? call : '')),
    );
  const active = new Set(units.filter((unit) => isJavaScript(unit) && isOfInterest(unit)).map(({ file }) => file));
  return units.filter((unit) =>
    isJavaScript(unit) ? active.has(unit.file) : unit.origin !== 'inline' || /\S[\s|;<>$]/.test(unit.text.trim()),
  );
}
