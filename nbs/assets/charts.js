// On a narrow screen the labels of an axis may slant, and reach down into the slider.
function clearSlider(plot) {
  const slider = plot.querySelector(".slider-group");
  if (!slider) return;
  const labels = [...plot.querySelectorAll(".g-xtitle text, .xtick text")];
  const bottom = Math.max(...labels.map((label) => label.getBoundingClientRect().bottom));
  const overlap = bottom + 8 - slider.getBoundingClientRect().top;
  if (overlap <= 0) return;
  const { height, sliders } = plot.layout;
  return Plotly.relayout(plot, { height: height + overlap, "sliders[0].pad.t": sliders[0].pad.t + overlap });
}

// A slider is as wide as the axes, which long labels can leave very narrow.
function widenSlider(plot) {
  const axes = plot.querySelector(".nsewdrag");
  if (!plot.layout.sliders || !axes || plot.clientWidth >= 640) return;
  const inset = axes.getBoundingClientRect().left - plot.getBoundingClientRect().left;
  return Plotly.relayout(plot, { "sliders[0].pad.l": 50 - inset });
}

// Where a narrow screen pushes the labels of points together, the figure keeps its width and scrolls.
function spreadLabels(plot) {
  const boxes = [...plot.querySelectorAll(".textpoint text")].map((label) => label.getBoundingClientRect());
  const meet = (a, b) => a.left + 2 < b.right && b.left + 2 < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
  if (plot.clientWidth >= 640 || !boxes.some((a, n) => boxes.slice(0, n).some((b) => meet(a, b)))) return;
  const frame = Object.assign(document.createElement("div"), { className: "scrolling" });
  plot.replaceWith(frame);
  frame.append(plot);
  return Plotly.relayout(plot, { width: 640, dragmode: false });
}

// Draw each figure from the JSON that follows it, one at a time, so that the page can be read meanwhile.
(async () => {
  for (const chart of document.querySelectorAll("figure.chart")) {
    await new Promise((resolve) => setTimeout(resolve));
    const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
    const plot = chart.querySelector(".plot");
    await Plotly.newPlot(plot, data, layout, { responsive: true, displayModeBar: false });
    await spreadLabels(plot);
    await widenSlider(plot);
    await clearSlider(plot);
  }
})();
