package lnetlab.engine.cluster;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * A folder of results as a zip file in Base64. A finished pod has no files left to copy, but its
 * log can still be read, and so results leave it that way with no volume and no rights.
 */
public final class ResultsArchive {
  /** In Base64 this stays below 10 MiB, at which a kubelet starts a new log by default. */
  public static final long USUAL_LIMIT = 6L << 20;

  private static final int LINE_LENGTH = 4096;

  private ResultsArchive() {}

  /** Takes files from the smallest up while they fit, and names the others in LEFT-OUT.txt. */
  public static String encode(Path folder, long limit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    StringBuilder leftOut = new StringBuilder();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Path file : filesBySize(folder)) {
        String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
        if (packsInto(file, limit - bytes.size())) {
          zip.putNextEntry(new ZipEntry(name));
          Files.copy(file, zip);
          zip.closeEntry();
        } else {
          leftOut.append(name).append(" was too large for the pod's log.\n");
        }
      }
      if (!leftOut.isEmpty()) {
        zip.putNextEntry(new ZipEntry("LEFT-OUT.txt"));
        zip.write(leftOut.toString().getBytes(StandardCharsets.UTF_8));
      }
    }
    return Base64.getMimeEncoder(LINE_LENGTH, new byte[] {'\n'})
        .encodeToString(bytes.toByteArray());
  }

  private static List<Path> filesBySize(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .sorted(Comparator.comparingLong(file -> file.toFile().length()))
          .toList();
    }
  }

  /** Gives up as soon as the room is used, since a history can have gigabytes. */
  private static boolean packsInto(Path file, long room) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (InputStream in = Files.newInputStream(file);
        OutputStream out = new java.util.zip.DeflaterOutputStream(packed)) {
      byte[] chunk = new byte[1 << 16];
      for (int read = in.read(chunk); read >= 0 && packed.size() <= room; read = in.read(chunk)) {
        out.write(chunk, 0, read);
      }
    }
    return packed.size() <= room;
  }
}
