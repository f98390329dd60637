package lnetlab.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Input that cannot be used, with every problem that was found in it. It means exit code 2. */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInput(String problem) {
    super(problem);
  }

  public BadInput(List<String> problems) {
    this(String.join("\n", problems));
  }

  public static BadInput unreadable(String file, IOException failure) {
    return new BadInput(file + ": cannot read it: " + reason(failure));
  }

  /** Why a file could not be used, without Java's own words for it. */
  public static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return "a file of that name is in the way";
    }
    String reason =
        failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
    return reason == null ? failure.getClass().getSimpleName() : reason;
  }
}
