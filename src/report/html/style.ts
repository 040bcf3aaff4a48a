const LIGHT = `color-scheme: light;
  --page: #f6f5f1; --card: #fff; --sunken: #faf9f6; --rule: #e2dfd6; --text: #1d2126; --soft: #5d646d;
  --accent: #2f55d4; --part: #5c7cea; --part-2: #9db1f4; --on-solid: #fff;
  --good: #14703f; --warn: #8f5600; --bad: #bf2a2a; --info: #2f55d4;`;
const DARK = `color-scheme: dark;
  --page: #101317; --card: #191d23; --sunken: #14181d; --rule: #2c323b; --text: #e6e8eb; --soft: #9aa3ae;
  --accent: #8fa9ff; --part: #6684ee; --part-2: #a9bbf7; --on-solid: #101317;
  --good: #5ccf8f; --warn: #ecb14e; --bad: #ff8a82; --info: #8fa9ff;`;

const FRAME = `
:root { ${LIGHT} }
@media (prefers-color-scheme: dark) { :root:not([data-theme=light]) { ${DARK} } }
:root[data-theme=dark] { ${DARK} }
:root { --sans: Inter, system-ui, sans-serif; --mono: ui-monospace, "JetBrains Mono", Menlo, Consolas, monospace }
* { box-sizing: border-box }
html { scroll-padding-top: 60px }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.5 var(--sans) }
code, pre, .text { font: 12.5px/1.55 var(--mono); font-variant-ligatures: none }
h1, h2, h3, p, dl, dd, pre, ul { margin: 0 }
button, select, input { font: inherit; color: inherit }
button { border: 0; padding: 0; background: none; cursor: pointer; text-align: inherit }
summary { cursor: pointer }
small { display: block; font-size: 11px; font-weight: 400; color: var(--soft) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; border-radius: 4px }
main, footer { max-width: 1640px; margin: 0 auto; padding: 0 28px }
footer { padding-block: 36px; font-size: 12px }
.good { --tone: var(--good) } .warn { --tone: var(--warn) } .bad { --tone: var(--bad) }
.info { --tone: var(--info) } .mute { --tone: var(--soft) }
.soft { color: var(--soft); font-weight: 400 }
.ink { color: var(--tone); font-weight: 600 }
.pad { padding: 12px 16px }
.entry { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
.top { position: sticky; top: 0; z-index: 5; display: flex; flex-wrap: wrap; align-items: center; gap: 4px 16px;
  padding: 10px 28px; background: var(--card); border-bottom: 1px solid var(--rule) }
.brand { display: flex; align-items: center; gap: 6px; font-size: 15px; font-weight: 700 }
.logo { display: grid; gap: 2px; width: 16px; margin-right: 2px }
.logo i { height: 3px; border-radius: 2px; background: var(--accent) }
.logo i:last-child { background: linear-gradient(90deg, var(--accent) 45%, var(--bad) 45%) }
.repository { padding-left: 16px; border-left: 1px solid var(--rule); font-weight: 600; overflow-wrap: anywhere }
.top nav { display: flex; flex-wrap: wrap; margin-left: auto }
.top a { padding: 3px 10px; color: var(--soft); text-decoration: none }
.top a:hover { color: var(--text) }
.quiet { padding: 2px 12px; border: 1px solid var(--rule); border-radius: 6px; color: var(--text) }
.link { color: var(--accent); text-decoration: none } .link:hover { text-decoration: underline }
.hero { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 12px 40px; padding-top: 22px }
.hero > div { flex: 1 1 380px; min-width: 0 }
h1 { font-size: 25px; line-height: 1.25; letter-spacing: -.02em; overflow-wrap: anywhere }
.figures { display: flex; flex-wrap: wrap; gap: 8px 0 }
.figures div { display: flex; flex-direction: column-reverse; padding: 0 22px; border-left: 1px solid var(--rule) }
.figures dd { font-size: 22px; font-weight: 700; line-height: 1.2; color: var(--tone, var(--text)) }
.figures dt { font-size: 12px; color: var(--soft) }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 12px; margin: 22px 0 8px }
h2 { font-size: 17px }
h3 { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 8px; font-size: 14px }`;

