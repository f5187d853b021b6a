import { pageStyle } from '../../review/page/page-style.ts';

export const resultPageStyle = `${pageStyle}
body { max-width: 76rem }
.withSkill { --tone: var(--link) } .baseline { --tone: light-dark(#7d8590, #8b949e) }
.lead { margin: 1rem 0; padding: .6rem 1rem; border-left: 3px solid var(--tone); background: var(--panel) }
.lead p:first-child { font-size: 1.1rem; font-weight: 600 }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .9rem .4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: middle }
thead th { color: var(--soft); font-size: .8rem; font-weight: 500; white-space: nowrap } tbody th { font-weight: 400; min-width: 9rem }
td { white-space: nowrap } td.chart { width: 22%; min-width: 8rem }
svg { display: block; width: 100%; height: 16px; overflow: visible }
svg .track { fill: var(--panel); stroke: var(--line) } svg .value { fill: var(--tone) } svg line { stroke: var(--text); stroke-width: 1.5 }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 1.5rem; margin-top: 1rem }
.sides h4 { margin: 0; padding-bottom: .3rem; border-bottom: 2px solid var(--tone) } h5 { margin: .7rem 0 0; color: var(--soft); font-weight: 500 }
.case { margin-top: 2rem } .case li { margin: .3rem 0 }
pre { max-height: 24rem; padding: .5rem .7rem; overflow: auto } img { max-width: 100% }
blockquote { margin: .5rem 0; padding-left: .8rem; border-left: 3px solid var(--line); color: var(--soft); white-space: pre-wrap }
`;
