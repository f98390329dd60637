@import lnetlab.output.report.*
@param SpreadChart chart
!{int half = SpreadChart.BOX / 2;}
<section class="spread">
  <h2>${chart.title()}</h2>
  <div class="chart">
    <svg width="${chart.width() + 16}" height="${SpreadChart.BOTTOM + 46}" role="img" aria-label="${chart.title()}">
      @template.levels(levels = chart.levels(), left = SpreadChart.LEFT, right = chart.width())
      @for(int i = 0; i < chart.series().size(); i++)
        <g class="series-${i}">
          <polyline class="trend" points="${chart.series().get(i).points()}"></polyline>
          @for(SpreadChart.Box box : chart.series().get(i).boxes())
            <g>
              <title>${box.title()}</title>
              <path class="whisker" d="M${box.x() - 3} ${box.max()}h6m-3 0V${box.min()}m-3 0h6"></path>
              <rect class="box" x="${box.x() - half}" y="${box.q3()}" width="${SpreadChart.BOX}" height="${box.q1() - box.q3()}"></rect>
              <path class="median" d="M${box.x() - half} ${box.median()}h${SpreadChart.BOX}"></path>
            </g>
          @endfor
        </g>
      @endfor
      @for(Axis.Tick value : chart.values())
        <text x="${value.at()}" y="${SpreadChart.BOTTOM + 19}" text-anchor="middle">${value.label()}</text>
      @endfor
      <text class="time" x="${(SpreadChart.LEFT + chart.width()) / 2}" y="${SpreadChart.BOTTOM + 38}" text-anchor="middle">${chart.across()}</text>
    </svg>
  </div>
  <p class="note">
    @for(int i = 0; i < chart.series().size(); i++)
      @if(!chart.series().get(i).name().isEmpty())
        <span class="key series-${i}">${chart.series().get(i).name()}</span>
      @endif
    @endfor
  </p>
</section>
