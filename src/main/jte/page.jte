@import java.util.List
@param String title
@param String verdict
@param lnetlab.output.report.Tone tone
@param List<String> summary
@param gg.jte.Content body
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${title}: ${verdict}</title>
@template.style()
</head>
<body>
<header class="${tone.css()}">
  <h1><span id="title">${title}</span> <span id="verdict">${verdict}</span></h1>
  @for(String sentence : summary)
    <p>${sentence}</p>
  @endfor
</header>
${body}
</body>
</html>
