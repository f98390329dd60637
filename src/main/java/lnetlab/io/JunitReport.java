package lnetlab.io;

import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Test results in the XML that CI servers read. */
public final class JunitReport {
  /** One test. It failed if it has a failure's message. */
  public record Case(String group, String name, @Nullable String failure, String details) {}

  private JunitReport() {}

  public static void write(Path file, String suite, List<Case> cases) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", suite);
      xml.writeAttribute("tests", Integer.toString(cases.size()));
      xml.writeAttribute(
          "failures", Long.toString(cases.stream().filter(each -> each.failure() != null).count()));
      xml.writeAttribute("errors", "0");
      for (Case each : cases) {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal(each.group()));
        xml.writeAttribute("name", legal(each.name()));
        xml.writeStartElement(each.failure() == null ? "system-out" : "failure");
        if (each.failure() != null) {
          xml.writeAttribute("message", legal(each.failure()));
        }
        xml.writeCharacters(legal(each.details()));
        xml.writeEndElement();
        xml.writeEndElement();
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
    } catch (XMLStreamException impossible) {
      throw new AssertionError(impossible);
    }
    OutFolder.writeWhole(file, text + "\n");
  }

  private static String legal(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\n]]", "?");
  }
}
