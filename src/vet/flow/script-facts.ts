import type { ScriptFacts } from '../report.ts';

/** What running each file does. A file answers for the files that it starts or imports too. */
export class ScriptLedger {
  readonly #files = new Map<string, { acts: Set<string>; uses: Set<string>; parsed: boolean; dynamic: boolean }>();

  of(file: string) {
    if (!this.#files.has(file))
      this.#files.set(file, { acts: new Set(), uses: new Set(), parsed: true, dynamic: false });
    return this.#files.get(file)!;
  }

  factsOf(file: string): ScriptFacts {
    const reached = new Set([this.of(file)]);
    for (const { uses } of reached) for (const used of uses) reached.add(this.of(used));
    const all = [...reached];
    return {
      parsed: all.every(({ parsed }) => parsed),
      dynamic: all.some(({ dynamic }) => dynamic),
      acts: [...new Set(all.flatMap(({ acts }) => [...acts]))].sort(),
    };
  }
}
