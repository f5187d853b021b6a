import { stemOf } from './terms.ts';

/** Everyday words that people type for one another. A line is one meaning. */
const meanings = `
  presentation slides deck powerpoint pptx keynote
  spreadsheet excel xlsx workbook sheet csv
  document docx doc word
  documentation docs readme manual
  image picture photo illustration graphic pic
  chart graph plot visualization
  diagram flowchart
  video clip movie
  audio sound recording voice speech
  email mail inbox
  message chat
  meeting call
  calendar schedule agenda
  task todo
  ticket issue
  website site webpage web page
  link url
  bug defect error failure crash broken
  debug troubleshoot diagnose investigate
  fix repair resolve
  review audit check critique
  create make build generate write draft
  delete remove
  merge combine join
  convert transform export
  edit modify change update
  search find lookup
  download fetch
  publish post
  deploy release ship
  summarize summary recap digest
  compress shrink
  improve optimize
  performance speed slow faster
  plan roadmap
  setup install configure
  security vulnerability
  login signin authentication auth
  customer client
  competitor competition competitive rival
  price pricing
  ads advertising
  hire recruit
  contract agreement
  database db sql
  repository repo
  kubernetes k8s
  javascript js
  typescript ts
  interface ui frontend`;

let byTerm: Map<string, string[]> | undefined;

export function searchSynonymsOf(term: string): string[] {
  byTerm ??= new Map(
    meanings
      .trim()
      .split('\n')
      .map((line) => [...new Set(line.trim().split(' ').map(stemOf))])
      .flatMap((terms) => terms.map((each) => [each, terms.filter((other) => other !== each)] as const)),
  );
  return byTerm.get(term) ?? [];
}
