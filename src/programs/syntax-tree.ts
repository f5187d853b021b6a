/** The small form that Python, JavaScript, TypeScript and PowerShell are lowered to. `at` is an offset in the source. */
export type Node =
  | { kind: 'text'; value: string }
  | { kind: 'number'; value: number }
  | { kind: 'name'; name: string; at: number }
  | { kind: 'import'; module: string }
  /** Copies a module's names into scope. */
  | { kind: 'import-all'; module: string }
  | { kind: 'member'; object: Node; key: Node; at: number }
  | Call
  /** A PowerShell command: its name, then its arguments and parameters in order. */
  | { kind: 'command'; words: Node[]; input?: Node; at: number }
  /** `concat` joins text, `or` is any one operand, `test` keeps nothing of them, `index` is a slice,
   * `escaped` is text written as numeric escapes. Others are as written. */
  | { kind: 'operation'; operator: string; operands: Node[] }
  | { kind: 'list'; items: Node[] }
  | { kind: 'record'; entries: [key: Node | undefined, value: Node][] }
  | { kind: 'spread'; value: Node }
  /** With `outer`, it changes a variable of an enclosing scope if there is one. A list or record as `target` unpacks. */
  | { kind: 'assign'; target: Node; value: Node; outer?: boolean }
  /** A loop or comprehension. Its value is the list of what `body` gives. */
  | { kind: 'each'; target: Node; source: Node; body: Node }
  | FunctionNode
  | { kind: 'class'; methods: [name: string, Node][]; bases: Node[] }
  | { kind: 'return'; value: Node }
  /** Its value is that of its last statement. A `branch` may not run. */
  | { kind: 'block'; body: Node[]; branch?: boolean };

export interface Call {
  kind: 'call';
  callee: Node;
  args: Node[];
  named?: [name: string, value: Node][];
  at: number;
}

export interface FunctionNode {
  kind: 'function';
  parameters: Parameter[];
  body: Node;
  /** In characters. It decides how many calls are followed one by one. */
  size: number;
}

export interface Parameter {
  target: Node;
  fallback?: Node;
  rest?: boolean;
}

export interface Parsed {
  program: Node;
  /** The offset of the first syntax error that the parser stepped over. */
  errorAt?: number;
}

export const nothing: Node = { kind: 'block', body: [] };

export const text = (value: string): Node => ({ kind: 'text', value });
export const name = (value: string, at = 0): Node => ({ kind: 'name', name: value, at });
export const listNode = (items: Node[]): Node => ({ kind: 'list', items });
export const block = (body: Node[]): Node => ({ kind: 'block', body });
export const branch = (body: Node[]): Node => ({ kind: 'block', body, branch: true });
export const member = (object: Node, key: string, at = 0): Node => ({ kind: 'member', object, key: text(key), at });
export const call = (callee: Node, args: Node[], at: number): Call => ({ kind: 'call', callee, args, at });
export const assign = (target: Node, value: Node, outer = false): Node => ({ kind: 'assign', target, value, outer });

/** A run of one operator stays flat, so that a long chain of `+` adds no depth. */
export function operation(operator: string, ...operands: Node[]): Node {
  const [first, second] = operands;
  if (operands.length !== 2 || first?.kind !== 'operation' || first.operator !== operator || first.operands.length < 2)
    return { kind: 'operation', operator, operands };
  first.operands.push(second!);
  return first;
}

/** Thrown when code is nested too deeply or takes too many steps. The stack running out is a `RangeError` too. */
export class TooComplex extends RangeError {}

export const deepestNesting = 150;
