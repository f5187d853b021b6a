import { hole } from '../../../programs/shell/word.ts';
import { followTree } from '../../flow/follow-tree.ts';
import type { Frontend } from '../../flow/frame.ts';
import { apiValue } from '../../flow/members.ts';
import { parsedOnce } from '../recent-trees.ts';
import { javascriptActions } from './apis.ts';
import { parseJavaScript } from './parse.ts';

const moduleEndings = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.tsx', '/index.js', '/index.ts'];
const omissions = /\.\.\.(?=\s{0,40}(?:[,)\]};\n]|$))|<[a-z]+[_ -][\w -]{1,40}>/g;
const startsAsObject = /^\s{0,40}(\/\/.*\s{1,40}){0,5}(\{|["']?[\w-]+["']?:)/;

export default {
  apis: javascriptActions,
  follow(at, text, isExample) {
    for (const name of ['module', 'exports'])
      if (!at.scope.get(name)) at.scope.values.set(name, { text: hole, api: name });
    for (const source of isExample ? completionsOf(text) : [text]) {
      const parse = () => parseJavaScript(source, at.language === 'typescript');
      const parsed = isExample ? parse() : parsedOnce(at.language, source, parse);
      if (parsed) return followTree(at, source, parsed);
    }
    return 'none';
  },
  importModule(at, module) {
    const paths = moduleEndings.map((ending) => module.replace(/\.[cm]?[jt]sx?$/, '') + ending);
    const values = /^[./<]/.test(module) && at.skill.runFile(at, paths)?.scope.values;
    if (!values) return apiValue(at, module.replace(/^node:/, ''));
    const whole = values.get('module')?.fields?.get('exports');
    const fields = new Map([...values, ...(values.get('exports')?.fields ?? []), ...(whole?.fields ?? [])]);
    at.skill.spend(fields.size >> 2);
    return { ...whole, text: hole, fields };
  },
} satisfies Frontend;

/** An example may leave parts out with `...`, or show only the inside of an object or class. */
function* completionsOf(source: string): Generator<string> {
  yield source;
  const filled = source.replace(omissions, '_');
  if (filled !== source) yield filled;
  if (startsAsObject.test(source)) yield /^\s*\{/.test(source) ? `(${filled}\n)` : `({${filled}\n})`;
}
