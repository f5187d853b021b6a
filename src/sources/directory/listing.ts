/** A skill in a directory. Its texts are the directory's, unchecked. */
export interface Listing {
  name: string;
  /** `owner/repo`, `team:NAME`, or the address of a site. */
  source: string;
  installs: number;
  /** Its page in the directory. */
  url: string;
}
