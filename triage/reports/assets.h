// The report's style sheet and script. The script only moves and hides what is on the page, and
// never turns text into markup.
#pragma once

#include <string_view>

namespace offtrace::triage {

inline constexpr std::string_view kStyle = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --ink: #1c2127; --faint: #5c6672; --rule: #d5dae0; --panel: #f5f7f9;
  --accent: #1a5fb4; --keyword: #8a2ba8; --literal: #9a4a00; --good: #ccefd4; --bad: #ffd6d3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #15181c; --ink: #e2e6ea; --faint: #9aa4b0; --rule: #343b44; --panel: #1d2228;
    --accent: #7db3f7; --keyword: #d9a0ee; --literal: #f0b070; --good: #1d4a2b; --bad: #662825;
  }
}
body {
  margin: 0 auto; padding: 1.5rem; max-width: 72rem;
  font: 15px/1.5 system-ui, sans-serif; background: var(--page); color: var(--ink);
}
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0; font-size: 1.15rem; overflow-wrap: anywhere; }
h3, figcaption { margin: .8rem 0 .3rem; font-size: .9rem; font-weight: 600; }
a { color: var(--accent); }
.facts, output { margin: .2rem 0; color: var(--faint); }
.pair { display: grid; gap: 0 1.2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 13rem), 1fr)); }
.halves { display: grid; gap: 0 1.2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)); }
figure { margin: 0; max-width: 36rem; }
svg text { font-size: 12px; fill: var(--faint); }
.grid { stroke: var(--rule); }
.curve { fill: none; stroke: var(--accent); stroke-width: 2; }
input { margin: 1rem .8rem .5rem 0; padding: .4rem .6rem; width: min(24rem, 90%); font: inherit; }
.scroll { overflow-x: auto; }
#dark .scroll { max-height: 30rem; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; }
td:nth-child(-n + 4) { white-space: nowrap; }
th button { all: unset; cursor: pointer; white-space: nowrap; }
th button:focus-visible { outline: 2px solid var(--accent); }
th[aria-sort=ascending] button::after { content: " \2191"; }
th[aria-sort=descending] button::after { content: " \2193"; }
.count { text-align: right; font-variant-numeric: tabular-nums; }
section { margin-top: 2rem; padding-top: 1rem; border-top: 2px solid var(--rule); }
pre, code { font: 13px/1.45 ui-monospace, "DejaVu Sans Mono", monospace; }
pre { margin: 0; padding: .6rem .8rem; max-height: 34rem; overflow: auto; background: var(--panel); border-radius: 4px; }
pre.wrapped { white-space: pre-wrap; overflow-wrap: anywhere; }
.program { counter-reset: line; }
.line::before {
  counter-increment: line; content: counter(line);
  display: inline-block; width: 2em; margin-right: 1em; text-align: right; color: var(--faint);
}
.keyword { color: var(--keyword); }
.variable { color: var(--accent); }
.number, .string { color: var(--literal); }
.comment { color: var(--faint); }
mark { color: inherit; background: var(--bad); }
.expected mark { background: var(--good); }
summary { margin-top: .6rem; cursor: pointer; font-weight: 600; font-size: .9rem; }
.caution { padding: .4rem .8rem; background: var(--bad); border-radius: 4px; }
)css";

inline constexpr std::string_view kScript = R"js(
const body = document.querySelector('#findings tbody');
const rows = [...body.rows];
const sectionOf = row => document.getElementById(row.dataset.section);

const filter = document.getElementById('filter');
filter.addEventListener('input', () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const program = sectionOf(row).querySelector('.program');
    const text = [...row.cells, program].map(part => part.textContent).join(' ').toLowerCase();
    row.hidden = sectionOf(row).hidden = !words.every(word => text.includes(word));
  }
  const shown = rows.filter(row => !row.hidden).length;
  document.getElementById('shown').value = shown < rows.length ? `${shown} of ${rows.length}` : '';
});

const headings = [...document.querySelectorAll('#findings th')];
headings.forEach((heading, column) => heading.addEventListener('click', () => {
  const sign = heading.ariaSort === 'ascending' ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
  const key = row => row.cells[column].textContent;
  rows.sort((a, b) => sign * key(a).localeCompare(key(b), 'en', {numeric: true}));
  body.append(...rows);
  document.querySelector('main').append(...rows.map(sectionOf));
}));
)js";

}  // namespace offtrace::triage