const PIECES = `
.card { min-width: 0; background: var(--card); border: 1px solid var(--rule); border-radius: 10px }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 0 10px }
.item { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 6px; margin-bottom: 8px;
  padding: 11px 16px; box-shadow: inset 3px 0 var(--tone); overflow-wrap: anywhere }
.more > summary { padding: 6px 0 10px; color: var(--accent) }
.item summary { color: var(--soft); font-size: 13px }
.badge { display: inline-block; padding: 0 8px; border: 1px dashed color-mix(in srgb, var(--tone) 65%, transparent);
  border-radius: 10px; background: color-mix(in srgb, var(--tone) 8%, transparent); color: var(--tone);
  font: 600 11.5px/18px var(--sans); white-space: nowrap }
.item .badge:not(.solid) { border-color: transparent }
.badge.solid { border: 1px solid var(--tone); background: var(--tone); color: var(--on-solid) }
.count { margin-left: 6px; padding: 0 6px; border-radius: 4px; font-size: 11px; font-weight: 700; white-space: nowrap;
  background: color-mix(in srgb, var(--tone) 12%, transparent); color: var(--tone) }
.frame, .patch { border-radius: 6px; background: var(--sunken); white-space: pre-wrap; overflow-wrap: anywhere }
.frame { padding: 6px 10px }
.number { margin-right: 12px; color: var(--soft) }
mark { background: color-mix(in srgb, var(--tone) 16%, transparent); color: inherit; text-decoration: underline wavy var(--tone) }
.patch span { display: block; padding: 0 10px }
.plus { background: color-mix(in srgb, var(--good) 13%, transparent) }
.minus { background: color-mix(in srgb, var(--bad) 13%, transparent) }
.hunk { color: var(--soft) }
.scroll { overflow: auto; max-height: 70vh }
table { width: 100%; border-spacing: 0 }
.data :is(th, td) { padding: 8px 16px; text-align: left }
.data td { border-top: 1px solid var(--rule) }
.controls { display: flex; flex-wrap: wrap; gap: 8px 12px; padding: 10px 14px; border-bottom: 1px solid var(--rule) }
.controls label { display: grid; flex: 1 1 140px; max-width: 380px; min-width: 0; font-size: 11px; color: var(--soft) }
.controls :is(select, input) { width: 100%; height: 30px; padding: 0 8px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--sunken); color: var(--text); font-size: 13px }
.foot, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px; padding: 7px 14px;
  border-top: 1px solid var(--rule); font-size: 12px }
.bar { position: relative; display: flex; height: 12px; border-radius: 3px; background: color-mix(in srgb, var(--rule) 55%, transparent) }
.bar .part { min-width: 2px; background: var(--part); box-shadow: inset -1px 0 var(--card) }
.bar .part:nth-child(even) { background: var(--part-2) }
.bar .lost { background: repeating-linear-gradient(135deg, var(--bad) 0 2px, color-mix(in srgb, var(--bad) 18%, transparent) 2px 5px) }
.bar .limit { position: absolute; inset-block: -4px; width: 2px; margin-left: -1px; background: var(--text) }
.budgets { padding: 6px 0 }
.budgets button { display: grid; grid-template-columns: minmax(120px, 26%) 1fr 130px 120px; align-items: center; gap: 14px;
  width: 100%; padding: 5px 14px; overflow-wrap: anywhere }
.budgets button > :nth-child(n+3) { text-align: right; font-variant-numeric: tabular-nums }
.budgets button:hover, .grid tbody tr:hover { background: var(--sunken) }`;

