@import lnetlab.output.report.Report
@param Report report
<div class="columns">
  @for(Report.Grid table : report.setbacks())
    @template.grid(grid = table, kind = "setbacks")
  @endfor
</div>
@if(report.site() != null)
  @template.site(site = report.site(), legend = "An orange box met a fault. A dashed link was down, and an orange one degraded.")
@endif
@if(report.carriers() != null)
  @template.carriers(chart = report.carriers())
@endif
