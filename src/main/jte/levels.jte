@import java.util.List
@import lnetlab.output.report.Axis
@param List<Axis.Tick> levels
@param int left
@param int right
@for(Axis.Tick level : levels)
  <line class="guide" x1="${left}" y1="${level.at()}" x2="${right}" y2="${level.at()}"></line>
  <text class="time" x="${left - 6}" y="${level.at() + 4}" text-anchor="end">${level.label()}</text>
@endfor
