@import lnetlab.output.report.*
@param LoadChart chart
<section class="load">
  <h2>${chart.title()}</h2>
  <div class="chart">
    <svg width="${LoadChart.LEFT + LoadChart.WIDTH + 40}" height="${LoadChart.BOTTOM + 24}" role="img" aria-label="${chart.title()}">
      @for(Axis.Tick level : chart.levels())
        <line class="guide" x1="${LoadChart.LEFT}" y1="${level.at()}" x2="${LoadChart.LEFT + LoadChart.WIDTH}" y2="${level.at()}"></line>
        <text class="time" x="${LoadChart.LEFT - 6}" y="${level.at() + 4}" text-anchor="end">${level.label()}</text>
      @endfor
      @for(LoadChart.Column column : chart.columns())
        <rect class="column ${chart.tone().css()}" x="${column.x()}" y="${column.y()}" width="${column.width()}" height="${LoadChart.BOTTOM - column.y()}"><title>${column.title()}</title></rect>
      @endfor
      @for(Axis.Tick time : chart.times())
        <text class="time" x="${time.at()}" y="${LoadChart.BOTTOM + 17}" text-anchor="middle">${time.label()}</text>
      @endfor
    </svg>
  </div>
</section>
