// Draws the payload of graph_view.py with vis-network. Updates touch only what changed, so pan and zoom stay.
function mountGraph(parent, onPick) {
  const add = (into, tag, className, text = "") =>
    into.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
  const root = add(parent, "div", "rr-graph");
  const canvas = add(root, "div", "rr-canvas");
  const caption = add(root, "div", "rr-caption");
  const fitButton = add(root, "button", "rr-fit", "Fit");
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
  let view, layout, ink, radius, moved = false;

  function fit() {
    const { x, y } = view.nodes;
    const margin = 2 * radius + 26;
    const span = (values) => 2 * Math.max(...values.map(Math.abs)) + margin;
    const wide = view.nodes.name.some((name) => name.length > 3) ? 70 : 0;
    const scale = Math.min(canvas.clientWidth / (span(x) + wide), canvas.clientHeight / (span(y) + wide / 3));
    if (scale > 0) network.moveTo({ position: { x: 0, y: 0 }, scale });
    moved = false;
  }
  fitButton.onclick = fit;
  network.on("zoom", () => (moved = true));
  network.on("dragging", () => (moved = true));
  network.on("resize", () => view && !moved && requestAnimationFrame(fit));
  network.on("click", (hit) =>
    onPick(hit.nodes.length ? [hit.nodes[0]] : hit.edges.length ? hit.edges[0].split("-").map(Number) : []));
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

  function nodeLooks(paper) {
    const { id, name, standing, inSide, doubtful } = view.nodes;
    const inside = id.length <= 130 && name.every((text) => text.length <= 3);
    const size = inside ? radius * 1.05 : Math.min(17, Math.max(radius, 4));
    return id.map((item, i) => {
      const r = radius * (inside ? 0.85 + 0.4 * standing[i] : 0.45 + 0.55 * standing[i]);
      return {
        id: item,
        title: name[i],
        label: name[i].length > 22 ? name[i].slice(0, 21) + "…" : name[i],
        shape: inSide[i] ? "square" : "dot",
        size: inSide[i] ? 0.9 * r : r,
        borderWidth: doubtful[i] ? 3 : 1.2,
        shapeProperties: { borderDashes: doubtful[i] ? [3, 3] : false },
        color: { border: ink, background: inSide[i] ? "#8a8f9c" : paper },
        font: {
          size,
          color: inside && inSide[i] ? "#000" : ink,
          vadjust: inside ? -(inSide[i] ? 0.9 * r : r) - size * 0.95 + (size - 14) / 2.6 : 0,
          strokeWidth: inside ? 0 : 3,
          strokeColor: paper,
        },
      };
    });
  }

  function edgeLooks(paper) {
    const { a, b, kind, label } = view.edges;
    const crowd = Math.min(1, Math.sqrt(120 / a.length));
    const marked = kind.filter((k) => k > 1).length;
    const slim = marked > 300 ? 0.45 : marked > 80 ? 0.7 : 1;
    return a.map((from, i) => {
      const { colour, width, dashes } = view.kinds[kind[i]];
      const plain = kind[i] <= 1;
      return {
        id: `${from}-${b[i]}`,
        from,
        to: b[i],
        width: (plain ? 1 : slim) * width * (a.length <= 40 ? 1.5 : 1),
        dashes: dashes.length ? dashes : false,
        color: { color: colour, opacity: plain ? Math.ceil(6 * crowd) / 10 : 1 },
        label: label?.[i] || " ",
        font: { size: label?.[i] ? radius * 0.8 + 2 : 0, color: ink, background: paper, strokeWidth: 0 },
      };
    });
  }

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
    pen.strokeStyle = pen.fillStyle = view.litColour;
    pen.globalAlpha = 0.7;
    pen.lineWidth = view.edges.lit.length > 30 ? 4 : 10;
    pen.lineCap = "round";
    pen.beginPath();
    for (const i of view.edges.lit) {
      const [from, to] = [at(view.edges.a[i]), at(view.edges.b[i])];
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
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
    if (view.edges.lit.length || view.litItems.length) entry(line(view.litColour, 7), view.litLabel);
    if (view.nodes.inSide.includes(true)) {
      entry('<rect x="8" y="2" width="10" height="10" fill="#8a8f9c" stroke="currentColor"/>', view.sideLabel);
    }
    if (view.nodes.doubtful.includes(true)) {
      entry('<circle cx="13" cy="7" r="5" fill="none" stroke="currentColor" stroke-width="2" stroke-dasharray="2"/>', "Contested");
    }
    canvas.setAttribute("aria-label", `Comparison graph: ${[...legend.children].map((span) => span.textContent).join(", ")}`);
  }

  function update(next) {
    view = next;
    const style = getComputedStyle(root);
    const paper = style.getPropertyValue("--st-background-color").trim() || "#fff";
    const { id, x, y } = view.nodes;
    ink = style.color;
    radius = Math.min(21, 85 / Math.sqrt(id.length));
    root.style.setProperty("--rr-paper", paper);
    canvas.style.height = `${view.height}px`;
    caption.textContent = view.caption;

    const places = JSON.stringify([id, x, y]);
    const looks = nodeLooks(paper);
    network.emit("_blockRedraw"); // or each change would draw a half-updated graph
    if (places !== layout) {
      edges.clear();
      nodes.clear();
      nodes.add(id.map((item, i) => ({ ...looks[i], look: JSON.stringify(looks[i]), x: x[i], y: y[i] })));
    }
    sync(nodes, looks);
    sync(edges, edgeLooks(paper));
    network.emit("_allowRedraw");
    if (places !== layout && !moved) fit();
    layout = places;
    drawLegend();
    network.emit("_requestRedraw");
  }

  root.network = network;
  return { update, destroy: () => (network.destroy(), root.remove()) };
}
