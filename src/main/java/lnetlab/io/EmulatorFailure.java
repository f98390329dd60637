package lnetlab.io;

import java.io.IOException;
import java.nio.file.Path;

/** The emulator or one of its processes failed, so there is no verdict. It means exit code 3. */
public final class EmulatorFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public EmulatorFailure(String message) {
    super(message);
  }

  public EmulatorFailure(String message, Throwable cause) {
    super(message, cause);
  }

  public static EmulatorFailure writing(Path file, IOException cause) {
    return new EmulatorFailure("cannot write " + file + ": " + BadInput.reason(cause), cause);
  }
}
