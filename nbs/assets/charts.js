// Draw each figure from the JSON that follows it, one at a time, so that the page can be read meanwhile.
(async () => {
  for (const chart of document.querySelectorAll("figure.chart")) {
    await new Promise((resolve) => setTimeout(resolve));
    const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
    await Plotly.newPlot(chart.querySelector(".plot"), data, layout, {
      responsive: true,
      displayModeBar: false,
    });
  }
})();
