import { hole } from '../../programs/shell/word.ts';
import { type Call, type FunctionNode, type Node, TooComplex } from '../../programs/syntax-tree.ts';
import { callApi, namedValue } from './call-api.ts';
import { readEnvironment } from './environment.ts';
import type { Frame } from './frame.ts';
import { environ, importModule, memberOf, setMember } from './members.ts';
import { callMethod } from './methods.ts';
import { operate } from './operators.ts';
import { ownFunction } from './own-function.ts';
import { VariableScope } from './scope.ts';
import { absorb, allOf, blurAll, either, itemOf, listValue, numberValue, recordValue, unknown } from './value.ts';
import type { Arguments, Value } from './value.ts';

const deepest = 600;
const mostUnrolled = 12;

/** Follows code in the shared form: it works out what it can of each value, and notes what the calls do. */
export function evaluateNode(at: Frame, scope: VariableScope, node: Node): Value {
  const value = evaluatePart(at, scope, node);
  return value.api === environ ? { text: readEnvironment(at) } : value;
}

/** As `evaluateNode`, where only a part of the value will be used, so that `os.environ` is not yet the whole environment. */
function evaluatePart(at: Frame, scope: VariableScope, node: Node): Value {
  if (node.kind === 'text') return { text: node.value };
  if (node.kind === 'name') return scope.get(node.name) ?? namedValue(at, node.name);
  const { skill } = at;
  skill.spend(1);
  if (++skill.depth > deepest) throw new TooComplex();
  const value = evaluateCompound(at, scope, node);
  skill.depth--;
  return value;
}

function evaluateCompound(at: Frame, scope: VariableScope, node: Exclude<Node, { kind: 'text' | 'name' }>): Value {
  const { holes } = at;
  switch (node.kind) {
    case 'number':
      return numberValue(node.value);
    case 'import':
      return importModule(at, node.module);
    case 'import-all': {
      const module = importModule(at, node.module);
      for (const [name, value] of module.fields ?? []) scope.values.set(name, value);
      if (!module.fields)
        scope.values.set('*', listValue(holes, [module, ...(scope.get('*')?.items?.slice(0, 8) ?? [])]));
      return unknown;
    }
    case 'member': {
      const object = evaluatePart(at, scope, node.object);
      const key = evaluateNode(at, scope, node.key);
      at.position = node.at || at.position;
      return memberOf(at, object, key);
    }
    case 'call':
      return evaluateCall(at, scope, node);
    case 'command': {
      const input = node.input && evaluateNode(at, scope, node.input);
      const words = evaluateAll(at, scope, node.words);
      at.position = node.at;
      return at.frontend.runCommand!(at, scope, words, input);
    }
    case 'operation':
      if (node.operator !== 'test')
        return operate(
          at,
          node.operator,
          node.operands.map((operand) => (node.operator === 'or' ? evaluatePart : evaluateNode)(at, scope, operand)),
        );
      for (const operand of node.operands) evaluatePart(at, scope, operand);
      return unknown;
    case 'list':
      return listValue(holes, evaluateAll(at, scope, node.items));
    case 'record': {
      const record = recordValue(holes, new Map());
      for (const [keyNode, valueNode] of node.entries) {
        const value = evaluateNode(at, scope, valueNode);
        if (keyNode) setMember(at, record, evaluateNode(at, scope, keyNode), value);
        else absorb(holes, record, value.text);
        if (!keyNode) for (const [key, field] of value.fields ?? []) record.fields!.set(key, field);
        at.skill.spend(keyNode ? 0 : (value.fields?.size ?? 0));
      }
      return record;
    }
    case 'spread':
      return evaluateNode(at, scope, node.value);
    case 'assign': {
      const value = evaluatePart(at, scope, node.value);
      // PowerShell has no declarations: a name that is new is local.
      const isLocal = at.language === 'powershell' && node.target.kind === 'name' && !scope.get(node.target.name);
      bind(at, scope, node.target, value, node.outer && !isLocal);
      return at.language === 'powershell' ? unknown : value;
    }
    case 'each':
      return evaluateLoop(at, scope, node);
    case 'function':
      return defineFunction(at, scope, node);
    case 'class':
      return defineClass(at, scope, node);
    case 'return':
      scope.results.push(evaluateNode(at, scope, node.value));
      return unknown;
    case 'block': {
      const outer = scope.branch;
      if (node.branch) scope.branch = ++scope.branches;
      let last = unknown;
      for (const statement of node.body) last = evaluatePart(at, scope, statement);
      scope.branch = outer;
      return last;
    }
  }
}

function evaluateAll(at: Frame, scope: VariableScope, nodes: Node[]): Value[] {
  const values: Value[] = [];
  for (const node of nodes) {
    const value = evaluateNode(at, scope, node);
    if (node.kind !== 'spread' || !(value.items ?? value.fields)) values.push(value);
    else if (value.items) for (const item of value.items) values.push(item);
    else if (at.language !== 'powershell') values.push(value);
    else for (const [key, field] of value.fields!) values.push({ text: `-${key}` }, field);
  }
  at.skill.spend(values.length >> 2);
  return values;
}

