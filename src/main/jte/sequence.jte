@import lnetlab.output.report.*
@param SequenceChart chart
@param String scope
<section id="sequence">
  <h2>Sequence</h2>
  <p class="note">
    <span class="key wrong">went wrong</span> <span class="key fault">fault</span>
    <span class="key failed">failed, or never landed</span> <span class="key good">succeeded</span>
    Time runs down, and grey bands fold it. Click a transaction for its states and log lines. ${scope}
  </p>
  <div class="chart">
    <svg width="${chart.width()}" height="${chart.height()}" role="group" aria-label="Sequence diagram">
      <defs>
        @for(Tone tone : Tone.values())
          <marker id="head-${tone.css()}" class="${tone.css()}" markerUnits="userSpaceOnUse" markerWidth="12" markerHeight="12" refX="10" refY="6" orient="auto"><path d="M0 1L12 6L0 11z"></path></marker>
        @endfor
      </defs>
      @for(Axis.Fold fold : chart.axis().folds())
        <rect class="fold" x="0" y="${fold.at()}" width="${chart.width()}" height="${fold.size() - 2}"></rect>
        <text class="time" x="${SequenceChart.GUTTER}" y="${fold.at() + 12}" text-anchor="end">⋯ ${fold.label()} later</text>
      @endfor
      @for(SequenceChart.Bar shade : chart.shades())
        <rect class="shade" x="${shade.x() - 22}" y="${shade.y()}" width="44" height="${shade.height()}"></rect>
      @endfor
      @for(Axis.Tick tick : chart.axis().ticks())
        <text class="time" x="${SequenceChart.GUTTER}" y="${tick.at() + 4}" text-anchor="end">${tick.label()}</text>
      @endfor
      @for(SequenceChart.Lane lane : chart.lanes())
        <line class="lane" x1="${lane.x()}" y1="${chart.top() - 10}" x2="${lane.x()}" y2="${chart.height()}"></line>
        <text class="heading" x="${lane.x()}" y="${SequenceChart.TOP - 18}" text-anchor="middle">${lane.name()}</text>
        @for(int i = 0; i < lane.interfaces().size(); i++)
          <text class="time" x="${lane.x()}" y="${SequenceChart.TOP - 18 + (i + 1) * SequenceChart.LINE}" text-anchor="middle">${lane.interfaces().get(i)}</text>
        @endfor
      @endfor
      @for(int y : chart.rules())
        <line class="rule fault" x1="${SequenceChart.GUTTER + 10}" y1="${y}" x2="${chart.width()}" y2="${y}"></line>
      @endfor
      @for(SequenceChart.Bar bar : chart.bars())
        <rect class="bar ${bar.tone().css()}" data-tn="${bar.tn()}" tabindex="0" role="button" x="${bar.x()}" y="${bar.y()}" width="9" height="${bar.height()}" rx="2"><title>${bar.title()}</title></rect>
      @endfor
      @for(SequenceChart.Line line : chart.lines())
        !{String tone = line.label().tone().css();}
        @if(line.landed())
          <line class="arrow ${tone}" data-tn="${line.tn()}" x1="${line.x1()}" y1="${line.y1()}" x2="${line.x2()}" y2="${line.y2()}" marker-end="url(#head-${tone})"></line>
        @else
          <line class="arrow lost ${tone}" data-tn="${line.tn()}" x1="${line.x1()}" y1="${line.y1()}" x2="${line.x2()}" y2="${line.y2()}"></line>
          <path class="cross ${tone}" d="M${line.x2() - 4} ${line.y2() - 4}l8 8m0 -8l-8 8"></path>
        @endif
      @endfor
      @for(SequenceChart.Line line : chart.lines())
        @template.label(label = line.label())
      @endfor
      @for(SequenceChart.Label mark : chart.marks())
        @template.label(label = mark)
      @endfor
    </svg>
  </div>
</section>
