// The browser's half of charts.py, which names the LIBRARY.
function loadPlotly() {
  return (globalThis.rrPlotly ??= new Promise((loaded) => {
    const script = Object.assign(document.createElement("script"), { src: `./${LIBRARY}` });
    script.onload = () => loaded(globalThis.Plotly);
    script.onerror = () => setTimeout(() => (delete globalThis.rrPlotly, loaded(loadPlotly())), 1000); // a restart
    document.head.append(script);
  }));
}

function mount(home) {
  const plot = home.appendChild(Object.assign(document.createElement("div"), { className: "rr-chart" }));
  let drawn;
  const clicked = ({ points }) => home.latest.clickable && home.report("point", points[0].customdata);

  async function draw() {
    plot.ariaBusy = true;
    const Plotly = await loadPlotly();
    const style = getComputedStyle(plot), font = { color: style.color, family: style.fontFamily };
    const paper = style.getPropertyValue("--st-background-color");
    const { figure } = home.latest, width = plot.clientWidth;
    if (width && drawn !== (drawn = [width, font.color, figure].join())) {
      const { data, layout } = JSON.parse(figure);
      const look = { width, font, paper_bgcolor: paper, hoverlabel: { font, bgcolor: paper, align: "left" } };
      // Done before the next paint. Plotly.react would never bring back a point's label that was once empty.
      await Plotly.newPlot(plot, data, { ...layout, ...look }, { displayModeBar: false });
      plot.on("plotly_click", clicked);
    }
    plot.ariaBusy = false;
  }

  const resizing = new ResizeObserver(draw);
  resizing.observe(plot);
  plot.addEventListener("transitionend", (event) => event.target === plot && draw()); // the theme changed
  return { draw, destroy: () => (resizing.disconnect(), globalThis.Plotly?.purge(plot)) };
}

export default function ({ data, parentElement: home, setTriggerValue }) {
  home.latest = data;
  home.report = setTriggerValue;
  (home.chart ??= mount(home)).draw();
  return () => home.isConnected || home.chart.destroy();
}
