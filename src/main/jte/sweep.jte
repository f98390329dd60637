@import java.util.List
@import lnetlab.output.report.*
@import lnetlab.result.SweepResult
@param SweepPage page
!{SweepResult sweep = page.sweep();}
!{List<List<String>> rows = page.rows();}
@template.page(title = sweep.scenario(), verdict = page.verdict(), tone = page.tone(), summary = page.summary(), body = @`
<main>
  @for(SweepResult.Assumption assumption : sweep.assumptions())
    <p class="claim plain">${assumption.message()}</p>
  @endfor
  @for(String warning : sweep.warnings())
    <p class="claim fault">Warning: ${warning}</p>
  @endfor
  <div class="plots">
    @for(SpreadChart chart : page.charts())
      @template.spread(chart = chart)
    @endfor
  </div>
  <p class="note">
    A box holds the middle half of the seeds, its thick line is their median, and its whiskers reach
    the least and the most. A stall is a span in which an initiator has work and none of it succeeds.
  </p>
  <section id="cells">
    <h2>Cells</h2>
    <table>
      <tr>@for(String heading : rows.get(0))<th>${heading}</th>@endfor</tr>
      @for(int i = 1; i < rows.size(); i++)
        !{List<String> row = rows.get(i);}
        !{String file = row.get(row.size() - 1);}
        <tr class="${page.toneOf(i - 1).css()}">
          @for(String cell : row.subList(0, row.size() - 1))<td>${cell}</td>@endfor
          <td><a href="${file}">${file}</a></td>
        </tr>
      @endfor
    </table>
  </section>
</main>
`)
