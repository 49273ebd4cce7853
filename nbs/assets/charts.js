// On a narrow screen the labels of an axis may slant, and push its title down into the slider.
function clearSlider(plot) {
  const [title, slider] = [".g-xtitle text", ".slider-group"].map((part) => plot.querySelector(part));
  if (!title || !slider) return;
  const overlap = title.getBoundingClientRect().bottom + 4 - slider.getBoundingClientRect().top;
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
