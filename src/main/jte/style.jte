@raw
<style>
.plain { --ink: #3d5a80; --wash: #edf1f7; }
.good { --ink: #1a7548; --wash: #e4f4ea; }
.failed { --ink: #667080; --wash: #eef0f3; }
.fault { --ink: #a85d00; --wash: #fff3df; }
.wrong { --ink: #c81e2b; --wash: #fde9ea; }
.series-0 { --ink: #0b62a4; }
.series-1 { --ink: #c25400; }
.series-2 { --ink: #00805f; }
.series-3 { --ink: #a6477f; }
.series-4 { --ink: #5b4bb7; }
.series-5 { --ink: #555; }

body { margin: 0; font: 14px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff; }
header { padding: 16px 28px 12px; background: var(--wash); border-bottom: 3px solid var(--ink); }
header p { margin: 3px 0; max-width: 1100px; }
main { padding: 0 28px 45vh; }
h1 { margin: 0 0 6px; font-size: 23px; }
h1, p, td { overflow-wrap: anywhere; }
#verdict { margin-left: 8px; padding: 2px 12px; border-radius: 5px; font-size: 18px; color: #fff; background: var(--ink); }
h2 { margin: 20px 0 6px; font-size: 16px; }
h3 { margin: 0 0 6px; font-size: 15px; }
.note { margin: 4px 0 8px; font-size: 13px; color: #566070; }
.columns { display: flex; flex-wrap: wrap; gap: 0 32px; }
.columns > section { flex: 1 1 380px; min-width: 0; }
.columns > .story, .columns > .setbacks { flex: 0 1 auto; }

table { border-collapse: collapse; font-size: 13px; }
th { text-align: left; font-weight: 600; color: #566070; }
th, td { padding: 2px 14px 2px 0; vertical-align: top; border-bottom: 1px solid #e8ebf0; }
td:not(:last-child), .states td { white-space: nowrap; font-variant-numeric: tabular-nums; }
.setbacks td, .facts td { white-space: normal; overflow-wrap: break-word; }
pre { margin: 0; padding: 6px; overflow-x: auto; font: 11.5px/1.5 ui-monospace, monospace; background: #f5f6f8; }
summary { cursor: pointer; font-size: 13px; }
.claim { margin: 8px 0; padding: 7px 12px; border-left: 4px solid var(--ink); background: var(--wash); }
.claim b { color: var(--ink); }
.claim p { margin: 2px 0; }
.key { display: inline-block; margin-right: 10px; padding-left: 6px; color: var(--ink); border-left: 10px solid var(--ink); }

.chart { overflow-x: auto; border: 1px solid #dde1e8; border-radius: 6px; }
svg { display: block; font-size: 12px; }
.fold { fill: #f0f2f5; }
.time { fill: #667080; font-size: 11px; font-variant-numeric: tabular-nums; }
.heading { font-size: 13px; font-weight: 700; white-space: pre; }
.lane { stroke: #b9c0cc; }
.guide { stroke: #d5dae2; stroke-dasharray: 2 3; }
.rule { stroke: var(--ink); stroke-dasharray: 6 4; }
.bar, .column, .label, marker { fill: var(--ink); }
.label { paint-order: stroke; stroke: #fff; stroke-width: 5px; stroke-linejoin: round; }
.label.wrong, .label.fault { font-weight: 700; }
.cross { stroke: var(--ink); stroke-width: 2; }
.shade { fill: #f0a030; fill-opacity: .2; }
.shades { opacity: .35; }
.shades .shade { fill-opacity: .5; }
.shades .faint { fill: #8892a2; fill-opacity: .15; }
.net { stroke: #b9c0cc; stroke-width: 5; stroke-linecap: round; }
.node { fill: var(--wash); stroke: var(--ink); }
.wire:not(.plain) .arrow { stroke-width: 2.5; }
.inked { color: var(--ink); }
.inked.fault, .inked.wrong { font-weight: 700; }
#carriers td { vertical-align: middle; white-space: nowrap; }
.answers { display: flex; flex-wrap: wrap; gap: 0 16px; margin-top: 10px; }
.answers > section { flex: 1 1 300px; }
.answers > .wrong { flex-grow: 2; }
.answers h2 { margin: 4px 0; color: var(--ink); }
.answers a { color: inherit; font-weight: 600; text-decoration-color: var(--ink); }
.answers ul { margin: 0; padding-left: 18px; }
.answers li { margin: 5px 0; }
.name { font-weight: 700; }
.arrow { stroke: var(--ink); stroke-width: 1.2; }
.arrow.wrong { stroke-width: 3; }
.lost { stroke-dasharray: 5 4; }
.overlap { fill: #c81e2b; fill-opacity: .13; stroke: #c81e2b; stroke-dasharray: 3 2; }
[data-tn]:not([data-tn="-1"]) { cursor: pointer; }
.bar.chosen { stroke: #111; stroke-width: 2.5; }
.label.chosen { text-decoration: underline; }

.plots { display: flex; flex-wrap: wrap; gap: 0 24px; }
.plots > section { flex: 0 1 min-content; min-width: min(580px, 100%); max-width: 100%; }
.trend { fill: none; stroke: var(--ink); stroke-opacity: .45; }
.whisker, .median, .box { stroke: var(--ink); }
.box { fill: color-mix(in srgb, var(--ink) 22%, white); }
.median { stroke-width: 3; }
tr.wrong, tr.fault { color: var(--ink); background: var(--wash); }

.frames table { margin: 6px 10px; border-collapse: separate; border-spacing: 6px 2px; }
.frames td { border: 0; }
.frames td:nth-child(2) { white-space: normal; min-width: 260px; }
.frames .frame { padding: 2px 10px; min-width: 150px; white-space: pre; border-radius: 4px; background: var(--wash); }
.frame b { display: block; color: var(--ink); }

#detail { position: fixed; inset: auto 0 0; max-height: 40vh; overflow: auto; padding: 12px 28px; background: #fff; box-shadow: 0 -3px 14px #0004; }
#close { float: right; }
.side-by-side { display: flex; gap: 18px; align-items: flex-start; }
.side-by-side pre { flex: 1; }
.bars { width: 100%; }
.bars th { width: 1%; white-space: nowrap; text-align: left; font-weight: 400; }
.bars .bar { position: relative; height: 22px; }
.bar span { position: absolute; box-sizing: border-box; height: 100%; overflow: hidden; font-size: 11px; line-height: 22px; text-indent: 4px; color: var(--ink); background: var(--wash); border-left: 1px solid var(--ink); }
.bar span.wrong { z-index: 1; min-width: 4px; background: var(--ink); }
</style>
@endraw
