import { hole } from '../../../programs/shell/word.ts';
import { fileKey } from '../../flow/files.ts';
import { followTree } from '../../flow/follow-tree.ts';
import type { Frontend } from '../../flow/frame.ts';
import { apiValue } from '../../flow/members.ts';
import { checkOrigin, decodeAndRun } from '../../rules/unscanned-code.ts';
import { parsedOnce } from '../recent-trees.ts';
import { pythonActions } from './apis.ts';
import { parsePython } from './parse.ts';

const prompts = /^(>>>|\.\.\.) /gm;
/** Python decodes a file with the codec that its first lines name, so what looks like a comment can be code. */
const concealingCodec = /^(?:.*\n)?[ \t]*#.*coding[:=][ \t]*(u(?:tf)?[-_]?7|(?:raw[-_])?unicode[-_]escape|rot[-_]?13)/i;

export default {
  apis: pythonActions,
  follow(at, text, isExample) {
    const codec = concealingCodec.exec(text.slice(0, 400))?.[1];
    if (codec) at.skill.ledger.finding(at, decodeAndRun, `Python decodes this file as ${codec} before it runs it`);
    const source = isExample ? text.replace(prompts, '') : text;
    const parse = () => parsePython(source);
    return followTree(at, source, isExample ? parse() : parsedOnce('python', source, parse));
  },
  importModule(at, module) {
    const path = module.replace(/^\.+/, '').replaceAll('.', '/');
    const own = at.skill.runFile(at, [`${path}.py`, `${path}/__init__.py`]);
    // A file named like a library must not hide the calls that go to the real one.
    if (own) return { text: hole, fields: own.scope.values, api: module };
    checkOrigin(at, at.skill.written.get(fileKey(`${path}.py`)) ?? '', `${path}.py`);
    return apiValue(at, module);
  },
} satisfies Frontend;
