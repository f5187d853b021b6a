import { hole, isDynamic } from './word.ts';

const longestConstant = 1 << 20;

/** The shell variables whose value is certain at one point of a script. `PWD` is the folder that `cd` has led to. */
export class Variables {
  /** Innermost last. `undefined` hides an outer value. */
  readonly #scopes: { values: Map<string, string | undefined>; repeats: boolean }[];
  readonly #unstable = new Set<string>();
  readonly #known = new Set<string>();
  readonly #text: string;
  #mentions: Map<string, number> | undefined;

  constructor(text: string, known: Record<string, string> = {}) {
    this.#text = text;
    this.#scopes = [{ values: new Map().set('HOME', '~').set('IFS', ' ').set('PWD', ''), repeats: false }];
    for (const [name, value] of Object.entries(known)) this.set(name, value);
  }

  get(name: string): string | undefined {
    if (this.#unstable.has(name)) return undefined;
    let repeats = false;
    for (let depth = this.#scopes.length - 1; depth >= 0; depth--) {
      const scope = this.#scopes[depth]!;
      if (scope.values.has(name)) return repeats && this.#mayChange(name) ? undefined : scope.values.get(name);
      repeats ||= scope.repeats;
    }
    return undefined;
  }

  get folder(): string {
    return this.get('PWD') ?? hole;
  }

  set(name: string, value: string | undefined): void {
    const certain = value !== undefined && value.length <= longestConstant && !isDynamic(value);
    this.#scopes.at(-1)!.values.set(name, certain ? value : undefined);
    if (certain) this.#known.add(name);
  }

  /** After code that is not seen here has run in this shell. */
  forgetAll(): void {
    for (const name of this.#known) if (!/^(HOME|IFS|PWD)$/.test(name)) this.set(name, undefined);
    this.#known.clear();
  }

  /** For a variable that can change without being named, as through a reference. */
  neverFold(name: string): void {
    this.#unstable.add(name);
  }

  /** Reads code that may not run (`branch`), runs apart (`subshell`), runs again (`loop`) or runs later (`function`). */
  within<T>(kind: 'branch' | 'subshell' | 'loop' | 'function', read: () => T): T {
    const values = new Map<string, string | undefined>();
    this.#scopes.push({ values, repeats: kind === 'loop' || kind === 'function' });
    const result = read();
    this.#scopes.pop();
    if (kind === 'subshell') {
      for (const name of values.keys()) this.#known.add(name);
      return result;
    }
    for (const name of values.keys()) {
      if (kind === 'function') this.neverFold(name);
      else this.set(name, undefined);
    }
    return result;
  }

  /** Whether the text names the variable, other than to expand it, more often than it takes to set it once. */
  #mayChange(name: string): boolean {
    if (!this.#mentions) {
      this.#mentions = new Map();
      for (const [word] of this.#text.matchAll(/(?<![\w$]|\$\{)[A-Za-z_]\w*/g))
        this.#mentions.set(word, (this.#mentions.get(word) ?? 0) + 1);
    }
    const count = (word: string) => this.#mentions!.get(word) ?? 0;
    return name === 'PWD' ? count('cd') + count('pushd') > 1 : count(name) > 1;
  }
}
