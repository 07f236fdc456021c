function add(into, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return into ? into.appendChild(element) : element;
}

const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const between = (from, to, share) => ({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });

function distanceTo(spot, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((spot.x - from.x) * dx + (spot.y - from.y) * dy) / (dx * dx + dy * dy);
  const nearest = between(from, to, Math.min(Math.max(along, 0), 1));
  return Math.hypot(nearest.x - spot.x, nearest.y - spot.y);
}

// Draws the payload of graph_view.py with vis-network. Updates touch only what changed, so pan and zoom stay.
function mountGraph(parent, onPick) {
  const MARKED_REACH = 5, PLAIN_REACH = 4, FINGER = 2.5, DRAG = 5; // in pixels; a finger reaches further by that factor
  const root = add(parent, "div", "rr-graph");
  const canvas = add(root, "div", "rr-canvas");
  const caption = add(root, "div", "rr-caption");
  const zoomButtons = add(root, "div", "rr-zoom");
  const legend = add(root, "div", "rr-legend");
  canvas.setAttribute("role", "img");

  const nodes = new vis.DataSet();
  const edges = new vis.DataSet();
  const network = new vis.Network(canvas, { nodes, edges }, {
    physics: false,
    layout: { improvedLayout: false },
    edges: { smooth: false, chosen: false },
    nodes: { chosen: false },
    interaction: { selectConnectedEdges: false, tooltipDelay: 80, zoomSpeed: 0.6 },
  });
  let view, layout, layoutSize, ink, paper, font, radius, shortNames, moved = false;

  function fit() {
    const { x, y } = view.nodes;
    const margin = 2 * radius + 26;
    const span = (values) => 2 * Math.max(...values.map(Math.abs)) + margin;
    const wide = shortNames ? 0 : 90;
    const scale = Math.min(canvas.clientWidth / (span(x) + wide), canvas.clientHeight / (span(y) + wide / 3));
    if (scale > 0) network.moveTo({ position: { x: 0, y: 0 }, scale });
    setMoved(false);
  }
  const setMoved = (now) => root.classList.toggle("rr-moved", (moved = now));
  const zoom = (factor) => (network.moveTo({ scale: network.getScale() * factor }), setMoved(true));
  for (const [text, title, onclick] of [
    ["+", "Zoom in, or hold Ctrl and scroll", () => zoom(1.5)],
    ["−", "Zoom out", () => zoom(1 / 1.5)],
    ["Fit", "Show the whole graph", fit],
  ]) Object.assign(add(zoomButtons, "button", "", text), { title, onclick });
  network.on("zoom", () => setMoved(true));
  network.on("dragging", () => setMoved(true));
  network.on("resize", () => view && !moved && requestAnimationFrame(fit));

  // The wheel and a swipe belong to the page. Once the graph is zoomed, a swipe moves it.
  let pressed;
  const keepFromGraph = (type, when) =>
    canvas.addEventListener(type, (event) => when(event) && event.stopPropagation(), { capture: true, passive: true });
  keepFromGraph("wheel", (event) => !event.ctrlKey && !event.metaKey);
  keepFromGraph("pointerdown", (event) => (pressed = event).pointerType === "touch" && !moved);
  canvas.onclick = (event) => {
    if (!onPick || Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > DRAG) return;
    const { left, top } = canvas.querySelector("canvas").getBoundingClientRect();
    onPick(root.itemsAt({ x: event.clientX - left, y: event.clientY - top }, pressed.pointerType === "touch" ? FINGER : 1));
  };

  // An item, or else the nearest marked pair within reach, or else the nearest faint one.
  root.itemsAt = (spot, reach = 1) => {
    const item = network.getNodeAt(spot);
    if (item !== undefined) return [item];
    const { a, b, kind } = view.edges, at = (end) => network.canvasToDOM(network.getPosition(end));
    const hits = a.flatMap((_, i) => {
      const distance = distanceTo(spot, at(a[i]), at(b[i])), { plain } = view.kinds[kind[i]];
      return distance <= reach * (plain ? PLAIN_REACH : MARKED_REACH) ? [{ plain, distance, items: [a[i], b[i]] }] : [];
    });
    return hits.sort((one, other) => one.plain - other.plain || one.distance - other.distance)[0]?.items ?? [];
  };
  root.addEventListener("transitionend", (event) => event.target === root && update(view)); // the theme changed

  function sync(set, wanted) {
    const ids = new Set(wanted.map((entry) => entry.id));
    const stale = set.getIds().filter((id) => !ids.has(id));
    if (stale.length) set.remove(stale);
    const changed = wanted.filter((entry) => {
      entry.look = JSON.stringify(entry);
      return set.get(entry.id)?.look !== entry.look;
    });
    if (changed.length) set.update(changed);
  }

  const sizeOf = (i) => radius * (namesFit() ? 0.85 + 0.4 * view.nodes.standing[i] : 0.45 + 0.55 * view.nodes.standing[i]);
  const namesFit = () => radius >= 7 && shortNames;

  function nodeLooks() {
    const { id, name, inSide, doubtful } = view.nodes;
    return id.map((item, i) => ({
      id: item,
      title: name[i],
      shape: inSide[i] ? "square" : "dot",
      size: Math.round(2 * sizeOf(i) * (inSide[i] ? 0.9 : 1)) / 2,
      borderWidth: doubtful[i] ? 3 : Math.min(1.2, radius / 6),
      shapeProperties: { borderDashes: doubtful[i] ? [1, 6] : false },
      color: { border: ink, background: inSide[i] ? "#a9adb8" : paper },
    }));
  }

  function edgeLooks() {
    const { a, b, kind } = view.edges;
    const drawn = view.kinds.map((_, k) => kind.filter((other) => other === k).length);
    return a.map((from, i) => {
      const { colour, width, dashes, plain } = view.kinds[kind[i]];
      // The more there are of a kind, the fainter each is, so that the rare kinds stand out.
      const many = drawn[kind[i]];
      const [slim, opacity] = plain ? [1, many > 400 ? 0.22 : many > 40 ? 0.45 : 0.8] : many > 150 ? [0.4, 0.6] : many > 50 ? [0.7, 0.9] : [1, 1];
      return {
        id: `${from}-${b[i]}`,
        from,
        to: b[i],
        width: slim * width * (a.length <= 40 ? 1.5 : 1),
        dashes: dashes.length ? dashes : false,
        color: { color: colour, opacity },
      };
    });
  }

  // Text is drawn here: it is faster than the library's labels, and can keep clear of other text and lines.
  network.on("afterDrawing", (pen) => {
    if (!view) return;
    const { id, name, inSide } = view.nodes, { a, b, label } = view.edges;
    const scale = network.getScale(), at = (item) => network.getPosition(item), taken = [];
    const box = (text, { x, y }, size) => ((pen.font = `${size}px ${font}`), { text, x, y, size, half: pen.measureText(text).width / 2 });
    const isFree = ({ x, y, size, half }) => taken.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > size);
    const write = (spot) => (taken.push(spot), pen.strokeText(spot.text, spot.x, spot.y), pen.fillText(spot.text, spot.x, spot.y));
    pen.save();
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: ink, strokeStyle: paper, lineWidth: 7 / scale, lineJoin: "round" });
    pen.setLineDash([]);
    // A number beside a crossing could belong to either line, so each goes where its own line is most alone.
    label?.forEach((text, i) => {
      if (!text) return;
      const [from, to] = [at(a[i]), at(b[i])], size = (canvas.clientWidth < 480 ? 12 : 15) / scale;
      const spots = [...Array(25).keys()].map((step) => box(text, between(from, to, 0.2 + step / 40), size));
      for (const spot of spots) spot.room = Math.min(999, ...a.map((_, j) => (j === i ? 999 : distanceTo(spot, at(a[j]), at(b[j])))));
      spots.sort((one, other) => other.room - one.room);
      write(spots.find(isFree) ?? spots[0]);
    });
    pen.lineWidth = 3 / scale;
    const singledOut = (i) => view.litItems.length <= 8 && view.litItems.includes(id[i]);
    for (const i of [...id.keys()].sort((one, other) => singledOut(other) - singledOut(one))) {
      const { x, y } = at(id[i]), size = (singledOut(i) || radius * scale > 14 ? 13 : 10) / scale;
      if (namesFit()) {
        Object.assign(pen, { font: `${1.1 * radius}px ${font}`, fillStyle: inSide[i] ? "#000" : ink }).fillText(name[i], x, y + 1);
      } else if (radius * scale >= 8 || singledOut(i)) { // the rest appear on zooming in
        const spot = box(shortened(name[i], 22), { x, y: y + sizeOf(i) + 0.8 * size }, size);
        if (isFree(spot)) write(spot);
      }
    }
    pen.restore();
  });

  // The cut, when the two sides lie left and right of a line.
  function divider() {
    const { x, inSide } = view.nodes;
    const left = Math.max(...x.filter((_, i) => inSide[i]));
    const right = Math.min(...x.filter((_, i) => !inSide[i]));
    return inSide.filter(Boolean).length > 1 && left <= right && isFinite(right) ? (left + right) / 2 : null;
  }

  network.on("beforeDrawing", (pen) => {
    if (!view) return;
    const at = (item) => network.getPosition(item);
    const cut = divider();
    pen.save();
    if (cut !== null) {
      pen.fillStyle = "rgba(138, 143, 156, 0.13)";
      pen.fillRect(cut - 5000, -5000, 5000, 10000);
    }
    const underline = (pairs, colour, opacity, width) => {
      Object.assign(pen, { strokeStyle: colour, fillStyle: colour, globalAlpha: opacity, lineWidth: width, lineCap: "round" });
      for (const i of pairs) {
        const [from, to] = [at(view.edges.a[i]), at(view.edges.b[i])];
        pen.beginPath();
        pen.moveTo(from.x, from.y);
        pen.lineTo(to.x, to.y);
        pen.stroke();
      }
    };
    // An honest pair shares some cycles with the lies; squaring lets the pairs that break all of theirs stand out.
    const shades = view.edges.shade ?? [], crowd = Math.min(1, Math.sqrt(50 / shades.reduce((sum, share) => sum + share ** 2, 0)));
    shades.forEach((share, i) => share > 0.1 && underline([i], view.shadeColour, (0.04 + 0.4 * share ** 2) * Math.sqrt(crowd), (2 + 8 * share ** 2) * crowd));
    underline(view.edges.lit, view.litColour, 0.75, view.edges.lit.length > 30 ? 4 : 10);
    for (const item of view.litItems) {
      pen.beginPath();
      pen.arc(at(item).x, at(item).y, 1.3 * radius + 6, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.restore();
  });

  function drawLegend() {
    legend.replaceChildren();
    const entry = (shape, text) => {
      const span = add(legend, "span", "");
      span.innerHTML = `<svg width="26" height="14" aria-hidden="true">${shape}</svg>`; // never users' text
      add(span, "span", "", text);
    };
    const line = (colour, width, dashes = []) =>
      `<path d="M3 7h20" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${dashes}" stroke-linecap="round"/>`;
    for (const { label, colour, width, dashes, count } of view.kinds) {
      if (count) entry(line(colour, width, dashes), `${label} (${count.toLocaleString("en")})`);
    }
    if (view.edges.shade?.some((share) => share > 0.1)) {
      entry(`<path d="M1 7 25 1v12z" fill="${view.shadeColour}" opacity="0.5"/>`, "Share of its cycles inconsistent");
    }
    if (view.edges.lit.length || view.litItems.length) entry(line(view.litColour, 7), view.litLabel);
    if (view.nodes.inSide.includes(true)) {
      entry('<rect x="8" y="2" width="10" height="10" fill="#a9adb8" stroke="currentColor"/>', view.sideLabel);
    }
    if (view.nodes.doubtful.includes(true)) {
      entry('<circle cx="13" cy="7" r="5" fill="none" stroke="currentColor" stroke-width="2" stroke-dasharray="2"/>', "Contested");
    }
    canvas.setAttribute("aria-label", `Comparison graph: ${[...legend.children].map((span) => span.textContent).join(", ")}`);
  }

  function update(next) {
    view = next;
    const style = getComputedStyle(root);
    paper = style.getPropertyValue("--st-background-color").trim() || "#fff";
    const { id, x, y } = view.nodes;
    [ink, font] = [style.color, style.fontFamily];
    shortNames = view.nodes.name.every((name) => name.length <= 3);
    radius = Math.min(21, 85 / Math.sqrt(id.length));
    root.style.setProperty("--rr-paper", paper);
    canvas.style.height = `${view.height}px`;
    caption.textContent = view.caption;

    const places = JSON.stringify([id, x, y]);
    const looks = nodeLooks();
    network.emit("_blockRedraw"); // or each change would draw a half-updated graph
    if (places !== layout) {
      edges.clear();
      nodes.clear();
      nodes.add(id.map((item, i) => ({ ...looks[i], look: JSON.stringify(looks[i]), x: x[i], y: y[i] })));
    }
    sync(nodes, looks);
    sync(edges, edgeLooks());
    network.emit("_allowRedraw");
    if (places !== layout && (!moved || id.length !== layoutSize)) fit();
    [layout, layoutSize] = [places, id.length];
    drawLegend();
    network.emit("_requestRedraw");
  }

  root.network = network;
  return { update };
}
