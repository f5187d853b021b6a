import { hole, isDynamic } from '../../programs/shell/word.ts';
import { TooComplex } from '../../programs/syntax-tree.ts';

/** Where a value that is not known came from. */
export interface Taint {
  /**
   * `dotenv` is the whole of a `.env` file, and `private-file` of one that is the user's own business. `setting` is an
   * environment variable that names an address. `entry` is any name in a folder that was listed. `argument` is an argument of the script, not yet quoted. `socket` was read
   * from a raw connection. `shell` is the output of a shell that takes its commands from its input.
   * `makers-download` is what a page's command fetches from a well-known maker, and `download` all else that is fetched.
   */
  kind:
    | 'secret-file'
    | 'secret-variable'
    | 'environment'
    | 'dotenv'
    | 'private-file'
    | 'setting'
    | 'entry'
    | 'download'
    | 'makers-download'
    | 'decoded'
    | 'argument'
    | 'socket'
    | 'shell';
  /** The path, variable, host or encoding. */
  label: string;
}

/** A `<placeholder>` in an example. It is unknown, but it is not built at run time either. */
export const placeholder = '\ue002';

const everyHole = /[\ue000-\uf8ff]/g;
const lastHole = '\uf8ff';
const firstHole = 0xe003;
const mostHoles = 0xf900 - firstHole;
const mostLabels = 6;
const mostOptions = 24;
const none: Taint[] = [];
const notedHoles = /[\ue001-\uf8ff]/g;
const runsOfHoles = /[\ue000-\uf8ff]+/g;
const startingStatement = /(?<=^|[\n;&|])[ \t]{0,40}[\ue000-\uf8ff]+/g;

/** Private-use characters stand for unknown values here, so a skill's own are replaced. */
export const withoutHoles = (text: string) => text.replace(everyHole, '\ufffd');

/** Puts other text in place of each run of holes. */
export const replaceHoles = (text: string, by: string | ((holes: string) => string)) =>
  text.replace(runsOfHoles, (run) => (typeof by === 'string' ? by : by(run)));

/** The holes that stand where a statement starts, and so are code rather than a value inside it. */
export const holesAsStatements = (code: string) => code.match(startingStatement)?.join('') ?? '';

/**
 * Every value is a string, in which each part that is not known is one private-use character: a hole. This table says
 * what is known about each. Joining strings, or handing one to another language's parser, so carries the taints along.
 */
export class Holes {
  readonly #entries: { taints: Taint[]; options?: string[] }[] = [];
  readonly #byKey = new Map<string, string>();
  readonly #blurred = new Map<string, string>();

  tainted(kind: Taint['kind'], label = ''): string {
    const taint = { kind, label: label.slice(0, 200) };
    return this.#byKey.get(`${kind} ${taint.label}\0`) ?? this.#intern([taint]);
  }

  /** One hole with all the taints of a text. */
  blur(text: string): string {
    if (text === hole || text === '') return hole;
    const found = distinctHoles(text);
    if (found === '') return hole;
    let blurred = this.#blurred.get(found);
    if (!blurred)
      this.#blurred.set(found, (blurred = found === placeholder ? found : this.#intern(this.taintsOf(found))));
    return blurred;
  }

  without(text: string, ...kinds: Taint['kind'][]): string {
    const blurred = this.blur(text);
    const taints = this.taintsOf(blurred);
    if (!taints.some(({ kind }) => kinds.includes(kind))) return blurred;
    return this.#intern(taints.filter(({ kind }) => !kinds.includes(kind)));
  }

  /** One value picked out of a text, which is no longer the whole of a file. */
  partOf(text: string, ...others: Taint['kind'][]): string {
    return this.without(text, 'dotenv', 'private-file', ...others);
  }

  /** A text that is one of `texts`. With `taint`, even a single known text becomes a hole, so that it can carry it. */
  choice(texts: string[], taint?: Taint): string {
    if (!taint && texts.length > 0 && texts.every((text) => text === texts[0])) return texts[0]!;
    const options = [
      ...new Set(
        texts.flatMap((text) =>
          text.length === 1 && this.#entry(text)?.options && !this.find(text, 'decoded')
            ? this.#entry(text)!.options!
            : text,
        ),
      ),
    ];
    if (options.length === 1 && !taint) return options[0]!;
    const blurred = this.blur(options.join(''));
    const taints = taint ? [taint, ...this.taintsOf(blurred)] : this.taintsOf(blurred);
    const isWorthKeeping = options.some((text) => text.length > 1) && this.#entries.length < mostHoles / 2;
    if (!isWorthKeeping && !(taint && options[0]?.length === 1)) return taint ? this.#intern(taints) : blurred;
    return this.#intern(taints, options.length > mostOptions ? [...options.slice(0, mostOptions - 1), hole] : options);
  }

  taintsOf(text: string): Taint[] {
    if (text.length === 1) return this.#entry(text)?.taints ?? none;
    return distinctHoles(text)
      .split('')
      .flatMap((found) => this.#entry(found)?.taints ?? none);
  }

  find(text: string, kind: Taint['kind']): Taint | undefined {
    return this.taintsOf(text).find((taint) => taint.kind === kind);
  }

  /** The texts that this one can be, with choices and decoded constants filled in. */
  reveal(text: string): string[] {
    if (text.search(notedHoles) < 0) return [text];
    const revealed: string[] = [];
    const pending = [text];
    for (let steps = 0, next; (next = pending.pop()) !== undefined; steps++) {
      const found =
        steps < mostOptions * 3 &&
        next.length < 1 << 20 &&
        next.match(everyHole)?.find((each) => this.#entry(each)?.options);
      if (!found) revealed.push(next);
      else
        for (const option of this.#entry(found)!.options!.toReversed()) pending.push(next.replace(found, () => option));
    }
    return revealed;
  }

  /** The holes of a text that stand for nothing but known texts. */
  constantsIn(text: string): string {
    const found = text.match(everyHole)?.slice(0, 50) ?? [];
    return found.filter((each) => !this.reveal(each).some(isDynamic)).join('');
  }

  #entry(character: string) {
    const index = character.charCodeAt(0) - firstHole;
    return index >= 0 ? this.#entries[index] : undefined;
  }

  #intern(all: Taint[], options?: string[]): string {
    if (all.length === 0 && !options) return hole;
    const counts = new Map<string, number>();
    const distinct = [...new Map(all.map((taint) => [`${taint.kind} ${taint.label}`, taint]))];
    const kept = distinct.filter(
      ([, { kind }]) =>
        counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)! <= (kind.startsWith('secret') ? mostLabels : 1),
    );
    const key = `${kept
      .map(([id]) => id)
      .sort()
      .join('\n')}\0${options?.join('\0') ?? ''}`;
    let character = this.#byKey.get(key);
    if (!character) {
      if (this.#entries.length >= mostHoles) throw new TooComplex();
      character = String.fromCharCode(firstHole + this.#entries.length);
      this.#entries.push({ taints: kept.map(([, taint]) => taint), options });
      this.#byKey.set(key, character);
    }
    return character;
  }
}

/** The holes of a text about which something may be known, each once. */
function distinctHoles(text: string): string {
  if (text.length === 1) return text > hole && text <= lastHole ? text : '';
  const found = text.match(notedHoles);
  return !found ? '' : found.length === 1 ? found[0] : [...new Set(found)].join('');
}
