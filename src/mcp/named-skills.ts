import { readCatalog, requireSkill, skillAt, type Catalog, type CatalogSkill } from '../catalog/catalog.ts';
import { sharedRoots } from '../catalog/shared.ts';
import { statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';

/** The catalog for a client that asks for one skill after another, each of which must not cost a reading of them all. */
export class NamedSkills {
  readonly #context: Context;
  #paths = new Map<string, string>();
  #stamp = '';

  constructor(context: Context) {
    this.#context = context;
  }

  /** Reads every skill afresh. */
  async catalog(): Promise<Catalog> {
    this.#stamp = this.#stampNow();
    const catalog = await readCatalog(this.#context);
    this.#paths = new Map(catalog.skills.map(({ name, path }) => [name, path]));
    for (const { name, status, reason } of catalog.excluded)
      if (status === 'rejected') this.#context.warn(`${name} is not served: ${reason}`);
    return catalog;
  }

  /** The skill that a name or alias stands for, or an error that says why there is none. */
  async require(name: string): Promise<CatalogSkill> {
    return (await this.#known(name)) ?? requireSkill(await this.catalog(), name);
  }

  /** The skill that had this name at the last reading, as it is now, provided that no folder has come or gone since. */
  async #known(name: string): Promise<CatalogSkill | undefined> {
    const path = this.#paths.get(name);
    const skill =
      path !== undefined && this.#stamp === this.#stampNow() ? await skillAt(this.#context, path) : undefined;
    return skill?.name === name && skill.status === 'loaded' ? skill : undefined;
  }

  #stampNow(): string {
    return sharedRoots(this.#context)
      .map(({ path }) => statOf(`${path}/.`)?.mtimeMs)
      .join();
  }
}