const MAP = `
.split { display: grid; grid-template-columns: minmax(0, 8fr) minmax(0, 7fr); gap: 14px }
.map, .pane { display: flex; flex-direction: column; height: clamp(480px, 100vh - 215px, 980px); overflow: hidden }
.rows { flex: 1; overflow: auto; scroll-padding: 52px 0 0 200px }
.grid thead th { position: sticky; top: 0; z-index: 1; padding: 6px; background: var(--card); border-bottom: 1px solid var(--rule);
  font-size: 12.5px; white-space: nowrap }
.grid thead th:first-child { z-index: 2 }
.grid th:first-child { position: sticky; left: 0; background: var(--card); width: 100%; min-width: 200px; padding: 4px 6px 4px 14px; text-align: left; overflow-wrap: anywhere }
.grid tbody th { font-weight: 400; line-height: 1.3 }
.grid tbody code { line-height: 1.3 }
.grid td { padding: 0 3px }
.grid td button { width: 100%; min-width: 84px; padding: 4px; text-align: center; white-space: nowrap }
.grid [aria-selected=true] { border-radius: 6px; background: color-mix(in srgb, var(--accent) 9%, transparent);
  box-shadow: inset 0 0 0 1px var(--accent) }
.none { color: var(--soft) }
.pane > header { display: grid; gap: 3px; padding: 11px 16px 8px; border-bottom: 1px solid var(--rule); overflow-wrap: anywhere }
.pane h3 { font-size: 16px }
.meter { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 14px; margin: 3px 0; font-size: 13px }
.meter .bar { flex: 1 1 160px }
.outline { max-height: 124px; overflow: auto; font-size: 12px }
.outline ul { padding: 0; list-style: none }
.outline ul ul { margin-left: 6px }
.outline li { position: relative; padding-top: 2px }
.outline li li { padding-left: 18px; border-left: 1px solid var(--soft) }
.outline li li:last-child { border-color: transparent }
.outline li li::before { content: ""; position: absolute; top: 0; left: -1px; width: 13px; height: 13px;
  border: solid var(--soft); border-width: 0 0 1px 1px }
.outline .badge { margin: 0 8px }
.outline button:hover code { text-decoration: underline }
.body { flex: 1; overflow: auto; background: var(--sunken) }
details.part > summary { position: sticky; top: 0; z-index: 1; padding: 5px 14px; background: var(--card);
  border-block: 1px solid var(--rule); margin-top: -1px; font-size: 12px; overflow-wrap: anywhere }
details.part > summary code { font-weight: 700 }
details.part > summary .badge { margin: 0 8px }
.text { padding: 6px 0 }
.text details.part { margin: 4px 0 4px 22px; border-left: 2px solid var(--part); font-family: var(--sans) }
.line { display: flex; padding-right: 14px }
.line::before { content: attr(data-line); flex: 0 0 52px; padding-right: 12px; text-align: right; color: var(--soft); box-sizing: border-box }
.line > span { min-width: 0; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4 }
.title { font-weight: 700 }
.sought { background: color-mix(in srgb, var(--accent) 14%, transparent) }
del { color: var(--bad); background: color-mix(in srgb, var(--bad) 7%, transparent); text-decoration-thickness: 1px }
del.stripped { color: var(--soft); background: none }
.frontier, .note { font: 12.5px/1.45 var(--sans); overflow-wrap: anywhere }
.frontier { margin: 6px 0; padding: 4px 14px; background: var(--bad); color: var(--on-solid); font-weight: 600 }
.note { margin: 4px 14px 6px 52px; padding: 5px 10px; border-left: 3px solid var(--tone); border-radius: 0 6px 6px 0;
  background: color-mix(in srgb, var(--tone) 9%, var(--card)) }
.note b { color: var(--tone) }
.body > .note { margin: 0 14px 10px }
.divider { margin-top: 18px; padding: 8px 14px; border-top: 3px double var(--rule); color: var(--soft); font-size: 11px;
  font-weight: 700; letter-spacing: .06em; text-transform: uppercase }
.unsent { min-height: calc(100% - 90px) }
.unsent .line { color: var(--soft) }
@media (max-width: 1000px) {
  main, footer, .top { padding-inline: 14px }
  .top { position: static }
  .split { grid-template-columns: minmax(0, 1fr) }
  .map { height: auto }
  .rows { flex: none; max-height: 60vh; scroll-padding-left: 130px }
  .grid th:first-child { min-width: 130px }
  html { scroll-padding-top: 8px }
  .figures div { padding: 0 12px }
  .budgets button { grid-template-columns: 1fr 1fr; gap: 2px 14px }
}`;

export const STYLE: string = (FRAME + PIECES + MAP).replace(/\n\s*/g, ' ');
