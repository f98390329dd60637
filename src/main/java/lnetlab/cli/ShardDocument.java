package lnetlab.cli;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.output.publish.AssessmentReport;
import lnetlab.output.publish.SweepReport;

/**
 * The JSON of one shard, of a search, a sweep or an assessment.
 *
 * @param place its file, and the line on which it begins
 */
record ShardDocument(String place, JsonNode json) {
  static Path fileOf(Path input) {
    if (!Files.isDirectory(input)) {
      return input;
    }
    return Stream.of("sweep.json", "assessment.json")
        .map(input::resolve)
        .filter(Files::exists)
        .findFirst()
        .orElse(input.resolve("findings.json"));
  }

  /** Reads a shard's folder, or a file or standard input with one shard or several. */
  static List<ShardDocument> read(Path input) {
    Path file = fileOf(input);
    List<ShardDocument> all = new ArrayList<>();
    try (InputStream in = input.toString().equals("-") ? System.in : Files.newInputStream(file);
        MappingIterator<JsonNode> documents =
            Json.MAPPER.readerFor(JsonNode.class).readValues(in)) {
      while (documents.hasNextValue()) {
        String place = file + ":" + documents.getCurrentLocation().getLineNr();
        all.add(new ShardDocument(place, documents.nextValue()));
      }
    } catch (JacksonException bad) {
      throw notJson(
          file + (bad.getLocation() == null ? "" : ":" + bad.getLocation().getLineNr()), bad);
    } catch (IOException failure) {
      throw BadInput.unreadable(file.toString(), failure);
    }
    if (all.isEmpty() || all.stream().anyMatch(each -> !each.json().path("shard").isObject())) {
      throw new BadInput(
          file + ": this is not the result of explore, sweep or assess with --shard");
    }
    return all;
  }

  private static BadInput notJson(String place, JacksonException bad) {
    return new BadInput(
        place
            + ": this is not the JSON of explore, sweep or assess with --shard: "
            + Names.printable(bad.getOriginalMessage().replaceFirst("; `.*", "")));
  }

  String kind() {
    return isOfSweep() ? "a sweep" : isOfAssessment() ? "an assessment" : "a search";
  }

  boolean isOfAssessment() {
    return json.has("outages");
  }

  AssessmentReport.Shard assessmentShard() {
    return convert(
        json.path("shard"),
        Json.MAPPER.reader(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES),
        AssessmentReport.Shard.class);
  }

  boolean isOfSweep() {
    return json.has("cells");
  }

  <T> T as(Class<T> type) {
    return convert(json, Json.MAPPER.readerFor(type), type);
  }

  SweepReport.Shard sweepShard() {
    // The sums of the first sweeps have none of these.
    for (JsonNode sum : json.path("shard").path("sums")) {
      if (sum instanceof ObjectNode old && !old.has("wait_by_run")) {
        old.put("unfinished", 0).put("evictions", 0).put("rpc_timeouts", 0).putNull("wait_by_run");
        if (old.get("worst") instanceof ObjectNode worst) {
          worst.put("facts", 0).put("evictions", 0);
        }
      }
    }
    return convert(
        json.path("shard"),
        Json.MAPPER.reader(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES),
        SweepReport.Shard.class);
  }

  private <T> T convert(JsonNode part, ObjectReader reader, Class<T> type) {
    try {
      return reader.treeToValue(part, type);
    } catch (JacksonException bad) {
      throw notJson(place, bad);
    }
  }
}
