package jcollect.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.analysis.render.JsonForm.object;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import jcollect.analysis.compare.ChangeSheet;
import jcollect.analysis.render.Markup;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.views.Section;
import jcollect.analysis.views.Subject;

/** One HTML file that holds its data, its style and its script, and may fetch nothing. */
public final class Page {
  private final String title;
  private final List<ProfileData> profiles;
  private final Markup opening = new Markup();
  private final Map<String, Object> data;

  private Page(String title, List<Subject> subjects) {
    this.title = title;
    profiles = subjects.stream().map(ProfileData::of).toList();
    data =
        object(
            "title",
            Printable.brief(title),
            "profiles",
            profiles.stream().map(ProfileData::data).toList());
  }

  public static Page of(Subject subject) {
    return new Page(subject.name(), List.of(subject));
  }

  /** A comparison, beside all the views of its two profiles. */
  public static Page comparing(Report report, ChangeSheet changes, List<Subject> subjects) {
    Page page = new Page(subjects.get(0).name() + " and " + subjects.get(1).name(), subjects);
    page.open(report);
    List<Referents> referents = page.profiles.stream().map(ProfileData::referents).toList();
    Map<String, Object> fields =
        changes.fields((side, row) -> referents.get(side).of(row.frame(), row.module().path()));
    fields.put("roofline", RooflineData.of(subjects, referents));
    page.data.put("comparison", fields);
    return page;
  }

  /** What {@code -tune} tried. Takes its patch, and what gives a file's original text. */
  public static Page tuning(
      String title, Report report, String patch, UnaryOperator<String> textOf) {
    Page page = new Page(title, List.of());
    List<Table> tables = report.tables().get();
    page.open(tables.get(tables.size() - 1).footnotes(), report);
    page.data.put("tuning", TuningData.of(report, patch, textOf));
    return page;
  }

  /** The tables of any report. */
  public static Page of(String title, Report report) {
    Page page = new Page(title, List.of());
    page.open(report);
    List<Section.Panel> panels = Section.of("", "", report).panels();
    page.data.put(
        "report",
        new TableData(Optional.empty())
            .of(new Section("report", "Report", List.of(), panels, List.of())));
    return page;
  }

  private void open(Report report) {
    open(report.summary(), report);
  }

  private void open(List<String> verdict, Report report) {
    opening.warnings(report.caveats().stream().filter(Summary::isWarning).toList());
    if (!verdict.isEmpty()) {
      opening.open("section", "class", "card verdict").text("h2", "Verdict");
      verdict.forEach(sentence -> opening.text("p", sentence));
      opening.close("section");
    }
    opening.open("div", "class", "columns closing");
    opening.caveats(
        "Before you trust it",
        report.caveats().stream().filter(caveat -> !Summary.isWarning(caveat)).toList());
    opening.facts("What was run", report.facts());
    opening.close("div");
  }

  public void writeTo(OutputStream out) throws IOException {
    String script = Script.joined();
    Markup head =
        new Markup().open("html", "lang", "en").open("head").open("meta", "charset", "utf-8");
    head.open("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
    head.open(
        "meta",
        "http-equiv",
        "Content-Security-Policy",
        "content",
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-"
            + digest(script)
            + "'");
    head.open("link", "rel", "icon", "href", "data:,")
        .text("title", Printable.brief(title) + " - jprof");
    StringBuilder html = new StringBuilder("<!doctype html>\n").append(head);
    html.append("<style>").append(Script.styles()).append("</style></head><body>\n");
    html.append(
        "<div id=\"plain\"><noscript><p class=\"notice\">Scripts are disabled, so there is only the"
            + " summary.</p></noscript>");
    html.append("<div id=\"opening\">").append(opening).append("</div>\n");
    for (ProfileData profile : profiles) {
      Markup heading =
          new Markup().open("h1").text("span", String.valueOf(profile.data().get("name")));
      profile.badges().forEach(badge -> heading.text("span", badge, "class", "badge " + badge));
      profile.limits().forEach(limit -> heading.text("span", limit, "class", "badge only"));
      html.append(heading.close("h1"))
          .append("<div class=\"summary\">")
          .append(profile.summary())
          .append("</div>\n");
    }
    out.write(
        html.append("</div>\n<script id=\"data\" type=\"text/plain\">").toString().getBytes(UTF_8));
    out.write(Payload.pack(data));
    out.write(("</script>\n<script>" + script + "</script></body></html>\n").getBytes(UTF_8));
  }

  /** The files whose text it holds. */
  public List<String> sources() {
    return profiles.stream().flatMap(profile -> profile.sources().stream()).distinct().toList();
  }

  public String text() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(UTF_8);
  }

  private static String digest(String script) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
