/** The helpers and look-ups that the views share. `data` is a `MapData`. */
export function createKit(data) {
  // Control characters and the marks that turn text around are shown, not obeyed.
  const hidden = /(?![\t\n])[\p{Cc}\u061C\u200B\u200E\u200F\u2028-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]/gu;
  const visible = (text) => text.replace(hidden, (found) => `\\u{${found.codePointAt(0).toString(16)}}`);

  /** `name` is a tag with classes, as in `span.badge.good`. Strings become text, never markup. */
  function h(name, attributes, ...children) {
    const [tag, ...classes] = name.split('.');
    const element = document.createElement(tag);
    if (classes.length > 0) element.className = classes.join(' ');
    for (const [key, value] of Object.entries(attributes ?? {})) {
      if (key.startsWith('on')) element.addEventListener(key.slice(2), value);
      else if (value !== false && value !== undefined) element.setAttribute(key, value);
    }
    for (const child of children.flat(Number.POSITIVE_INFINITY)) {
      if (child) element.append(typeof child === 'string' ? visible(child) : child);
    }
    return element;
  }

  function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
    return groups;
  }

  const number = (value) => value.toLocaleString('en');
  const size = (bytes) => (bytes < 1024 ? `${bytes} B` : `${(bytes / 1024).toFixed(1)} KiB`);
  const cellsOf = (launch) => launch.sources.map((at) => data.cells[at]);
  const total = (launch, field) => cellsOf(launch).reduce((sum, cell) => sum + cell[field], 0);
  const findings = groupBy(data.findings, ({ path }) => path);

  /** One segment for each source, and what a limit keeps back past the line of that limit. */
  function bar(launch, scale) {
    const segment = (name, bytes, title) =>
      h(name, { style: `width:${(100 * bytes) / scale}%`, title: visible(title) });
    const sent = cellsOf(launch).filter(({ sentBytes }) => sentBytes > 0);
    const lost = total(launch, 'lostBytes');
    return h(
      'span.bar',
      { 'aria-hidden': true },
      sent.map(({ path, sentBytes }) => segment('i.part', sentBytes, `${path}: ${size(sentBytes)}`)),
      lost > 0 && segment('i.lost', lost, `${size(lost)} not sent`),
      launch.budget && h('i.limit', { style: `left:${(100 * launch.budget.limit) / scale}%` }),
    );
  }

  function headroom(launch) {
    const lost = total(launch, 'lostBytes');
    if (lost > 0) return h('span.ink.bad', null, `${size(lost)} cut`);
    if (!launch.budget) return h('span.soft', null, 'no shared limit');
    const left = Math.max(0, launch.budget.limit - launch.budget.used);
    return h(`span.ink.${left < launch.budget.limit / 10 ? 'warn' : 'good'}`, null, `${size(left)} left`);
  }

  return {
    h,
    groupBy,
    number,
    size,
    cellsOf,
    total,
    bar,
    headroom,
    /** By directory, one launch for each client. */
    launches: groupBy(data.launches, ({ cwd }) => cwd),
    findingsIn: (cell) => findings.get(cell.realPath) ?? findings.get(cell.path) ?? [],
    place: (cwd) => (cwd === '.' ? 'the root' : `${cwd}/`),
    tokens: (launch) => `≈ ${number(Math.ceil(total(launch, 'sentBytes') / 4))} tokens`,
    extent: (launch) => Math.max(1, launch.budget?.limit ?? 0, total(launch, 'sentBytes') + total(launch, 'lostBytes')),
    badge: ({ tone, label, measured }) => h(`span.badge.${tone}${measured ? '.solid' : ''}`, null, label),
  };
}
