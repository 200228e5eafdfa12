package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import jcollect.events.base.OsText;
import jcollect.events.profile.Compilation;
import jcollect.readers.remarks.MinfoNesting.Scope;

/** The XML of one object file's CCFF note, whose every tag has a long and a short spelling. */
final class CcffDocument {
  static final int MAX_DEPTH = 1000;
  static final int MAX_MESSAGES = 1_000_000;

  private final Findings findings;
  private final List<Draft> drafts = new ArrayList<>();
  private final Deque<Scope> scopes = new ArrayDeque<>();
  private final StringBuilder content = new StringBuilder();
  private String name = "";
  private String path = "";
  private String folder = "";
  private String compiler = "";
  private String vendor = "";
  private String version = "";
  private String command = "";
  private int line;

  private CcffDocument(Findings findings) {
    this.findings = findings;
    scopes.push(new Scope("", ""));
  }

  /** Passes on all of a document, or none. */
  static void read(byte[] xml, Findings findings) throws IOException {
    CcffDocument document = new CcffDocument(findings);
    try {
      // The compiler copies names byte for byte, so they are decoded after parsing.
      document.parse(new String(xml, ISO_8859_1).trim());
    } catch (XMLStreamException e) {
      throw new IOException("its XML is malformed", e);
    }
    findings.drain(document.drafts);
    if (!document.name.isEmpty() && !document.compiler.isEmpty()) {
      findings.compiled(new Compilation(document.source(), document.producer()));
    }
  }

  private void parse(String xml) throws XMLStreamException, IOException {
    if (xml.regionMatches(Math.max(0, xml.indexOf("<!")), "<!DOCTYPE", 0, "<!DOCTYPE".length())) {
      throw new IOException("it declares a document type, which CCFF never does");
    }
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
    XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(xml));
    int depth = 0;
    while (reader.hasNext()) {
      switch (reader.next()) {
        case XMLStreamConstants.START_ELEMENT -> {
          if (++depth > MAX_DEPTH) {
            throw new IOException("its XML is nested more than " + MAX_DEPTH + " deep");
          }
          content.setLength(0);
          start(reader.getLocalName());
        }
        case XMLStreamConstants.END_ELEMENT -> {
          depth--;
          if (drafts.size() > MAX_MESSAGES) {
            throw new IOException("it has more than a million messages");
          }
          end(reader.getLocalName());
          content.setLength(0);
        }
        case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA ->
            content.append(reader.getText());
        default -> {}
      }
    }
  }

  private void start(String tag) {
    switch (tag) {
      case "unit", "u" -> scopes.push(new Scope(source(), ""));
      case "included", "c" -> scopes.push(new Scope("", scopes.element().routine));
      case "inlined", "l" -> scopes.push(new Scope("", ""));
      case "message", "m" -> line = 0;
      default -> {}
    }
  }

  private void end(String tag) {
    Scope scope = scopes.element();
    switch (tag) {
      case "sourcename", "sn" -> name = text();
      case "sourcepath", "sp" -> path = text();
      case "sourcedir", "sd" -> folder = text();
      case "buildcompiler", "bc" -> compiler = text();
      case "buildvendor", "bn" -> vendor = text();
      case "buildversion", "bv" -> version = text();
      case "buildoptions", "bo" -> command = text();
      case "unitname", "un", "inlinename", "ln" -> scope.routine = findings.routines().get(text());
      case "inlinefile", "lf", "includefile", "cf" -> scope.file = resolve(text());
      case "inlinesrcline", "lsl" -> scope.firstLine = Line.number(text());
      case "messageline", "ml" -> line = Line.number(text());
      case "messagetext", "mt" -> addMessage();
      case "unit", "u", "included", "c", "inlined", "l" -> scopes.pop();
      default -> {}
    }
  }

  private void addMessage() {
    // A caller's loop may be listed under a routine that was inlined in it.
    Scope owner = scopes.element();
    for (Scope scope : scopes) {
      owner = scope;
      if (line == 0 || line >= scope.firstLine) {
        break;
      }
    }
    boolean nvidia =
        vendor.toUpperCase(Locale.ROOT).contains("NVIDIA") || compiler.startsWith("NV");
    Draft draft = new Draft(nvidia ? "nvidia" : "pgi", findings.wording("pgi").of(text()));
    drafts.add(draft.at(owner.file, line, 0).in(owner.routine));
  }

  private String text() {
    String text = content.toString().trim();
    boolean bytes = text.chars().allMatch(c -> c <= 0xff);
    return bytes ? OsText.decode(text.getBytes(ISO_8859_1)) : text;
  }

  private String source() {
    return resolve(
        path.isEmpty() || name.isEmpty() || name.startsWith("/") ? name : path + "/" + name);
  }

  /** From the folder in which the compiler ran. */
  private String resolve(String file) {
    boolean relative = !file.isEmpty() && !file.startsWith("/") && !folder.isEmpty();
    String whole = (relative ? folder + "/" + file : file).replace("/./", "/");
    return findings.names().get(whole.startsWith("./") ? whole.substring(2) : whole);
  }

  private String producer() {
    int flags = (" " + command).indexOf(" -");
    String maker = (vendor + " " + compiler + " " + version.replace(" -", "-")).strip();
    return flags < 0 ? maker : maker + " " + command.substring(flags);
  }
}
