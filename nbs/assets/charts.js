// Draw each figure from the JSON that follows it.
for (const chart of document.querySelectorAll("figure.chart")) {
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  Plotly.newPlot(chart.querySelector(".plot"), data, layout, {
    responsive: true,
    displayModeBar: false,
  });
}
