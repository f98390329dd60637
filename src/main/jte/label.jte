@import lnetlab.output.report.SequenceChart
@param SequenceChart.Label label
<text class="label ${label.tone().css()}" data-tn="${label.tn()}" x="${label.x()}" y="${label.y()}" text-anchor="${label.anchor()}">${label.text()}</text>
