@import lnetlab.output.report.*
@param Report report
@template.page(title = report.title(), verdict = report.verdict(), tone = report.tone(), summary = report.summary(), body = @`
<main>
  @for(String warning : report.warnings())
    <p class="claim fault">Warning: ${warning}</p>
  @endfor
  @template.setbacks(report = report)
  @if(report.states() != null)
    @template.states(chart = report.states())
  @endif
  <div class="columns">
    @template.grid(grid = report.story(), kind = "story")
    @if(!report.claims().isEmpty())
      <section id="claims">
        <h2>What was found</h2>
        @for(Report.Claim claim : report.claims())
          <div class="claim ${claim.tone().css()}">
            <b>${claim.heading()}</b>
            <p>${claim.text()}</p>
            @if(!claim.lines().isEmpty())
              <p class="note">${claim.why()}</p>
              <details><summary>Log lines</summary><pre>${String.join("\n", claim.lines())}</pre></details>
            @endif
          </div>
        @endfor
      </section>
    @endif
  </div>
  @for(FrameChart frames : report.frames())
    @template.frames(chart = frames)
  @endfor
  @for(LoadChart load : report.load())
    @template.load(chart = load)
  @endfor
  @if(!report.timeline().transactions().isEmpty() || (report.frames().isEmpty() && !report.timeline().marks().isEmpty()))
    @template.sequence(chart = new SequenceChart(report.timeline()), scope = report.scope())
  @endif
  @if(!report.timeline().holds().isEmpty())
    @template.tags(chart = new TagChart(report.timeline()))
  @endif
  <div class="columns">
    @for(Report.Grid table : report.tables())
      @template.grid(grid = table, kind = "facts")
    @endfor
  </div>
</main>
<aside id="detail" hidden>
  <button id="close" type="button">Close</button>
  @for(int i = 0; i < report.timeline().transactions().size(); i++)
    !{Timeline.Tn tn = report.timeline().transactions().get(i);}
    <article id="tn-${i}" hidden>
      <h3>${tn.title()}</h3>
      <div class="side-by-side">
        @template.grid(grid = tn.states(), kind = "states")
        <pre>${String.join("\n", tn.lines())}</pre>
      </div>
    </article>
  @endfor
</aside>
@template.script()
`)
