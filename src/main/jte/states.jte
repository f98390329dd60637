@import lnetlab.output.report.*
@param StateChart chart
<section id="states">
  <h2>Each client's connection, from 0 to ${chart.end()}</h2>
  <table class="bars">
    @for(StateChart.Bar bar : chart.bars())
      <tr>
        <th scope="row">${bar.label()}</th>
        <td><div class="bar">
          @for(StateChart.Piece piece : bar.pieces())
            <span class="${piece.tone().css()}" title="${piece.title()}" style="left: ${piece.left()}%; width: ${piece.width()}%">${piece.state()}</span>
          @endfor
        </div></td>
      </tr>
    @endfor
  </table>
  <p class="note">A red mark is the moment at which a client learns of its eviction.@if(chart.leftOut() > 0) ${chart.leftOut()} more were disconnected.@endif</p>
</section>
