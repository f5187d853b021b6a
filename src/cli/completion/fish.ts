import {
  spellingsOf,
  type CompletedFlag,
  type Grammar,
  type Production,
  type Values,
  type CompletedWord,
} from './grammar.ts';

export function fishScript({ commands, productions }: Grammar): string {
  return [
    `# Whether the words typed so far, each followed by a space, start with a match of the pattern.
function __skillmoat_after
    set -l words (commandline -opc)
    set -e words[1]
    string match -qr -- "^$argv[1]" (string join '' -- $words' ' '')
end
complete -c skillmoat -e
complete -c skillmoat -f`,
    ...commands.map((word) => rule('(help )?$', offerWord(word))),
    ...productions.flatMap(rulesOf),
  ].join('\n');
}

function rulesOf({ names, subcommand, words, values, flags }: Production): string[] {
  const notSubcommand = words.length > 0 ? `(?!(${words.map(({ word }) => word).join('|')}) )` : '';
  const pattern = `(${names.join('|')}) ${subcommand ? `${subcommand} ` : notSubcommand}`;
  return [
    ...words.map((word) => rule(pattern, offerWord(word))),
    ...(values === 'any' ? [] : [rule(pattern, offerValues(values))]),
    ...flags.map((flag) => rule(pattern, offerFlag(flag))),
    // Fish itself knows only of a flag's first value.
    ...flags.flatMap((flag) =>
      flag.many && flag.values && flag.values !== 'any'
        ? rule(`${pattern}(.* )?(${spellingsOf(flag).join('|')}) ([^- ][^ ]* )+$`, offerValues(flag.values))
        : [],
    ),
  ];
}

function rule(pattern: string, offer: string): string {
  return `complete -c skillmoat -n ${quote(`__skillmoat_after ${quote(pattern)}`)} ${offer}`;
}

function offerWord({ word, help }: CompletedWord): string {
  return `-a ${word} -d ${quote(help)}`;
}

function offerFlag({ long, short, help, values }: CompletedFlag): string {
  return [`-l ${long}`, short && `-s ${short}`, values && `-r ${offerValues(values)}`, `-d ${quote(help)}`]
    .filter(Boolean)
    .join(' ');
}

function offerValues(values: Values): string {
  if (values === 'files') return '-F';
  if (values === 'any') return '-f';
  return `-f -a ${quote(values === 'skills' ? '(skillmoat completion --installed 2>/dev/null)' : values.join(' '))}`;
}

function quote(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
