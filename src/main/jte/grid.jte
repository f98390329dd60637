@import java.util.List
@import lnetlab.output.report.Report
@param Report.Grid grid
@param String kind
@if(!grid.isEmpty())
  <section class="${kind}">
    @if(!grid.title().isEmpty())
      <h2>${grid.title()}</h2>
    @endif
    <table>
      <tr>@for(String heading : grid.rows().get(0))<th>${heading}</th>@endfor</tr>
      @for(List<String> row : grid.rows().subList(1, grid.rows().size()))
        <tr>@for(String cell : row)<td>${cell}</td>@endfor</tr>
      @endfor
    </table>
  </section>
@endif
