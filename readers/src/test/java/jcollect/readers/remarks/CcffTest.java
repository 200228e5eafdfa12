package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcollect.testing.Texts.assertContains;
import static jcollect.testing.Texts.assertLacks;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CcffTest {
  private static final String SHORT_TAGS =
      """
      <ccff version="0.9" xmlns="http://www.pgroup.com/ccff">
      <s><sn>heat.cpp</sn><sp>src</sp><sd>/home/café</sd></s>
      <b><bc>NVC++</bc><bn>NVIDIA</bn><bo>nvc++ heat.cpp -O2 -c</bo><bv>23.1 -0</bv></b>
      <us><u><ui><un><![CDATA[grid::relax<double>(Field &)]]></un><ul>9-9</ul></ui><ms>
      <m><ml>10</ml><mi>X</mi><ma>%a=<![CDATA[a<b]]></ma><mt><![CDATA[Generating copy(a<b)]]>  </mt>
        <md><m><ml>11</ml><mt>#pragma acc loop gang</mt></m></md></m>
      <l seq="2"><li><lv>1</lv><ll>14</ll><lsl>40</lsl><ln>wrap</ln><lf>src/edge.h</lf></li><ms>
        <m><ml>13</ml><mt>Loop unrolled 2 times</mt></m>
        <m><ml>41</ml><mt>Loop unrolled 4 times</mt></m>
        <c><ci><cl>2</cl><cf>/usr/include/body.inc</cf></ci><ms>
          <m><ml>3</ml><mt>Intensity = 1.50    </mt></m></ms></c></ms></l>
      <m><mv>u</mv><mt>Possible copy in and copy out of u</mt></m>
      </ms></u></us></ccff>
      """;
  static final String PLACES =
      """
      /home/café/src/heat.cpp:10 grid::relax<double>
      /home/café/src/heat.cpp:11 grid::relax<double>
      /home/café/src/heat.cpp:13 grid::relax<double>
      /home/café/src/edge.h:41 wrap
      /usr/include/body.inc:3 wrap
      /home/café/src/heat.cpp:0 grid::relax<double>
      """;
  static final String LONG_TAGS =
      """
      <ccff><source><sourcename>io.f90</sourcename><sourcepath>.</sourcepath></source><units><unit>
      <unitinfo><unitname>dump</unitname></unitinfo><messages><message><messageline>5</messageline>
      <messagetext>Loop unrolled 8 times</messagetext></message></messages></unit></units></ccff>
      """;

  @TempDir Path folder;

  static byte[] section(String... documents) throws IOException {
    ByteArrayOutputStream section = new ByteArrayOutputStream();
    for (String document : documents) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new DeflaterOutputStream(packed)) {
        out.write(document.getBytes(UTF_8));
      }
      ByteBuffer note =
          ByteBuffer.allocate(16 + (packed.size() + 3) / 4 * 4).order(ByteOrder.LITTLE_ENDIAN);
      note.putInt(4).putInt(packed.size()).putInt(0x11235813).put("PGI\0".getBytes(UTF_8));
      section.write(note.put(packed.toByteArray()).array());
    }
    return section.toByteArray();
  }

  static byte[] sample() throws IOException {
    return section(SHORT_TAGS, LONG_TAGS);
  }

  /** The middle note's name size, length, type, and deflated bytes. */
  @ParameterizedTest
  @ValueSource(ints = {0, 7, 8, 16, 60})
  void aDamagedNoteIsSkippedAndTheOthersAreKept(int offset) throws IOException {
    byte[] bytes = section(LONG_TAGS, SHORT_TAGS, LONG_TAGS);
    int second = section(LONG_TAGS).length;
    bytes[second + offset] ^= 0x55;
    Reading reading = Reading.of(folder, bytes);
    assertEquals("io.f90:5 dump\n".repeat(2), reading.places());
    assertEquals(1, reading.found().warnings().size());
    assertContains(reading.warnings(), "damaged CCFF note at byte " + second);
  }

  @Test
  void malformedXmlLosesItsWholeNote() throws IOException {
    Reading reading = Reading.of(folder, section(SHORT_TAGS.replace("</us>", ""), LONG_TAGS));
    assertEquals("io.f90:5 dump\n", reading.places());
    assertContains(reading.warnings(), "its XML is malformed");
  }

  @Test
  void entitiesAreNeverLoaded() throws IOException {
    Path secret = Files.writeString(folder.resolve("private"), "swordfish");
    String using = LONG_TAGS.replace("Loop unrolled", "&e;");
    String external = "<!DOCTYPE ccff [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]>";
    String doubling = "<!DOCTYPE ccff [<!ENTITY d 'swordfish'><!ENTITY e '&d;&d;'>]>";
    Reading reading =
        Reading.of(
            folder,
            section(external + using, doubling + using, "<!-- -->" + external + using, LONG_TAGS));
    assertEquals("Loop unrolled 8 times\n", reading.texts());
    assertEquals(3, reading.found().warnings().size());
    assertLacks(reading.warnings(), "swordfish");
  }
}
