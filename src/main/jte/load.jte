@import lnetlab.output.report.*
@param LoadChart chart
<section class="load">
  <h2>${chart.title()}</h2>
  <div class="chart">
    <svg width="${LoadChart.LEFT + LoadChart.WIDTH + 60}" height="${LoadChart.BOTTOM + 24}" viewBox="0 0 ${LoadChart.LEFT + LoadChart.WIDTH + 60} ${LoadChart.BOTTOM + 24}" role="img" aria-label="${chart.title()}">
      <g class="shades">
        @for(LoadChart.Shade shade : chart.shades())
          <rect class="shade ${shade.harmful() ? "" : "faint"}" x="${shade.x()}" y="${LoadChart.TOP}" width="${shade.width()}" height="${LoadChart.BOTTOM - LoadChart.TOP}"><title>${shade.title()}</title></rect>
        @endfor
      </g>
      @for(LoadChart.Shade shade : chart.shades())
        <text class="label ${shade.harmful() ? "fault" : "failed"}" x="${shade.x()}" y="${LoadChart.TOP - 5}">${shade.label()}</text>
      @endfor
      @template.levels(levels = chart.levels(), left = LoadChart.LEFT, right = LoadChart.LEFT + LoadChart.WIDTH)
      @for(LoadChart.Column column : chart.columns())
        <rect class="column ${chart.tone().css()}" x="${column.x()}" y="${column.y()}" width="${column.width()}" height="${LoadChart.BOTTOM - column.y()}"><title>${column.title()}</title></rect>
      @endfor
      @for(Axis.Tick time : chart.times())
        <text class="time" x="${time.at()}" y="${LoadChart.BOTTOM + 17}" text-anchor="middle">${time.label()}</text>
      @endfor
    </svg>
  </div>
</section>
