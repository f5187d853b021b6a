/*
 * From a spelling to files:
 *
 *   spelling or lock entry -> Source (kinds/registry.ts) -> OpenSource -> Offer -> SourcedSkill
 *
 * An offer is a skill that was found, and a sourced skill one that was read: its bundle, and the Origin that a lock keeps.
 */
import type { Bundle, SkillFile } from '../skill/bundle.ts';
import type { Signature } from '../skill/signature/signature.ts';
import type { ReadOptions } from '../skill/tree/read-bundle.ts';
import type { Tree } from '../skill/tree/tree.ts';
import type { Adaptation } from './adapt/adaptation.ts';

export interface GitSource {
  kind: 'git';
  type: 'github' | 'gitlab' | 'git';
  url: string;
  /** `owner/repo`, for github.com. */
  repository?: string;
  ref?: string;
  subpath?: string;
  /** `REF/PATH` from a tree URL. Only the repository's refs tell where a branch with slashes ends. */
  refAndPath?: string;
  /** The X of `owner/repo@X`. */
  skillOrTag?: string;
  skill?: string;
}

/** The lock's record of where one skill came from. */
export interface Origin {
  source: string;
  sourceUrl?: string;
  ref?: string;
  sourceType: string;
  /** The path of SKILL.md in the source. */
  skillPath?: string;
  commit?: string;
  /** What `ref` named when it was pinned. */
  refType?: 'branch' | 'tag' | 'commit';
  pluginName?: string;
  sourceBaseUrl?: string;
  wellKnownDigest?: string;
  version?: string;
  via?: string;
  marketplace?: PluginListing;
  /** The folder of `skillPath` is a plugin, which need not have that file. */
  wholePlugin?: boolean;
  /** For a team's copy of an outside skill, in its submitter's word. Policy can deny the skill by it, and allows nothing by it. */
  copiedFrom?: Pick<Origin, 'source' | 'sourceType' | 'sourceBaseUrl'> & { licence?: string };
}

/** The marketplace that led to a skill in another repository, and that says which commit of it to take. */
export interface PluginListing extends Pick<Origin, 'source' | 'sourceType' | 'ref'> {
  plugin: string;
  /** The marketplace's folder in its source. */
  path?: string;
}

/** A skill that a source holds, before its files are read. */
export interface Offer {
  name: string;
  description: string;
  /** Its folder in the source; `''` for the root. */
  path: string;
  /** Among skills of one name, the lowest is in the most conventional place. */
  rank: number;
  /** Outside the usual places: selected only by name or with `--full-depth`. */
  deep?: boolean;
  internal?: boolean;
  plugin?: string;
  /** Stands for a whole plugin that a marketplace keeps elsewhere. Discovering it by name fetches it and gives its skills. */
  remote?: boolean;
  /** It is a plugin's folder, with its hooks, agents, commands and MCP servers. */
  wholePlugin?: boolean;
}

export interface SourcedSkill {
  name: string;
  bundle: Bundle;
  origin: Origin;
  /** The `skills` CLI's hash of the source folder. */
  computedHash: string;
  /** The git tree of its folder. */
  treeId?: string;
  /** When this version was made, where the source tells. */
  publishedAt?: Date;
  /** Folders of the same source that hold a different skill of this name. */
  namesakes?: string[];
  /** Set if `bundle` is no longer its folder in the source. */
  adaptation?: Adaptation;
  /** Its files before any were brought in or patched, which are what a signature covers. */
  unadapted?: Bundle;
  /** The files that were brought in, as the source has them. */
  outsideFiles?: readonly SkillFile[];
  /** Set if it was just read from a team's server: that server's signature, or none if it does not sign. */
  teamSignatures?: Signature[];
  /** Where it was asked for, that of the nearest folder above it with a licence file: an SPDX expression or `other`. */
  inheritedLicence?: string;
  /** The skills that a team's directory lists as needed by it. Its publisher has followed its references already. */
  listedNeeds?: string[];
  /** Absent until `install/needs/` has followed its references. */
  needs?: Needs;
  /** Where it was read. That can be read further only while the session lasts. */
  foundIn?: OpenSource;
}

/** What a skill's references to the rest of its source came to. */
export interface Needs {
  /** The skills that it needs, by their names in the lock. It goes in with them or not at all. */
  skills: string[];
  /** Set if it comes only because another skill needs it. `place` is the file and line that says so. */
  neededBy?: { name: string; place?: string };
  /** Skills that it merely names, and that are not installed. */
  seeAlso: string[];
  /** The skills that a team's directory lists for it, and that did not come. */
  missing?: string[];
  /** The skills that it needs and that were left out by name. */
  excluded?: string[];
  /** What cannot be made to work, as sentences. */
  unmet: string[];
  /** Why a part of it was not fetched without `--accept`. */
  awaitsConsent?: string;
  /** The skills that it needs were left out on request. */
  noDeps?: boolean;
}

/** One version of a source, ready to be read. */
export interface OpenSource {
  /** For messages. */
  label: string;
  /** Its files, where it is a tree of them. */
  tree?: Tree;
  /** For such a tree, what all its skills have in common. */
  origin?: Origin;
  /** Every skill. Given names, it may leave out skills that cannot be one of them. `'*'` says that all will be read. */
  discover(names?: readonly string[]): Promise<Offer[]>;
  /** The plugins that a marketplace keeps elsewhere, as `remote` offers, less those already fetched. */
  remotePlugins?(): Promise<Offer[]>;
  /** A plugin, whole, and then its skills. */
  plugin?(name: string): Promise<Offer[]>;
  /** The skill at a locked `skillPath`, without a search; `undefined` if it is not there. */
  offerAt?(skillPath: string, name: string): Promise<Offer | undefined>;
  /** Says what will be read, so that it can be fetched at once. */
  announce?(offers: readonly Offer[], options?: ReadOptions): Promise<void>;
  read(offer: Offer, options?: ReadOptions): Promise<SourcedSkill>;
}
