export const pageStyle = `
:root { color-scheme: light dark; --text: light-dark(#1c2128, #e3e7ec); --soft: light-dark(#59636e, #9aa4af);
  --page: light-dark(#fff, #14171b); --panel: light-dark(#f6f7f9, #1c2026); --line: light-dark(#dde1e6, #30363e);
  --link: light-dark(#0b5cc2, #74b1ff) }
.pass { --tone: light-dark(#17753a, #5cc882) } .notice { --tone: var(--soft) } .consent, .grave { --tone: light-dark(#8a5a00, #e5b24a) }
.incomplete { --tone: light-dark(#7a3fc0, #c39bf5) } .block { --tone: light-dark(#c0212d, #ff8a8a) }
* { box-sizing: border-box }
body { margin: 0 auto; padding: 2rem 1rem; max-width: 64rem; font: 15px/1.5 system-ui, sans-serif; color: var(--text);
  background: var(--page); overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.6rem } h2 { margin: 2rem 0 .5rem; font-size: 1.05rem } h3 { margin: 0; font-size: 1rem }
p { margin: .4rem 0 } a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; unicode-bidi: plaintext }
small, footer, dt { color: var(--soft); font-weight: 400 }
article + article, nav + article, footer { margin-top: 2.5rem; padding-top: 1.5rem; border-top: 1px solid var(--line) }
.level { padding: .1rem .55rem; border: 1px solid; border-radius: 1rem; color: var(--tone); font-size: .8rem; font-weight: 600;
  vertical-align: middle; white-space: nowrap }
dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: .2rem 1.25rem; margin: 1rem 0 } dd { margin: 0 }
ul { margin: .4rem 0; padding: 0; list-style: none } dd ul { margin: 0 }
.summary { margin: 1rem 0 } .summary li { padding: .3rem .8rem; border-left: 3px solid var(--tone, var(--line)) }
.summary strong { color: var(--tone, inherit); font-weight: 600 }
.finding { margin: .6rem 0; padding: .7rem 1rem; border-left: 3px solid var(--tone); background: var(--panel) }
details { border-top: 1px solid var(--line) } summary { padding: .4rem 0; cursor: pointer } summary small { margin-left: .5rem }
pre { margin: .3rem 0 .8rem; padding: .5rem 0; background: var(--panel); white-space: pre-wrap }
pre > span { display: block; min-height: 1.5em; padding: 0 .5rem 0 4.2rem; text-indent: -4.2rem }
pre > span::before { content: attr(data-line); display: inline-block; width: 3.2rem; margin-right: 1rem; text-indent: 0;
  text-align: right; color: var(--soft) }
pre > span[class] { background: color-mix(in srgb, var(--tone) 14%, transparent) } :target { outline: 2px solid var(--link) }
mark { padding: 0 .25rem; border-radius: 3px; background: light-dark(#c0212d, #ff8a8a); color: var(--page) }
`;
