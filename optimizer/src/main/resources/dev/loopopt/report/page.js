'use strict';

const PAGE = 200;
const HOTTEST = 8;
const NOTHING_TO_FIX = ['no-gain', 'too-small'];

const $ = selector => document.querySelector(selector);
const data = JSON.parse($('#data').textContent);
const loops = data.rows.map((row, index) => describe(row, index));
const open = new Set(loops.slice(0, 1));

/** Strings among the children become text nodes, so no name can become markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function describe({remark, excerpt}, index) {
  const applied = remark.kind === 'APPLIED';
  const dot = remark.className.lastIndexOf('.');
  const name = `${remark.className.slice(dot + 1)}.${remark.method}${remark.line ? ':' + remark.line : ''}`;
  const packageName = remark.className.slice(0, Math.max(dot, 0));
  const fullName = packageName ? `${packageName}.${name}` : name;
  const what = applied ? remark.passes.join(', ') : remark.detail;
  return {
    ...remark, excerpt, index, applied, name, packageName, fullName, what,
    outcome: applied ? (remark.code === 'kernel' ? `${remark.backend} kernel` : remark.code) : remark.code,
    tone: applied ? 'applied' : NOTHING_TO_FIX.includes(remark.code) ? 'neutral' : 'missed',
    words: [fullName, what, remark.code, remark.backend].join(' ').toLowerCase(),
  };
}

function count(number) {
  return number.toLocaleString('en');
}

function duration(millis) {
  return millis < 1000 ? `${millis} ms` : `${(millis / 1000).toFixed(1)} s`;
}

function numeric(key, title, format) {
  const cell = loop => (loop[key] ? format(loop[key]) : '\u2013');
  return {key, title, cell, className: 'number', hidden: !loops.some(loop => loop[key])};
}

const columns = [
  {key: 'fullName', title: 'Loop', className: '', cell: placeButton},
  {key: 'outcome', title: 'Outcome', className: '', cell: loop => element('span', 'badge', loop.outcome)},
  {key: 'what', title: 'Passes, or what blocked it', className: 'what', cell: loop => loop.what},
  numeric('runs', 'Runs', count),
  numeric('handBacks', 'Hand-backs', count),
  numeric('estimatedMillis', 'Time', duration),
].filter(column => !column.hidden);

let order = {key: 'estimatedMillis', descending: true};
let limit = PAGE;

function placeButton(loop) {
  const button = element('button', 'place', loop.name, element('small', '', loop.packageName));
  button.ariaExpanded = open.has(loop);
  return button;
}

function source(loop) {
  const blocking = Number(/ at line (\d+)$/.exec(loop.detail)?.[1]);
  const lines = loop.excerpt.lines.map((text, offset) => {
    const number = loop.excerpt.firstLine + offset;
    const line = element('span', number === blocking ? 'line blocks' : 'line', text + '\n');
    line.dataset.line = number;
    return line;
  });
  return element('div', 'source', element('h3', '', loop.excerpt.file), element('pre', '', ...lines));
}

function details(loop) {
  const facts = element('div', '');
  if (loop.advice) {
    facts.append(element('h3', '', 'What you could change'), element('p', '', loop.advice));
  }
  if (loop.applied) {
    const guards = loop.guards.map(guard => element('li', '', guard));
    facts.append(element('h3', '', 'Guards'), guards.length ? element('ul', '', ...guards) : element('p', '', 'None'));
  }
  const cell = element('td', '', element('div', 'panels', ...(loop.excerpt ? [source(loop)] : []), facts));
  cell.colSpan = columns.length;
  return element('tr', 'details', cell);
}

function rows(loop) {
  const row = element('tr', `loop ${loop.tone}`, ...columns.map(column => element('td', column.className, column.cell(loop))));
  row.onclick = () => {
    if (open.delete(loop)) {
      row.nextSibling.remove();
    } else {
      open.add(loop);
      row.after(details(loop));
    }
    row.querySelector('.place').ariaExpanded = open.has(loop);
  };
  return open.has(loop) ? [row, details(loop)] : [row];
}

const collator = new Intl.Collator('en', {numeric: true});

function compare(first, second) {
  const [a, b] = [first[order.key], second[order.key]];
  const difference = typeof a === 'number' ? a - b : collator.compare(a, b);
  return (order.descending ? -difference : difference) || second.applied - first.applied || first.index - second.index;
}

function drawTable() {
  const terms = $('#search').value.toLowerCase().split(/\s+/);
  const outcome = $('#outcome').value;
  const shown = loops
    .filter(loop => ['', loop.kind, loop.outcome].includes(outcome) && terms.every(term => loop.words.includes(term)))
    .sort(compare);
  $('tbody').replaceChildren(...shown.slice(0, limit).flatMap(rows));
  $('#count').textContent = `${count(shown.length)} of ${count(loops.length)} loops`;
  $('#more').hidden = shown.length <= limit;
  for (const column of columns) {
    column.header.ariaSort = column.key !== order.key ? null : order.descending ? 'descending' : 'ascending';
  }
}

function filter(search, outcome) {
  $('#search').value = search;
  $('#outcome').value = outcome;
  limit = PAGE;
  drawTable();
}

function drawChart(section, bars) {
  const longest = Math.max(...bars.map(bar => bar.value));
  section.hidden = bars.length === 0;
  section.querySelector('.bars').append(...bars.map(bar => {
    const fill = element('span', 'fill');
    fill.style.width = `${100 * bar.value / longest}%`;
    const button = element('button', `bar ${bar.tone}`, element('span', 'label', bar.label), fill, element('span', 'number', bar.text));
    button.title = bar.title;
    button.onclick = bar.select;
    return button;
  }));
}

function drawHottest() {
  const hottest = loops.filter(loop => loop.estimatedMillis > 0).sort(compare).slice(0, HOTTEST);
  drawChart($('#hottest'), hottest.map(loop => ({
    label: loop.name, title: `${loop.fullName}: ${loop.outcome}`, tone: loop.tone,
    value: loop.estimatedMillis, text: duration(loop.estimatedMillis),
    select: () => {
      open.add(loop);
      filter(loop.fullName, '');
    },
  })));
}

function drawOutcomes() {
  const groups = new Map();
  for (const loop of loops) {
    groups.set(loop.outcome, {...loop, size: (groups.get(loop.outcome)?.size ?? 0) + 1});
  }
  const sorted = [...groups.values()].sort((a, b) => b.applied - a.applied || b.size - a.size);
  $('#outcome').append(...sorted.map(group => new Option(group.outcome, group.outcome)));
  drawChart($('#outcomes'), sorted.map(group => ({
    label: group.outcome, title: group.advice, tone: group.tone, value: group.size, text: count(group.size),
    select: () => filter('', group.outcome),
  })));
}

function drawHeaders() {
  for (const column of columns) {
    column.header = element('th', column.className, element('button', '', column.title));
    column.header.onclick = () => {
      const descending = order.key === column.key ? !order.descending : column.className === 'number';
      order = {key: column.key, descending};
      drawTable();
    };
    $('thead tr').append(column.header);
  }
}

const optimized = loops.filter(loop => loop.applied).length;
$('#summary').textContent = loops.length
  ? `${count(optimized)} of ${count(loops.length)} loops optimized`
  : 'No loop was considered: none was hot, or the filters left all of them out.';
$('#notes').append(...data.notes.map(note => element('li', '', note)));
$('#loops').hidden = loops.length === 0;
$('#search').oninput = $('#outcome').onchange = () => filter($('#search').value, $('#outcome').value);
$('#more').onclick = () => {
  limit += PAGE;
  drawTable();
};
drawHeaders();
drawHottest();
drawOutcomes();
drawTable();
