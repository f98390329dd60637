@import lnetlab.io.Dates
@import lnetlab.output.report.*
@param TagChart chart
<section id="tags">
  <h2>Who held each tag</h2>
  <p class="note">
    A thick bar is a receive that waits, and a thin one a response on its way. A red box marks a
    receive that was posted while an older response to its tag was still out. Grey bands fold time.
  </p>
  <div class="chart">
    <svg width="${chart.width()}" height="${chart.height()}" role="group" aria-label="Holders of each tag">
      @for(Axis.Fold fold : chart.axis().folds())
        <rect class="fold" x="${fold.at()}" y="${TagChart.TOP - 4}" width="${fold.size()}" height="${chart.height()}"></rect>
        <text class="time" x="${fold.at() + fold.size() / 2}" y="${TagChart.TOP - 10}" text-anchor="middle">${fold.label()}</text>
      @endfor
      @for(TagChart.Overlap overlap : chart.overlaps())
        <rect class="overlap" x="${overlap.x()}" y="${overlap.y()}" width="${overlap.width()}" height="${overlap.height()}"></rect>
      @endfor
      @for(TagChart.Heading heading : chart.headings())
        <text class="heading" x="10" y="${heading.y() + 14}">${heading.tag()}</text>
      @endfor
      @for(TagChart.Bar bar : chart.bars())
        !{Timeline.Hold hold = bar.hold();}
        <text class="label ${hold.tone().css()}" data-tn="${hold.tn()}" x="${chart.left() - 10}" y="${bar.y() + 11}" text-anchor="end">${bar.label()}</text>
        <line class="guide" x1="${chart.left()}" y1="${bar.y() + 7}" x2="${bar.x()}" y2="${bar.y() + 7}"></line>
        <rect class="bar ${hold.tone().css()}" data-tn="${hold.tn()}" x="${bar.x()}" y="${bar.y() + (hold.response() ? 5 : 0)}" width="${bar.width()}" height="${hold.response() ? 5 : 15}" rx="2"><title>${Dates.exact(hold.start())} to ${Dates.exact(hold.end())}</title></rect>
      @endfor
    </svg>
  </div>
</section>
