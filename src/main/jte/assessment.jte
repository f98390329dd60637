@import java.util.List
@import lnetlab.io.Names
@import lnetlab.output.AssessmentSummary
@import lnetlab.output.report.*
@import lnetlab.result.Assessment
@import lnetlab.result.Impact
@param AssessmentPage page
!{Assessment all = page.assessment();}
@template.page(title = all.scenario(), verdict = AssessmentSummary.verdict(all), tone = page.tone(), summary = page.summary(), body = @`
<main>
  <div class="answers">
    @for(Impact impact : List.of(Impact.FAILED, Impact.DELAYED, Impact.NONE))
      <section class="claim ${AssessmentPage.toneOf(impact).css()}">
        <h2>${AssessmentSummary.heading(impact)}</h2>
        @if(AssessmentSummary.having(all, impact).isEmpty())<p>None of the outages that were tried.</p>@endif
        <ul>
          @for(Assessment.Outage outage : AssessmentSummary.telling(all, impact))
            <li><a href="${page.stemOf(outage)}.html">${AssessmentSummary.loss(outage)}</a> ${AssessmentSummary.effect(outage)}</li>
          @endfor
        </ul>
      </section>
    @endfor
  </div>
  @for(String warning : all.warnings())
    <p class="claim fault">Warning: ${warning}</p>
  @endfor
  @template.site(site = page.map(), legend = "A box or a link is red if losing it causes errors or evictions, orange if jobs wait, and green if they do not notice.")
  @if(!page.switches().isEmpty())
    <p>Switches: @for(SiteMap.Note note : page.switches())<span class="key ${note.tone().css()}">${note.text()}</span>@endfor</p>
  @endif
  @if(!AssessmentSummary.having(all, Impact.FAILED).isEmpty())
    <section id="remedies">
      <h2>What would have spared jobs</h2>
      <ul>
        @for(Assessment.Outage outage : AssessmentSummary.having(all, Impact.FAILED))
          <li><b>${AssessmentSummary.loss(outage)}.</b> ${String.join(" ", AssessmentSummary.advice(outage))}@if(outage.remedy() != null) <a href="${page.stemOf(outage)}-spared.yaml">That run</a>@endif</li>
        @endfor
      </ul>
      @for(String cost : AssessmentSummary.costs(all))
        <p class="claim fault">${cost}</p>
      @endfor
    </section>
  @endif
  <section id="outages">
    <h2>Every outage, the worst first</h2>
    <table>
      <tr><th>what fails</th><th>stands for</th><th>for</th><th>impact</th><th>longest wait</th><th>failed</th><th>evictions</th><th>nodes affected</th><th>its run</th></tr>
      @for(Assessment.Outage outage : all.outages())
        <tr class="${AssessmentPage.toneOf(outage.impact()).css()}">
          <td>${outage.kind() == Assessment.Kind.LINK ? "link" : outage.role()} ${outage.target()}</td>
          <td>${AssessmentSummary.names(outage.alike())}</td>
          <td>${AssessmentSummary.rough(outage.seconds())}</td>
          <td>${Names.of(outage.impact())}</td>
          <td>${AssessmentSummary.rough(outage.longestWait())}</td>
          <td>${Names.number(outage.failed())}</td>
          <td>${Names.number(outage.evictions())}</td>
          <td>${Names.number(outage.affected().size())}</td>
          <td><a href="${page.stemOf(outage)}.html">report</a>, <a href="${page.stemOf(outage)}.yaml">scenario</a></td>
        </tr>
      @endfor
    </table>
    <p class="note">${AssessmentSummary.scope(all)}</p>
  </section>
</main>
`)
