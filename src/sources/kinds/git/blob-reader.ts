import { allPresent, type GitObject, type ObjectReader } from '../../../git/object-reader.ts';
import type { Context } from '../../../settings/context.ts';
import { keepUnpacked, unpackedBlobs } from './unpacked-blobs.ts';

/** Sees each size before the bytes are kept, and may throw. */
export type Admit = (index: number, size: number) => void;

/** What a mirror does for its `BlobReader`. */
export interface BlobStore {
  read: ObjectReader['read'];
  missingAmong(ids: readonly string[]): Promise<string[]>;
  /** Resolves to `false` if the remote would not give them out by id, and everything was fetched instead. */
  fetch(ids: readonly string[]): Promise<boolean>;
  /** Does nothing once the mirror is closed. */
  fetchInBackground(ids: readonly string[]): Promise<unknown>;
  /** Whether a further request costs only a round trip. */
  isConnected(): boolean;
}

/** A second request costs a round trip, in which about this many files would have arrived. */
const leastBlobsToSplit = 250;
/** Scanning takes several times as long as the download, so a small first part keeps it busy until the rest is in. */
const firstPartShare = 1 / 5;

/** Reads a mirror's blobs, and fetches those that it lacks in as few requests as pay. */
export class BlobReader {
  /** The mirror is new, and no blob has been fetched into it. */
  isEmpty: boolean;
  readonly #context: Context;
  readonly #store: BlobStore;
  readonly #announced = new Set<string>();
  #secondPart: Promise<unknown> | undefined;

  constructor(context: Context, store: BlobStore, isEmpty: boolean) {
    this.#context = context;
    this.#store = store;
    this.isEmpty = isEmpty;
  }

  /** Notes blobs that will be read, so that the next fetch brings them too. */
  announce(ids: Iterable<string>): void {
    for (const id of ids) this.#announced.add(id);
  }

  async read(ids: readonly string[], admit: Admit): Promise<GitObject[]> {
    if (ids.length === 0) return [];
    for (const id of ids) this.#announced.delete(id);
    const kept = this.isEmpty ? undefined : unpackedBlobs(this.#context, ids);
    kept?.forEach(({ bytes }, index) => admit(index, bytes.length));
    if (kept) return kept;
    const blobs = await this.#readPacked(ids, admit);
    keepUnpacked(this.#context, blobs);
    return blobs;
  }

  async #readPacked(ids: readonly string[], admit: Admit): Promise<GitObject[]> {
    const found = await this.#store.read(ids, admit);
    const readGapsAfter = async (fetch: (wanted: string[]) => Promise<unknown>) => {
      const gaps = ids.flatMap((_id, index) => (found[index] ? [] : [index]));
      if (gaps.length === 0) return;
      const wanted = gaps.map((index) => ids[index]!);
      await fetch(wanted);
      const fetched = await this.#store.read(wanted, (index, size) => admit(gaps[index]!, size));
      gaps.forEach((gap, index) => (found[gap] = fetched[index]));
    };
    if (this.#secondPart) await readGapsAfter(async () => this.#secondPart);
    await readGapsAfter((wanted) => this.#fetch(wanted));
    return allPresent(found);
  }

  /** Many announced blobs come in two parts, so that the first skills are scanned while the others arrive. */
  async #fetch(wanted: readonly string[]): Promise<void> {
    const ids = [...this.#announced];
    this.#announced.clear();
    const announced = this.isEmpty || ids.length === 0 ? ids : await this.#store.missingAmong(ids);
    const isSplit = announced.length >= leastBlobsToSplit && this.#store.isConnected();
    const later = isSplit ? announced.splice(announced.length * firstPartShare) : [];
    const cameById = await this.#store.fetch([...new Set([...wanted, ...announced])]);
    this.isEmpty = false;
    // Whatever this fails to bring is asked for again when it is read, which raises the failure.
    if (isSplit && cameById) this.#secondPart = Promise.allSettled([this.#store.fetchInBackground(later)]);
  }
}
