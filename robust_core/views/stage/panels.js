// The stage's parts that only show things. See parts.py and panels.py. Users' text is only ever set as text.
const DASHES = { solid: "", dot: "2 3", dash: "6 3", longdash: "11 3", dashdot: "7 3 2 3" };

function addShape(into, tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return into ? into.appendChild(shape) : shape;
}

const PANELS = {
  group(stage, { name }) {
    const root = add(null, "div", `rr-group rr-${name}`);
    return { root, update: ({ parts }) => drawParts(root, parts, stage) };
  },

  fold(stage, { name }) {
    const root = add(null, "details", "rr-fold");
    add(root, "summary", "", name);
    const inside = add(root, "div", "rr-group");
    return { root, update: ({ parts }) => drawParts(inside, parts, stage) };
  },

  text(stage, { name }) {
    const root = add(null, "div", `rr-${name}`);
    return { root, update: whenChanged(({ text }) => (root.textContent = text)) };
  },

  graph(stage, { picks }) {
    const root = add(null, "div", "rr-picture");
    let graph;
    const draw = whenChanged((view) => {
      graph ??= mountGraph(root, picks && ((items) => stage.settle({ focus: items.join("-"), cycle: "" })));
      graph.update(view);
    });
    return { root, update: ({ view }) => draw(view) };
  },

  bars(stage, { name }) {
    const root = add(null, "table", `rr-bars rr-${name}`);
    const update = whenChanged(({ heads, rows, scale }) => {
      root.replaceChildren();
      const top = add(root, "tr");
      for (const [head, help] of [["", ""], ...heads]) add(top, "th", "", head).title = help;
      for (const { label, help = "", bars, ticks = [], cells = [] } of rows) {
        const row = add(root, "tr");
        add(row, "th", "", label).title = help;
        const plot = add(row, "td", "rr-plot");
        for (const [value, text, colour] of bars) {
          const line = add(plot, "div");
          add(line, "span", "rr-value", text);
          const track = add(line, "span", "rr-track");
          Object.assign(add(track, "i", "rr-bar").style, { width: `${(100 * value) / scale}%`, background: colour });
          for (const tick of ticks) add(track, "i", "rr-tick").style.left = `${(100 * tick) / scale}%`;
        }
        for (const cell of cells) add(row, "td", "", cell);
      }
    });
    return { root, update };
  },

  curve() {
    const root = add(null, "div", "rr-curve");
    const [width, height, left, top, bottom] = [330, 190, 30, 20, 158];
    const update = whenChanged(({ lines, at, least }) => {
      root.replaceChildren();
      const svg = addShape(root, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Each method's error as γ rises" });
      const most = Math.ceil(Math.max(least, ...lines.flatMap(({ points }) => points.map(([, error]) => error))) / least) * least;
      const x = (gamma) => left + (gamma / 0.5) * (width - left - 10), y = (error) => bottom - (error / most) * (bottom - top);
      for (const error of [0, most / 2, most]) {
        addShape(svg, "path", { d: `M${left} ${y(error)}H${x(0.5)}`, class: "rr-rule" });
        addShape(svg, "text", { x: left - 5, y: y(error), "text-anchor": "end" }, error);
      }
      for (const gamma of [0, 0.1, 0.2, 0.3, 0.4, 0.5]) addShape(svg, "text", { x: x(gamma), y: bottom + 11 }, gamma);
      addShape(svg, "text", { x: 0, y: 7, "text-anchor": "start" }, "Error");
      addShape(svg, "text", { x: x(0.25), y: height - 7 }, "Corruption rate, γ");
      addShape(svg, "path", { d: `M${x(at)} ${top}V${bottom}`, class: "rr-rule" });
      const key = add(root, "div", "rr-key");
      for (const { label, colour, dash, points } of lines) {
        const pen = { stroke: colour, "stroke-dasharray": DASHES[dash], "stroke-width": 2, fill: "none" };
        addShape(svg, "polyline", { points: points.map(([gamma, error]) => [x(gamma), y(error)]).join(" "), ...pen });
        for (const [gamma, error] of points) if (gamma === at) addShape(svg, "circle", { cx: x(at), cy: y(error), r: 3.5, fill: colour });
        const entry = add(key, "span");
        addShape(addShape(entry, "svg", { width: 20, height: 8 }), "path", { d: "M0 4h20", ...pen });
        entry.append(label);
      }
    });
    return { root, update };
  },

  places(stage) {
    const root = add(null, "div", "rr-places");
    const [width, top, tallest, leastPitch] = [200, 28, 690, 11];
    const update = whenChanged(({ count, items, names, lit, columns }) => {
      const pitch = Math.min(19, tallest / count), long = names.some((name) => name.length > 3), room = long ? 76 : 26;
      const svg = addShape(null, "svg", { viewBox: `0 0 ${width} ${top + pitch * count + 6}`, role: "img", "aria-label": "The items' places, best first" });
      const [first, last] = [20 + room / 2, width - room / 2 - (long ? 0 : 8)];
      const x = (c) => (columns.length > 1 ? first + (c * (last - first)) / (columns.length - 1) : width / 2);
      const y = (place) => top + pitch * (place + 0.5);
      const link = (c, i) => `M${x(c - 1) + room / 2} ${y(columns[c - 1].at[i])}L${x(c) - room / 2} ${y(columns[c].at[i])}`;
      const marked = items.flatMap((item, i) => (lit.includes(item) ? [i] : []));
      const step = count > 12 ? [5, 10, 50, 100, 1000, 10000].find((step) => count / step <= 15) : 1;
      for (let place = 0; place <= count; place += step) {
        if (place || step > 1) addShape(svg, "text", { x: 18, y: y(Math.max(place - 1, 0)), "text-anchor": "end", class: "rr-faint" }, place || 1);
      }
      columns.forEach(({ label, colour, at }, c) => {
        const anchor = c && c === columns.length - 1 && label.length > 6 ? { x: width, "text-anchor": "end" } : { x: x(c) };
        addShape(svg, "text", { ...anchor, y: 12, class: "rr-heading" }, shortened(label, 12));
        if (c) {
          addShape(svg, "path", { d: marked.map((i) => link(c, i)).join(""), class: "rr-lit" });
          const pen = { stroke: colour || columns[c - 1].colour, "stroke-width": Math.min(1.4, pitch / 4) };
          addShape(svg, "path", { d: items.map((_, i) => link(c, i)).join(""), ...pen });
        }
        for (const i of pitch >= leastPitch ? items.keys() : marked.length <= 8 ? marked : []) {
          if (marked.includes(i)) addShape(svg, "path", { d: `M${x(c) - room / 2} ${y(at[i])}h${room}`, class: "rr-lit", style: "stroke-width:12" });
          const name = addShape(svg, "text", { x: x(c), y: y(at[i]), class: "rr-item" }, shortened(names[i], 12));
          if (long) addShape(name, "title", {}, names[i]);
          name.onclick = () => stage.settle({ focus: `${items[i]}`, cycle: "" });
        }
      });
      root.replaceChildren(svg);
    });
    return { root, update };
  },
};
