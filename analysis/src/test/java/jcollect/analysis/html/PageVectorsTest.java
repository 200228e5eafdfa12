package jcollect.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import jcollect.analysis.render.Numbers;
import jcollect.events.formula.Formula;
import jcollect.events.formula.FormulaError;
import jcollect.events.formula.FormulaParser;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;

/** The Java code against {@code test-data/page}, which {@code vectors.js} holds the script to. */
class PageVectorsTest {
  private static JsonObject vectors(String name) throws IOException {
    String text = Files.readString(Shell.ROOT.resolve("test-data/page/" + name + ".json"), UTF_8);
    return new Gson().fromJson(text, JsonObject.class);
  }

  private static List<JsonArray> cases(JsonObject vectors, String name) {
    return vectors.getAsJsonArray(name).asList().stream().map(JsonElement::getAsJsonArray).toList();
  }

  private static double number(JsonElement value) {
    return value.isJsonNull() ? Double.NaN : value.getAsDouble();
  }

  @Test
  void formulasHaveTheirTreesAndValues() throws IOException {
    JsonObject vectors = vectors("formulas");
    JsonObject names = vectors.getAsJsonObject("names");
    for (JsonArray each : cases(vectors, "good")) {
      String text = each.get(0).getAsString();
      Formula formula = FormulaParser.parse(text);
      assertEquals(each.get(1), new Gson().toJsonTree(FormulaData.tree(formula)), text);
      assertEquals(number(each.get(2)), formula.evaluate(name -> number(names.get(name))), text);
    }
    for (JsonElement text : vectors.getAsJsonArray("bad")) {
      assertThrows(
          FormulaError.class, () -> FormulaParser.parse(text.getAsString()), text.toString());
    }
  }

  @Test
  void numbersHaveTheirText() throws IOException {
    JsonObject vectors = vectors("numbers");
    for (JsonArray each : cases(vectors, "percent")) {
      assertEquals(each.get(1).getAsString(), Numbers.percent(number(each.get(0))));
    }
    for (JsonArray each : cases(vectors, "amount")) {
      assertEquals(
          each.get(3).getAsString(),
          Numbers.amount(
              number(each.get(0)), each.get(1).getAsString(), each.get(2).getAsBoolean()));
    }
    for (JsonArray each : cases(vectors, "range")) {
      assertEquals(
          each.get(4).getAsString(),
          Numbers.range(
              number(each.get(0)),
              number(each.get(1)),
              number(each.get(2)),
              each.get(3).getAsString()));
    }
  }
}
