package jcollect.readers.imports.table;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CellsTest {
  @Test
  void plainCsvIsSplitAsTheLibraryWouldOrLeftToIt() {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setNullValue("");
    settings.setEmptyValue("");
    CsvParser library = new CsvParser(settings);
    Random random = new Random(1);
    List<String> pieces = List.of(",", ",", ",", "1.5", "a b", "\"x, y\"", "\"", " ");
    Cells cells = new Cells(12);
    int plain = 0;
    for (int round = 0; round < 20_000; round++) {
      StringBuilder line = new StringBuilder("0,");
      random.ints(random.nextInt(10), 0, pieces.size()).forEach(i -> line.append(pieces.get(i)));
      int count = cells.splitPlainCsv(line.toString(), ',');
      if (count >= 0) {
        plain++;
        assertEquals(
            List.of(library.parseLine(line.toString())),
            IntStream.range(0, count).mapToObj(cells::get).toList(),
            line::toString);
      }
    }
    assertTrue(plain > 5000, "only " + plain);
  }
}
