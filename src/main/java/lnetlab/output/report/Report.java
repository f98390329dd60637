package lnetlab.output.report;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a page shows, in its order.
 *
 * @param tone that of the header
 * @param setbacks the tables of failures and stalls
 * @param summary a few sentences under the verdict
 * @param scope what part of the history the charts show, if not all
 */
public record Report(
    String title,
    Tone tone,
    String verdict,
    List<String> summary,
    List<Claim> claims,
    Grid story,
    List<String> warnings,
    Timeline timeline,
    String scope,
    List<FrameChart> frames,
    List<LoadChart> load,
    List<Grid> tables,
    List<Grid> setbacks,
    @Nullable SiteMap site,
    @Nullable CarrierChart carriers,
    @Nullable StateChart states) {
  /** A violation, a finding or a hazard, with the log lines that it cites. */
  public record Claim(Tone tone, String heading, String text, String why, List<String> lines) {}

  /** A table. Its first row has the headings. */
  public record Grid(String title, List<List<String>> rows) {
    public boolean isEmpty() {
      return rows.size() < 2;
    }
  }

  public String html() {
    return render("report.jte", this);
  }

  public static String render(String template, Object model) {
    StringOutput page = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html).render(template, model, page);
    return page.toString();
  }
}
