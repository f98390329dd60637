@import lnetlab.output.report.*
@param SiteMap site
@param String legend
<section id="site">
  <h2>The site</h2>
  <p class="note">
    Each upright line is a net. ${legend}
    @if(site.leftOut() > 0)
      There was no room for ${site.leftOut()} more nodes.
    @endif
  </p>
  <div class="chart">
    <svg width="${site.width()}" height="${site.height()}" role="img" aria-label="Nets and nodes">
      @for(Axis.Tick net : site.nets())
        <line class="net" x1="${net.at()}" y1="${SiteMap.TOP}" x2="${net.at()}" y2="${site.height() - 8}"></line>
        <text class="heading" x="${net.at()}" y="${SiteMap.TOP - 9}" text-anchor="middle">${net.label()}</text>
      @endfor
      @for(SiteMap.Wire wire : site.wires())
        <g class="wire ${wire.tone().css()}">
          <line class="arrow ${wire.failed() ? "lost" : ""}" x1="${wire.from()}" y1="${wire.y()}" x2="${wire.to()}" y2="${wire.y()}"></line>
          <circle class="bar" cx="${wire.to()}" cy="${wire.y()}" r="4"></circle>
        </g>
      @endfor
      @for(SiteMap.Box box : site.boxes())
        <rect class="node ${box.tone().css()}" x="${box.x()}" y="${box.y()}" width="${box.width()}" height="${box.height()}" rx="5"></rect>
        @for(int i = 0; i < box.notes().size(); i++)
          !{SiteMap.Note note = box.notes().get(i);}
          <text class="bar ${note.tone().css()} ${i == 0 ? "name" : ""}" x="${box.x() + 8}" y="${box.y() + (i + 1) * SiteMap.LINE}">${note.text()}</text>
        @endfor
      @endfor
    </svg>
  </div>
</section>
