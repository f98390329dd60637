@import lnetlab.output.report.*
@param CarrierChart chart
<section id="carriers">
  <h2>Load on routers and servers, from 0 to ${chart.end()}</h2>
  <p class="note">
    Routers share one scale, and servers another. The figures are the fewest credits and buffers that were ever free.
    Below 0, that many messages waited.@if(chart.leftOut() > 0) ${chart.leftOut()} less busy nodes are left out.@endif
  </p>
  <table>
    <tr><th>node</th><th></th><th>load</th><th>busiest slice</th>@for(String pool : chart.pools())<th>${pool}</th>@endfor</tr>
    @for(CarrierChart.Row row : chart.rows())
      <tr>
        <td>${row.name()}</td>
        <td>${row.role()}</td>
        <td><svg class="plain" width="${CarrierChart.WIDTH}" height="${CarrierChart.HEIGHT}" role="img" aria-label="The load of ${row.name()}"><polygon class="column" points="${row.points()}"></polygon></svg></td>
        <td>${row.peak()}</td>
        @for(SiteMap.Note low : row.lowest())<td class="inked ${low.tone().css()}">${low.text()}</td>@endfor
      </tr>
    @endfor
  </table>
</section>
