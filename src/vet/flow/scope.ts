import type { Holes } from './holes.ts';
import { either, type Value } from './value.ts';

/** The variables of a file or of one call. */
export class VariableScope {
  readonly values = new Map<string, Value>();
  /** What the call may return. */
  readonly results: Value[] = [];
  /** The innermost branch that is being read; 0 outside any. */
  branch = 0;
  /** How many branches have been entered. */
  branches = 0;
  readonly #parent: VariableScope | undefined;
  readonly #setIn = new Map<string, number>();

  constructor(parent?: VariableScope) {
    this.#parent = parent;
  }

  get(name: string): Value | undefined {
    return this.values.get(name) ?? this.#parent?.get(name);
  }

  /** A value that is set in a branch, or from an inner function, joins the one before instead of replacing it. */
  set(holes: Holes, name: string, value: Value, outer = false): void {
    const owner = outer ? this.#ownerOf(name) : this;
    const before = owner.values.get(name);
    const replaces = !before || (owner === this && (this.branch === 0 || this.#setIn.get(name) === this.branch));
    owner.values.set(name, replaces ? value : either(holes, [before, value]));
    if (replaces) this.#setIn.set(name, this.branch);
  }

  #ownerOf(name: string): VariableScope {
    return this.values.has(name) || !this.#parent ? this : this.#parent.#ownerOf(name);
  }
}
