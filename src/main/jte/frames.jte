@import java.util.List
@import lnetlab.check.Frames
@import lnetlab.output.report.FrameChart
@param FrameChart chart
!{List<Integer> frames = chart.frames();}
<section class="frames">
  <h2>${chart.title()}</h2>
  <p class="note">
    Each column is a physical frame, with the processes that map it after each step.
    <span class="key good">an access</span>
    <span class="key wrong">an access to a frame that its process does not map</span>
  </p>
  <div class="chart">
    <table>
      <tr><th>time</th><th>step</th>@for(int frame : frames)<th>${Frames.name(frame)}</th>@endfor</tr>
      @for(FrameChart.Row row : chart.rows())
        <tr>
          <td>${row.time()}</td>
          <td>${row.words()}</td>
          @for(int frame : frames)
            !{FrameChart.Cell cell = row.cells().get(frame);}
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
