import { layerRefusingHost } from '../../policy/policy.ts';
import { readSmallFile } from '../acts/small-file.ts';
import type { Examined } from './examine.ts';

const link = /https?:\/\/([a-z\d][a-z\d.-]{1,200}[a-z])(?![\w@.-]*[\w@])/gi;
const mostPages = 100;
const mostHosts = 200;

/** The sites that a skill's pages link to, as far as policy allows them. A skill that quotes attacks cites none. */
export function citedHosts({ known, report, policy }: Examined): string[] {
  if (report.findings.some(({ rule }) => rule === 'quoted-attack')) return [];
  const pages = report.files.filter(({ type }) => type === 'markdown').slice(0, mostPages);
  const hosts = pages.flatMap(({ path }) =>
    [...readSmallFile(`${known.folder}/${path}`).matchAll(link)].map(([, host]) => host!.toLowerCase()),
  );
  const sites = [...new Set(hosts.map((host) => host.replace(/^(www|docs)\./, '')))].slice(0, mostHosts);
  return sites
    .flatMap((site) => [site, `www.${site}`, `docs.${site}`])
    .filter((host) => !layerRefusingHost(policy, host));
}
