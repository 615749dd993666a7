// Polls dashboard.json and draws it. Text from the server may be a player's, so it only ever becomes text nodes.
"use strict";

const POLL_MS = 1000;
const LOBBY_POLL_MS = 3000;
const KEPT_MS = 15 * 60 * 1000;
const TONES = {
  ready: "green", starting: "blue", draining: "amber", behind: "amber", hung: "red", frozen: "red", silent: "red",
  outage: "red", open: "green", closed: "amber",
  scaling: "blue", restart: "amber", reload: "green", error: "red", cluster: "violet",
};

let points = [];
let rangeSeconds = 300;

/** A young server's history fills the charts, rather than their last corner. */
const spanSeconds = () => Math.min(rangeSeconds, Math.max(60, (points.at(-1)?.at_ms - points[0]?.at_ms) / 1000 || 0));

const byId = id => document.getElementById(id);
const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const digits = value => String(Number(value.toPrecision(3)));
const clock = ms => new Date(ms).toLocaleTimeString([], {hourCycle: "h23"});

function count(value) {
  if (value >= 1e6) return `${digits(value / 1e6)}M`;
  if (value >= 1e4) return `${digits(value / 1e3)}k`;
  return value.toLocaleString("en", {maximumFractionDigits: value < 10 ? 1 : 0});
}

function time(ms) {
  if (ms == null) return "–";
  if (ms === 0) return "0";
  if (ms < 1) return `${Math.round(ms * 1000)} µs`;
  return ms < 1000 ? `${digits(ms)} ms` : `${digits(ms / 1000)} s`;
}

