package lnetlab.io;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Test results in the XML that CI servers read. */
public final class JunitReport {
  /** One test. It failed if it has a failure's message. */
  public record Case(String group, String name, @Nullable String failure, String details) {}

  private JunitReport() {}

  /** Whether the file holds test results. */
  public static boolean isIn(Path file) throws IOException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    // Any bytes are text in this encoding, and the parser would print its own complaint about
    // others.
    try (Reader in = Files.newBufferedReader(file, StandardCharsets.ISO_8859_1)) {
      XMLStreamReader xml = factory.createXMLStreamReader(in);
      xml.nextTag();
      return xml.getLocalName().matches("testsuites?");
    } catch (XMLStreamException other) {
      return false;
    }
  }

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
