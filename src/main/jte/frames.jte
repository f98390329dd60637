@import java.util.List
@import lnetlab.output.report.FrameChart
@param FrameChart chart
!{List<String> titles = chart.titles();}
<section class="frames">
  <h2>${chart.title()}</h2>
  <p class="note">
    Each column is a physical frame, or frames with one fate, and shows who maps it after each step.
    <span class="key good">an access</span>
    <span class="key wrong">an access to a frame that its process does not map</span>
  </p>
  <div class="chart">
    <table>
      <tr><th>time</th><th>step</th>@for(String title : titles)<th>${title}</th>@endfor</tr>
      @for(FrameChart.Row row : chart.rows())
        <tr>
          <td>${row.time()}</td>
          <td>${row.words()}</td>
          @for(String title : titles)
            !{FrameChart.Cell cell = row.cells().get(title);}
            @if(cell == null)
              <td></td>
            @else
              <td class="frame ${cell.tone().css()}">${cell.mappers().isEmpty() ? "unmapped" : String.join("\n", cell.mappers())} <b>${cell.touch()}</b></td>
            @endif
          @endfor
        </tr>
      @endfor
    </table>
  </div>
</section>
