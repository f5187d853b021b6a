import { parse, type ParserPlugin } from '@babel/parser';
import type * as Babel from '@babel/types';
import {
  assign,
  block,
  branch,
  call,
  listNode,
  member,
  name,
  type Node,
  nothing,
  operation,
  type Parsed,
  text,
  TooComplex,
} from '../../../programs/syntax-tree.ts';
import { withoutHoles } from '../../flow/holes.ts';
import { isSpelledInEscapes } from '../escapes.ts';

/** Parses JavaScript or TypeScript, with or without JSX, into the shared form. Undefined if it is not either;
 * a large file that is not either is `TooComplex`. */
export function parseJavaScript(source: string, typed: boolean): Parsed | undefined {
  const dialects: ParserPlugin[][] = [['typescript'], ['typescript', 'jsx']];
  if (/<\/|\/>/.test(source)) dialects.reverse();
  else if (!source.includes('<')) dialects.pop();
  // Each error that the parser steps over takes kilobytes, so a large file must be valid.
  const recovers = source.length < longestWithErrors;
  // Outside a module, `<!--` starts a comment.
  const sourceType = !recovers ? 'unambiguous' : !typed && source.includes('<!--') ? 'script' : 'module';
  for (const plugins of typed ? dialects : [['jsx'] satisfies ParserPlugin[], dialects[0]!]) {
    try {
      const { program } = parse(source, {
        sourceType,
        plugins: [...plugins, 'decorators-legacy'],
        errorRecovery: recovers,
        attachComment: false,
        allowAwaitOutsideFunction: true,
        allowReturnOutsideFunction: true,
        allowImportExportEverywhere: true,
        allowUndeclaredExports: true,
      });
      return { program: statements(program.body) };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  if (!recovers) throw new TooComplex();
  return undefined;
}

const longestWithErrors = 250_000;
const tests = /^([<>]=?|[!=]==?|in|instanceof)$/;
const exported = (key: string, value: Node) => assign(member(name('exports'), key), value);
const keyOf = (node: Babel.Identifier | Babel.StringLiteral) => (node.type === 'Identifier' ? node.name : node.value);

/** Functions are hoisted, so a call above its declaration is followed. */
function statements(nodes: Babel.Node[]): Node {
  const isHoisted = (node: Babel.Node) =>
    (node.type === 'ExportNamedDeclaration' ? node.declaration : node)?.type === 'FunctionDeclaration';
  return block([...nodes.filter(isHoisted), ...nodes.filter((node) => !isHoisted(node))].map(lower));
}

function lower(node: Babel.Node | null | undefined): Node {
  if (!node) return nothing;
  const at = node.start ?? 0;
  switch (node.type) {
    case 'Identifier':
      return name(node.name, at);
    case 'ThisExpression':
      return name('this');
    case 'PrivateName':
      return text(node.id.name);
    case 'StringLiteral': {
      const written = node.extra?.raw as string;
      const value = text(written.includes('\\u') ? withoutHoles(node.value) : node.value);
      return isSpelledInEscapes(written) ? operation('escaped', value) : value;
    }
    case 'RegExpLiteral':
      return call(name('RegExp'), [text(node.pattern)], at);
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return { kind: 'number', value: Number(node.value) };
    case 'TemplateLiteral': {
      const parts = node.quasis.flatMap(({ value }, index) => [
        text(value.cooked ?? value.raw),
        lower(node.expressions[index]),
      ]);
      return { kind: 'operation', operator: 'concat', operands: parts.slice(0, -1) };
    }
    case 'TaggedTemplateExpression':
      return call(lower(node.tag), [lower(node.quasi)], at);
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return { kind: 'member', object: lower(node.object), key: propertyKey(node.property, node.computed), at };
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      return call(lower(node.callee), node.arguments.map(lower), node.callee.end ?? at);
    case 'Import':
      return name('require');
    case 'MetaProperty':
      return name('import.meta');
    case 'BinaryExpression':
    case 'LogicalExpression':
      return lowerChain(node);
    case 'ConditionalExpression':
      return block([
        operation('test', lower(node.test)),
        operation('or', lower(node.consequent), lower(node.alternate)),
      ]);
    case 'AssignmentExpression': {
      const operator = node.operator.slice(0, -1).replace(/^(\|\||\?\?|&&)$/, 'or');
      const [target, value] = [lower(node.left), lower(node.right)];
      return assign(target, operator ? { kind: 'operation', operator, operands: [target, value] } : value, true);
    }
    case 'AssignmentPattern':
      return assign(lower(node.left), lower(node.right));
    case 'VariableDeclarator':
      return assign(lower(node.id), lower(node.init));
    case 'ArrayExpression':
    case 'ArrayPattern':
      return listNode(node.elements.map(lower));
    case 'ObjectExpression':
    case 'ObjectPattern':
      return {
        kind: 'record',
        entries: node.properties.map((property) =>
          'key' in property
            ? [propertyKey(property.key, property.computed), lower('value' in property ? property.value : property)]
            : [undefined, lower(property)],
        ),
      };
    case 'SpreadElement':
    case 'RestElement':
      return { kind: 'spread', value: lower(node.argument) };
    case 'FunctionDeclaration':
      return node.id ? assign(name(node.id.name), lowerFunction(node)) : lowerFunction(node);
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
    case 'ObjectMethod':
    case 'ClassMethod':
    case 'ClassPrivateMethod':
      return lowerFunction(node);
    case 'ClassDeclaration':
    case 'ClassExpression': {
      const methods = node.body.body.map((part): [string, Node] => {
        const key = 'key' in part ? propertyKey(part.key, 'computed' in part && part.computed) : text('');
        const value = lower('value' in part ? part.value : part);
        return key.kind === 'text' ? [key.value, value] : ['', block([key, value])];
      });
      const value: Node = { kind: 'class', methods, bases: [lower(node.superClass)] };
      return node.id ? assign(name(node.id.name), value) : value;
    }
    case 'ReturnStatement':
    case 'YieldExpression':
      return node.argument ? { kind: 'return', value: lower(node.argument) } : nothing;
    case 'AwaitExpression':
      return lower(node.argument);
    case 'UnaryExpression':
      return operation('test', lower(node.argument));
    case 'ExpressionStatement':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
      return lower(node.expression);
    case 'TSParameterProperty':
      return lower(node.parameter);
    case 'BlockStatement':
      return statements(node.body);
    case 'ForOfStatement':
    case 'ForInStatement': {
      const target = lower(node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left);
      return { kind: 'each', target, source: lower(node.right), body: branch([lower(node.body)]) };
    }
    case 'IfStatement':
      return block([
        operation('test', lower(node.test)),
        branch([lower(node.consequent)]),
        branch([lower(node.alternate)]),
      ]);
    case 'ImportDeclaration': {
      const module: Node = { kind: 'import', module: node.source.value };
      const bindings = node.specifiers.map((specifier) => {
        const key = specifier.type === 'ImportSpecifier' ? keyOf(specifier.imported) : 'default';
        return assign(
          name(specifier.local.name),
          specifier.type === 'ImportNamespaceSpecifier' ? module : member(module, key, at),
        );
      });
      return block([module, ...bindings]);
    }
    case 'TSExternalModuleReference':
      return { kind: 'import', module: node.expression.value };
    case 'TSImportEqualsDeclaration':
      return assign(name(node.id.name), lower(node.moduleReference));
    case 'ExportAllDeclaration':
      return { kind: 'import-all', module: node.source.value };
    case 'ExportDefaultDeclaration':
      return exported('default', lower(node.declaration));
    case 'ExportNamedDeclaration': {
      const from: Node | undefined = node.source ? { kind: 'import', module: node.source.value } : undefined;
      const renamed = node.specifiers.map((specifier) => {
        const local = 'local' in specifier ? keyOf(specifier.local) : 'default';
        return exported(keyOf(specifier.exported), from ? member(from, local, at) : name(local));
      });
      return block([lower(node.declaration), ...renamed]);
    }
    case 'VariableDeclaration':
    case 'SequenceExpression':
      return block(childrenOf(node).map(lower));
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
      return nothing;
    default:
      return branch(childrenOf(node).map(lower));
  }
}

/** Walks down the left side in a loop, since a long chain of `+` nests there. */
function lowerChain(last: Babel.BinaryExpression | Babel.LogicalExpression): Node {
  const chain = [last];
  let first: Babel.Node = last.left;
  for (; first.type === 'BinaryExpression' || first.type === 'LogicalExpression'; first = first.left) chain.push(first);
  return chain.reduceRight((left, { type, operator, right }) => {
    return operation(
      type === 'LogicalExpression' ? 'or' : tests.test(operator) ? 'test' : operator,
      left,
      lower(right),
    );
  }, lower(first));
}

function lowerFunction(node: Babel.Function): Node {
  const parameters = node.params.map(lower).map((target) => {
    if (target.kind === 'assign') return { target: target.target, fallback: target.value };
    return target.kind === 'spread' ? { target: target.value, rest: true } : { target };
  });
  const body = lower(node.body);
  const size = (node.end ?? 0) - (node.start ?? 0);
  return {
    kind: 'function',
    parameters,
    body: node.body.type === 'BlockStatement' ? body : { kind: 'return', value: body },
    size,
  };
}

function propertyKey(key: Babel.Node, computed: boolean | null | undefined): Node {
  return !computed && key.type === 'Identifier' ? text(key.name) : lower(key);
}

function childrenOf(node: Babel.Node): Babel.Node[] {
  return Object.values(node)
    .flat()
    .filter((value: Partial<Babel.Node> | null): value is Babel.Node => typeof value?.type === 'string');
}