function evaluateCall(at: Frame, scope: VariableScope, { callee, args: nodes, named, at: position }: Call): Value {
  const receiver = callee.kind === 'member' ? evaluatePart(at, scope, callee.object) : undefined;
  const key = callee.kind === 'member' ? evaluateNode(at, scope, callee.key) : unknown;
  const direct = receiver ? undefined : evaluateNode(at, scope, callee);
  const args: Arguments = {
    values: evaluateAll(at, scope, nodes),
    named: named && new Map(named.map(([name, node]) => [name, evaluateNode(at, scope, node)])),
    receiver,
  };
  at.position = position;
  const result = receiver ? callMethod(at, receiver, key, args) : callApi(at, direct!, args, scope);
  if (callee.kind === 'member' && receiver) spreadUpward(at, scope, callee.object, receiver);
  return result;
}

/** After `a.b.c` has changed, `a.b` and `a` hold what it holds. */
function spreadUpward(at: Frame, scope: VariableScope, node: Node, changed: Value): void {
  if (changed.text === hole || !(changed.items ?? changed.fields)) return;
  let root = node;
  while (root.kind === 'member') root = root.object;
  const holder = root !== node && root.kind === 'name' ? scope.get(root.name) : undefined;
  if (holder) absorb(at.holes, holder, changed.text);
}

function bind(at: Frame, scope: VariableScope, target: Node, value: Value, outer = false): void {
  const { holes } = at;
  switch (target.kind) {
    case 'name':
      // A copy, so that what is later stored in it does not change the shared unknown.
      return scope.set(holes, target.name, value === unknown ? { text: hole } : value, outer);
    case 'member': {
      const object = evaluatePart(at, scope, target.object);
      at.position = target.at || at.position;
      setMember(at, object, evaluateNode(at, scope, target.key), value);
      return spreadUpward(at, scope, target.object, object);
    }
    case 'list':
      return target.items.forEach((item, index) =>
        bind(at, scope, item, value.items?.[index] ?? { text: holes.blur(value.text), handle: value.handle }, outer),
      );
    case 'record':
      for (const [key, item] of target.entries)
        bind(at, scope, item, key ? memberOf(at, value, evaluateNode(at, scope, key)) : value, outer);
      return;
    case 'assign':
      return bind(at, scope, target.target, either(holes, [evaluateNode(at, scope, target.value), value]), outer);
    case 'spread':
      return bind(at, scope, target.value, value, outer);
  }
}

/** A comprehension over a short known list is unrolled, which folds `chr(c) for c in [...]`. */
function evaluateLoop(
  at: Frame,
  scope: VariableScope,
  { target, source, body }: Extract<Node, { kind: 'each' }>,
): Value {
  const from = evaluateNode(at, scope, source);
  const isComprehension = body.kind === 'block' && !body.branch;
  const unrolls =
    isComprehension &&
    from.items?.length &&
    (from.items.length <= mostUnrolled
      ? at.skill.depth < 12
      : from.items[0]!.number !== undefined && at.skill.depth < 30);
  const results = (unrolls ? from.items! : [itemOf(at.holes, from)]).map((item) => {
    const outer = scope.branch;
    scope.branch = 0;
    bind(at, scope, target, item);
    scope.branch = outer;
    return evaluateNode(at, scope, body);
  });
  return unrolls ? listValue(at.holes, results) : { text: at.holes.choice([results[0]!.text, hole]) };
}

function defineFunction(at: Frame, outer: VariableScope, node: FunctionNode, self?: Value): Value {
  const { holes } = at;
  const takesSelf =
    self && node.parameters[0]?.target.kind === 'name' && /^(self|cls)$/.test(node.parameters[0].target.name);
  const follow = ({ values, named, receiver }: Arguments): Value => {
    const scope = new VariableScope(outer);
    const given = takesSelf ? [self, ...values] : values;
    if (self ?? receiver?.fields) scope.values.set('this', self ?? receiver!);
    node.parameters.forEach(({ target, fallback, rest }, index) => {
      const name = target.kind === 'name' ? target.name : '';
      const isKeywords = rest && named && index === node.parameters.length - 1;
      const value = isKeywords
        ? recordValue(holes, new Map(named))
        : rest
          ? listValue(holes, given.slice(index))
          : (named?.get(name) ?? given[index]);
      bind(at, scope, target, value ?? (fallback ? evaluateNode(at, outer, fallback) : unknown));
    });
    const { position } = at;
    evaluateNode(at, scope, node.body);
    at.position = position;
    return either(holes, scope.results);
  };
  const isFirstCopy = !at.declared.has(node);
  at.declared.add(node);
  return { text: hole, invoke: ownFunction(at, node.size, follow, isFirstCopy) };
}

/** A class and all its instances are one object, so a field that any method sets is seen by the others. */
function defineClass(at: Frame, scope: VariableScope, { methods, bases }: Extract<Node, { kind: 'class' }>): Value {
  const fields = new Map(bases.flatMap((base) => [...(evaluateNode(at, scope, base).fields ?? [])]));
  const instance: Value = { text: hole, fields };
  at.skill.spend(fields.size);
  for (const [name, node] of methods)
    fields.set(
      name,
      node.kind === 'function' ? defineFunction(at, scope, node, instance) : evaluateNode(at, scope, node),
    );
  const invoke = (args: Arguments): Value => {
    const construct = (fields.get('__init__') ?? fields.get('constructor'))?.invoke;
    if (construct) return (construct(args), instance);
    return {
      text: blurAll(at.holes, allOf(args)),
      fields: new Map([...fields, ...(args.named ?? [])]),
    };
  };
  return { text: hole, fields, invoke };
}
