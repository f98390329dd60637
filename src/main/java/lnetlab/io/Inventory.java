package lnetlab.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The list of what lnetlab last wrote in a folder, so that it never removes a user's own file. */
final class Inventory {
  private static final String FILE = ".lnetlab-files";

  private Inventory() {}

  /** The listed files that lie in the folder, and still have the size that they were given. */
  static Set<Path> read(Path folder) throws IOException {
    Set<Path> own = new LinkedHashSet<>();
    Path list = folder.resolve(FILE);
    for (String line : Files.exists(list) ? Files.readAllLines(list) : List.<String>of()) {
      Path file = folder.resolve(line.substring(line.indexOf(' ') + 1));
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && file.toRealPath().startsWith(folder.toRealPath())
          && line.startsWith(Files.size(file) + " ")) {
        own.add(file);
      }
    }
    return own;
  }

  /** Lists these files, each of which is about to get the content of another. */
  static void write(Path folder, Map<Path, Path> contents) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Path, Path> file : contents.entrySet()) {
      text.append(
          "%d %s\n".formatted(Files.size(file.getValue()), folder.relativize(file.getKey())));
    }
    OutFolder.writeWhole(folder.resolve(FILE), text.toString());
  }
}