function age(ms) {
  const minutes = Math.floor(ms / 60000);
  if (minutes >= 1440) return `${Math.floor(minutes / 1440)} d ${Math.floor(minutes / 60) % 24} h`;
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min` : `${Math.floor(ms / 1000)} s`;
}

const mebibytes = bytes => `${Math.round(bytes / 2 ** 20)} MiB`;
const percent = value => `${Math.round(value)}%`;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const pill = word => element("span", `pill ${TONES[word] ?? ""}`, word);
const flagged = (value, tone) => element("span", value > 0 ? `toned ${tone}` : "quiet", count(value));

function bar(share, tone, label) {
  const fill = element("i", tone);
  fill.style.width = percent(100 * Math.min(share || 0, 1));
  return element("span", "", element("span", "bar", fill), label);
}

/** Leaves the page alone while the reader has text selected in that part of it. */
function show(id, ...nodes) {
  const selection = getSelection();
  if (selection.isCollapsed || !byId(id).contains(selection.anchorNode)) byId(id).replaceChildren(...nodes);
}

/** A column is [heading, cell]; a heading that starts with "<" aligns left. */
function table(id, rows, whenEmpty, columns, rowClass = () => "") {
  const align = heading => (heading.startsWith("<") ? "left" : "");
  const head = element("tr", "", ...columns.map(([heading]) => element("th", align(heading), heading.replace("<", ""))));
  const body = rows.map(row =>
    element("tr", rowClass(row), ...columns.map(([heading, cell]) => element("td", align(heading), cell(row)))));
  show(id, rows.length ? element("table", "", head, ...body) : element("p", "empty", whenEmpty));
}

/** A card with the present readings over their chart; under the cursor it shows the readings of that moment. */
class Chart {
  constructor(title, series) {
    this.series = series;
    this.readings = element("div", "readings");
    const holder = element("div", "plot");
    byId("charts").append(element("section", "", element("h2", "", title), this.readings, holder));

    const axis = {stroke: () => colour("quiet"), font: "11px system-ui, sans-serif", ticks: {show: false}, gap: 4};
    const size = () => ({width: holder.clientWidth, height: 150});
    const fromZero = {range: (plot, min, max) => [0, max > 0 ? max * 1.12 : 1]};
    this.plot = new uPlot({
      ...size(),
      padding: [12, 8, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false, y: false}, sync: {key: "all"}},
      scales: {x: {range: (plot, min, max) => [max - spanSeconds(), max]}, y: fromZero, own: fromZero},
      axes: [
        {...axis, size: 26, space: 70, grid: {show: false}, values: (plot, ticks) => ticks.map(Chart.tick)},
        {
          ...axis, size: 54, space: 26, grid: {stroke: () => colour("line"), width: 1},
          values: (plot, ticks) => ticks.map(series[0].format),
        },
      ],
      series: [{}, ...series.map(({tone, scale = "y"}, i) => ({
        scale,
        width: i === 0 ? 2 : 1.25,
        stroke: () => colour(tone),
        fill: i === 0 ? plot => Chart.fade(plot, colour(tone)) : undefined,
        points: {show: false, filter: Chart.lonePoints},
      }))],
      hooks: {setCursor: [() => this.read()]},
    }, [[], ...series.map(() => [])], holder);
    new ResizeObserver(() => this.plot.setSize(size())).observe(holder);
  }

  static tick(seconds) {
    return clock(seconds * 1000).slice(0, spanSeconds() > 240 ? 5 : 8);
  }

  static fade(plot, tone) {
    const gradient = plot.ctx.createLinearGradient(0, 0, 0, plot.ctx.canvas.height);
    gradient.addColorStop(0, `${tone}55`);
    gradient.addColorStop(1, `${tone}00`);
    return gradient;
  }

  /** A value between two gaps has no line to show it. */
  static lonePoints(plot, series) {
    const values = plot.data[series];
    return [...values.keys()].filter(i => values[i] != null && values[i - 1] == null && values[i + 1] == null);
  }

  draw(totals = this.totals) {
    this.totals = totals;
    const shown = points.filter(point => point.at_ms >= points.at(-1).at_ms - rangeSeconds * 1000);
    this.plot.setData([
      shown.map(point => point.at_ms / 1000),
      ...this.series.map(({key}) => shown.map(point => point.totals[key])),
    ]);
    this.read();
  }

  read() {
    const at = this.plot?.cursor.idx;
    this.readings.replaceChildren(...this.series.map(({key, label, tone, format}, i) => {
      const value = at == null ? this.totals?.[key] : this.plot.data[i + 1][at];
      return element("span", tone, element("b", "", value == null ? "–" : format(value)), label);
    }));
  }
}

const charts = [
  new Chart("Connections", [
    {key: "connections", label: "open", tone: "blue", format: count},
    {key: "online", label: "players", tone: "green", format: count},
  ]),
  new Chart("Calls per second", [
    {key: "call_rate", label: "answered", tone: "green", format: count},
    {key: "error_rate", label: "errors", tone: "amber", format: count},
    {key: "fault_rate", label: "faults", tone: "red", format: count},
  ]),
  new Chart("Latency", [
    {key: "p99_ms", label: "p99", tone: "violet", format: time},
    {key: "median_ms", label: "median", tone: "blue", format: time},
  ]),
  new Chart("Queue delay", [
    {key: "queue_delay_ms", label: "mean", tone: "amber", format: time},
    {key: "waiting", label: "waiting", tone: "blue", format: count, scale: "own"},
  ]),
];

function drawGames({games}) {
  byId("network").hidden = games.length === 0;
  table("games", [...games].sort((a, b) => b.online - a.online), "", [
    ["<Game", game => game.name],
    ["<State", game => pill(game.outage ? "outage" : "ready")],
    ["Players", game => count(game.online)],
    ["Connections", game => count(game.connections)],
    ["Waiting", game => flagged(game.waiting, "amber")],
    ["Calls/s", game => count(game.call_rate)],
    ["Errors/s", game => count(game.error_rate)],
    ["Faults/s", game => flagged(game.fault_rate, "red")],
    ["Latency p99", game => time(game.p99_ms)],
  ], game => (game.connections + game.call_rate > 0 ? "" : "quiet"));
}

/** Its numbers come as text, since a pid may have 64 bits. */
function drawLobbies(games) {
  const gameColumn = games.some(each => each.game) ? [["<Game", row => row.game]] : [];
  const rows = part => games.flatMap(each => part(each).map(row => ({...row, game: each.game})));
  const total = games.reduce((sum, each) => sum + Number(each.lobbies?.total ?? 0), 0);
  byId("playing").hidden = !games.some(each => each.lobbies);
  byId("lobby-count").textContent = `${count(total)} in all; up to 50 of each game, fullest first`;
  table("lobbies", rows(each => each.lobbies?.lobbies ?? []), "There is no lobby.", [
    ...gameColumn,
    ["Lobby", lobby => lobby.id],
    ["Mode", lobby => lobby.game_mode],
    ["Seats", lobby => lobby.seats],
    ["<State", lobby => pill(lobby.open ? "open" : "closed")],
    ["<Participants", ({participants}) => participants.slice(0, 4).join(", ") + (participants.length > 4 ? ", …" : "")],
  ]);
  byId("online").hidden = games.length === 0;
  table("players", rows(each => each.players), "Nobody is on this node.", [
    ...gameColumn,
    ["<Pid", player => player.pid],
    ["Online for", player => age(Number(player.age_ms))],
    ["Calls", player => count(Number(player.calls))],
    ["Round trip", player => time(Number(player.round_trip_ms) || null)],
  ]);
}

function drawMethods({games, methods, pools}) {
  const gameColumn = games.length ? [["<Game", m => m.game]] : [];
  const heaviest = Math.max(1, ...methods.map(method => method.load));
  const atFault = new Set(pools.filter(pool => pool.behind).map(pool => methods.find(m => m.pool === pool.name)));
  table("methods", methods, "No method has been called yet.", [
    ...gameColumn,
    ["<Method", m => element("span", atFault.has(m) ? "toned amber" : "", m.name)],
    ["<Handlers busy", m => bar(m.load / heaviest, atFault.has(m) ? "amber" : "blue", count(m.load))],
    ["Waiting", m => flagged(m.waiting, "amber")],
    ["Calls/s", m => count(m.call_rate)],
    ["In handler", m => time(m.handler_ms)],
    ["Latency p99", m => time(m.p99_ms)],
    ["Calls", m => count(m.calls)],
    ["Refused", m => count(m.errors - m.faults)],
  ], m => (m.call_rate + m.running + m.waiting > 0 ? "" : "quiet"));
  const failing = methods.filter(m => m.faults > 0).sort((a, b) => b.fault_rate - a.fault_rate || b.faults - a.faults);
  table("failing", failing, "No call has met a fault.", [
    ...gameColumn,
    ["<Method", m => m.name],
    ["Faults/s", m => flagged(m.fault_rate, "red")],
    ["Faults", m => count(m.faults)],
    ["Of its calls", m => (m.faults < m.calls / 100 ? "<1%" : percent(100 * m.faults / m.calls))],
  ]);
}

function drawWorkers({pools, workers}) {
  const rows = pools.flatMap(pool => [pool, ...workers.filter(worker => worker.pool === pool.name)]);
  const either = (ofPool, ofWorker) => row => (row.pid ? ofWorker(row) : ofPool(row));
  table("workers", rows, "There is no pool.", [
    ["<Pool / worker", either(pool => pool.name, worker => element("span", "member", `pid ${worker.pid}`))],
    ["<State", either(pool => (pool.behind ? pill("behind") : ""), worker => pill(worker.state))],
    ["<Threads", r => bar(r.busy_threads / r.threads, r.busy_threads < r.threads ? "blue" : "amber",
      `${r.busy_threads}/${r.threads}`)],
    ["Waiting", either(pool => flagged(pool.waiting, "amber"), () => "")],
    ["In flight", r => count(r.in_flight)],
    ["Calls/s", r => count(r.call_rate)],
    ["Queue delay", r => time(r.queue_delay_ms)],
    ["CPU", either(() => "", worker => percent(worker.cpu))],
    ["Heap", either(() => "", worker => mebibytes(worker.heap_bytes))],
  ], either(() => "group", () => ""));
}

function drawNodes(nodes) {
  byId("cluster").hidden = nodes.length === 0;
  table("nodes", nodes, "", [
    ["<Node", node => element("span", "", node.name, element("span", "quiet", node.self ? " (this one)" : ""))],
    ["<State", node => pill(node.state)],
    ["<Address", node => node.address],
    ["Players", node => count(node.online)],
  ]);
}

function drawNotes(notes) {
  const items = [...notes].sort((a, b) => b.at_ms - a.at_ms).map(note => element("li", "",
    element("time", "quiet", clock(note.at_ms)),
    pill(note.topic.toLowerCase()),
    element("p", "", note.text, element("span", "quiet", note.count > 1 ? ` · logged ${count(note.count)} times` : ""))));
  show("notes", ...(items.length ? items : [element("li", "empty", "Nothing has happened yet.")]));
}

function setHealth(word, tone) {
  byId("health").textContent = word;
  byId("health").className = `pill ${tone}`;
  document.body.classList.toggle("stale", word === "unreachable");
}

function draw({now_ms, front, store_available, activity, alerts, notes, nodes, points: fresh}) {
  points = [...points, ...fresh].filter(point => now_ms - point.at_ms <= KEPT_MS);
  const health = !front.ready ? "not ready" : !store_available ? "store unavailable" : front.draining ? "draining" : "ready";
  setHealth(health, TONES[health] ?? "red");
  show("front", [
    `front pid ${front.pid}`, `up ${age(front.uptime_ms)}`,
    `CPU ${percent(activity.totals.front_cpu)}`, `heap ${mebibytes(front.heap_bytes)}`,
  ].join(" · "));
  show("alerts", ...alerts.map(alert => element("p", "", alert)));
  charts.forEach(chart => chart.draw(activity.totals));
  drawGames(activity);
  drawMethods(activity);
  drawWorkers(activity);
  drawNodes(nodes);
  drawNotes(notes);
}

async function fetchView() {
  try {
    const response = await fetch(`dashboard.json?since=${points.at(-1)?.at_ms ?? 0}`);
    if (response.status === 403) show("alerts", element("p", "", await response.text()));
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

async function poll() {
  const view = await fetchView();
  // A tab that nobody sees costs the server nothing, and catches up when it is shown.
  const next = () => (document.hidden ? document.addEventListener("visibilitychange", poll, {once: true}) : poll());
  setTimeout(next, POLL_MS);
  if (view) draw(view);
  else setHealth("unreachable", "red");
}

for (const button of byId("ranges").children) {
  button.addEventListener("click", () => {
    rangeSeconds = Number(button.value);
    for (const other of byId("ranges").children) other.setAttribute("aria-pressed", other === button);
    charts.forEach(chart => chart.draw());
  });
}

poll();

/** Each request costs the workers a query, so a page that nobody sees makes none. */
async function pollLobbies() {
  try {
    if (!document.hidden) drawLobbies(await (await fetch("lobbies.json")).json());
  } catch {
    // The other poll shows that the server is out of reach.
  }
  setTimeout(pollLobbies, LOBBY_POLL_MS);
}

pollLobbies();
