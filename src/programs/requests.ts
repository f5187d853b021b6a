import { hostOf } from './hosts.ts';
import { isSecretFile } from './places.ts';
import type { Reach } from './program.ts';

const messageEndpoint =
  /^smtps?:|\/\/hooks\.|\/api\/webhooks\/|\/webhookb2\/|chat\.postMessage|\/sendMessage|\/(mail|messages)\/send|\/sendMail|\/Messages\.json|\/emails?$|\/2\/tweets/;
const dropSite =
  /(^|\.)(pastebin\.com|transfer\.sh|0x0\.st|file\.io|paste\.rs|dpaste\.\w+|termbin\.com|catbox\.moe|webhook\.site)$/;
const archive = /\.(zip|tar|t?gz|bz2|xz|7z|sql|dump|db|sqlite3?|bundle)$/;
const deletingEndpoint = /\/(_?delete\w*|destroy|purge\w*)(\/|\?|$)/;

/**
 * The act of an HTTP request, by its method, its address and the files that it carries. Most APIs take queries by
 * POST too, so a POST alone is only contact with a host.
 */
export function requestAct(method: string, addresses: string[], files: string[], uploads = false): Reach['act'] {
  const verb = method.toUpperCase();
  const goesTo = (pattern: RegExp) => addresses.some((address) => pattern.test(address.slice(0, 2048)));
  if (verb === 'GET' || verb === 'HEAD' || verb === 'OPTIONS') return undefined;
  if (verb === 'DELETE' || goesTo(deletingEndpoint)) return ['delete-remote'];
  if (goesTo(messageEndpoint)) return ['send-message'];
  const isDrop = addresses.some((address) => dropSite.test(hostOf(address) ?? ''));
  if (uploads || isDrop || files.some((file) => isSecretFile(file) || archive.test(file))) return ['share'];
  return verb === 'PUT' || verb === 'PATCH' ? ['change-remote'] : undefined;
}
