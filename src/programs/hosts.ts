import { hole, isDynamic } from './shell/word.ts';

const withoutHost = /^(file|data|unix|about|blob):/i;
const authorityPart = /^(?:[\w+.\ue000-\uf8ff-]+:\/\/)?([^/?#\\\s]*)/;
const beforePort = /^(?:\[[^\]]*\]|[^:]*)/;
const validHost = /^(?:[\w\u00c0-\ud7ff][\w\u00c0-\ud7ff.-]*|\[[\da-fA-F:.]+\])$/;
const ownHost = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|::1)$/;
const transferUrl = /^(git\+)?(https?|wss?|s?ftps?|ssh|git):\/\//i;

/**
 * The lower-case host of a URL, `user@host:path` or `host:port`. It is {@link hole} if it is built at run time, and
 * undefined if the text names none.
 */
export function hostOf(address: string): string | undefined {
  const trimmed = address
    .trimStart()
    .slice(0, 2048)
    .replace(/^jdbc:/, '');
  if (withoutHost.test(trimmed)) return undefined;
  const authority = authorityPart.exec(trimmed)![1]!;
  const host = beforePort.exec(authority.slice(authority.lastIndexOf('@') + 1))![0];
  if (isDynamic(host)) return hole;
  return validHost.test(host) ? host.toLowerCase().replace(/\.$/, '') : undefined;
}

export function isThisMachine(host: string): boolean {
  return ownHost.test(host);
}

const anyUrl = /^(?:jdbc:)?([a-z][a-z\d+.-]{1,30}):\/\/([^/?#]{0,300})/i;
/** What follows these is a bucket, a file or a name inside one program. */
const schemesWithoutHost = /^(s3a?|gs|az|abfss?|r2|file|fileb|unix|sqlite3?|duckdb|op|skill|vscode|chrome|res|asset)$/i;

/** Whether it is a URL of any scheme that names a host, as `postgres://db.example/app` does and `s3://bucket` does not. */
export function isAddressUrl(text: string): boolean {
  const [, scheme, authority = ''] = anyUrl.exec(text) ?? [];
  if (!scheme || schemesWithoutHost.test(scheme)) return false;
  return isUrl(text) || isDynamic(authority) || /\.|localhost/.test(authority.slice(authority.lastIndexOf('@') + 1));
}

const hostName = /^([\w-]+@)?(([\w-]+\.)+[a-z]{2,}|\d+(\.\d+){3})(:\d+)?$/i;
const fileName = /\.([cm]?[jt]sx?|json|ya?ml|toml|py|sh|txt|md|conf|sock)$/;

/** Whether a value that is meant as an address spells out a host. */
export function namesHost(value: string): boolean {
  if (value.length > 2048 || isDynamic(hostOf(value) ?? '')) return false;
  return isAddressUrl(value) || (hostName.test(value) && !fileName.test(value));
}

export function isUrl(text: string): boolean {
  return transferUrl.test(text);
}
