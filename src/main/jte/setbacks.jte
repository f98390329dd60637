@import lnetlab.output.report.Report
@param Report report
<div class="columns">
  @for(Report.Grid table : report.setbacks())
    @template.grid(grid = table, kind = "setbacks")
  @endfor
</div>
@if(report.site() != null)
  @template.site(site = report.site())
@endif
