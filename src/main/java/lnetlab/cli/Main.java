package lnetlab.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import lnetlab.io.BadInput;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Units;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.scenario.spec.Terms;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code lnetlab} command. */
@Command(
    name = "lnetlab",
    scope = CommandLine.ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    usageHelpAutoWidth = true,
    description =
        "Emulates Lustre's LNet and its drivers, to show what a fault does to data and to jobs.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The result is what 'expect' says; without it, safe or nothing found.",
      "1:It is not.",
      "2:Bad usage or input.",
      "3:The emulator or its processes failed. There is no verdict."
    },
    subcommands = {
      RunCommand.class,
      ValidateCommand.class,
      DriversCommand.class,
      MatrixCommand.class,
      ExploreCommand.class,
      SweepCommand.class,
      AssessCommand.class,
      InspectCommand.class,
      MergeCommand.class,
      ImportCommand.class,
      DiagnoseCommand.class,
      UpCommand.class,
      CtlCommand.class,
      RoleCommand.class,
      AutoComplete.GenerateCompletion.class,
      CommandLine.HelpCommand.class
    })
public final class Main {
  /** Whether the JVM is on its way out, by Ctrl-C or because the command is done. */
  private static final AtomicBoolean ENDING = new AtomicBoolean();

  private static final AtomicBoolean VERDICT_GIVEN = new AtomicBoolean();

  private static volatile @Nullable Process successor;

  private Main() {}

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      Properties properties = new Properties();
      try (InputStream in = Main.class.getResourceAsStream("/lnetlab.properties")) {
        properties.load(in);
      }
      return new String[] {"lnetlab " + properties.getProperty("version")};
    }
  }

  public static void main(String[] args) {
    PrintWriter out = writerTo(FileDescriptor.out);
    PrintWriter err = writerTo(FileDescriptor.err);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  Process child = successor;
                  if (child != null) {
                    child.toHandle().destroy();
                    child.onExit().join();
                  } else if (!ENDING.getAndSet(true) && !Interruption.awaitResults(err)) {
                    err.println(
                        "\nlnetlab: interrupted, so "
                            + (VERDICT_GIVEN.get()
                                ? "the verdict stands, but what follows it is missing"
                                : "there is no verdict"));
                  }
                }));
    OptimisingJvm.endWithParent();
    int code = execute(out, err, args);
    if (!ENDING.getAndSet(true)) {
      System.exit(code);
    }
  }

  /** For a command to which a signal is the usual end, and no interruption. */
  static void endQuietly() {
    ENDING.set(true);
  }

  /** Another JVM has taken the command over, and so must answer an interruption too. */
  static void leaveSignalsTo(Process child) {
    successor = child;
  }

  static void noteVerdict() {
    VERDICT_GIVEN.set(true);
  }

  /** Runs a command, and gives its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Release.class, converter(Terms::release))
            .registerConverter(Fix.class, converter(Terms::fix))
            .registerConverter(
                Duration.class, converter(text -> Duration.ofNanos(Units.duration(text))))
            .setParameterExceptionHandler((failure, unused) -> badUsage(failure, err))
            .setExecutionExceptionHandler((failure, unused, parsed) -> report(failure, err));
    try {
      int code = line.execute(args);
      return out.checkError()
          ? report(new EmulatorFailure("cannot write to standard output"), err)
          : code;
    } catch (OutOfMemoryError exhausted) {
      return report(
          new EmulatorFailure("out of memory; give Java more with LNETLAB_JAVA_OPTS=-Xmx4g"), err);
    } catch (AssertionError | LinkageError | StackOverflowError broken) {
      return report(broken, err);
    } finally {
      err.flush();
    }
  }

  private static int badUsage(CommandLine.ParameterException failure, PrintWriter err) {
    CommandLine command = failure.getCommandLine();
    if (command.getParseResult() != null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err);
    } else {
      err.println("lnetlab: " + failure.getMessage());
      CommandLine.UnmatchedArgumentException.printSuggestions(failure, err);
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return Exit.BAD_INPUT;
  }

  private static int report(Throwable failure, PrintWriter err) {
    if (failure instanceof BadInput) {
      err.println(failure.getMessage());
      return Exit.BAD_INPUT;
    }
    if (!ENDING.get() && failure instanceof EmulatorFailure) {
      err.println("lnetlab: " + failure.getMessage() + ". There is no verdict.");
    } else if (!ENDING.get()) {
      err.println(
          "lnetlab: a fault in lnetlab itself, so there is no verdict. Please report it, with this:");
      failure.printStackTrace(err);
    }
    return Exit.EMULATOR_FAILED;
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException bad) {
        throw new CommandLine.TypeConversionException(bad.getMessage());
      }
    };
  }

  private static PrintWriter writerTo(FileDescriptor stream) {
    return new PrintWriter(
        new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8), true);
  }
}
