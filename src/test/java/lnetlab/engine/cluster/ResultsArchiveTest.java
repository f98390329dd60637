package lnetlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsArchiveTest {
  @Test
  void itKeepsWhatFitsOncePackedAndNamesTheRest(@TempDir Path folder) throws IOException {
    byte[] noise = new byte[50_000];
    new Random(1).nextBytes(noise);
    Files.write(folder.resolve("history.jsonl"), noise);
    Files.writeString(folder.resolve("result.json"), "{}");
    Files.writeString(
        Files.createDirectory(folder.resolve("logs")).resolve("long.log"), "x".repeat(90_000));

    Map<String, String> files = new HashMap<>();
    byte[] bytes = Base64.getMimeDecoder().decode(ResultsArchive.encode(folder, 10_000));
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        files.put(entry.getName(), new String(zip.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    assertThat(files)
        .containsOnlyKeys("result.json", "logs/long.log", "LEFT-OUT.txt")
        .containsEntry("result.json", "{}");
    assertThat(files.get("LEFT-OUT.txt")).contains("history.jsonl");
  }
}
