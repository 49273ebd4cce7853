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

// Draw each figure from the JSON that follows it, one at a time, so that the page can be read meanwhile.
(async () => {
  for (const chart of document.querySelectorAll("figure.chart")) {
    await new Promise((resolve) => setTimeout(resolve));
    const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
    const plot = chart.querySelector(".plot");
    await Plotly.newPlot(plot, data, layout, { responsive: true, displayModeBar: false });
    await clearSlider(plot);
  }
})();
