package lnetlab.fabric.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import lnetlab.net.Stage;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
  private record Sample(
      int small,
      long large,
      boolean flag,
      double real,
      Stage stage,
      @Nullable String text,
      long[] numbers,
      List<JvmMessage> parts,
      byte[] bytes)
      implements JvmMessage {}

  private static final Sample SAMPLE =
      new Sample(
          Integer.MIN_VALUE,
          Long.MAX_VALUE,
          true,
          -0.1,
          Stage.ACK,
          "10µs",
          LongStream.range(0, Long.SIZE)
              .flatMap(bit -> LongStream.of(1L << bit, -(1L << bit), (1L << bit) - 1))
              .toArray(),
          List.of(new Window.Lost(3), new JvmControl.Halt(false), new Window.Lost(-1)),
          new byte[100_000]);

  @Test
  void everyKindOfComponentComesBackAsItWas() {
    assertThat(RecordCodec.decode(RecordCodec.encode(SAMPLE)))
        .usingRecursiveComparison()
        .isEqualTo(SAMPLE);
  }

  @Test
  void absentComponentsStayAbsent() {
    record Gaps(@Nullable Long number, Window.@Nullable Lost known, @Nullable JvmMessage any)
        implements JvmMessage {}
    for (Gaps gaps :
        List.of(
            new Gaps(null, null, null), new Gaps(-7L, new Window.Lost(1), new Window.Lost(2)))) {
      assertThat(RecordCodec.decode(RecordCodec.encode(gaps))).isEqualTo(gaps);
    }
  }

  @Test
  void aRecordOfTheWrongTypeIsNeverBuilt() {
    MessageBytes buffer = new MessageBytes(new byte[0]);
    buffer.writeNumber(-1);
    buffer.writeText(Window.Power.class.getName());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RecordCodec.decode(buffer.written()))
        .withMessageContaining("in place of");
  }

  @Test
  void bytesThatAreCutShortAreRefused() {
    byte[] whole = RecordCodec.encode(SAMPLE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RecordCodec.decode(Arrays.copyOf(whole, whole.length - 1)))
        .withMessageContaining("ends in the middle");
  }

  @Test
  void aClassThatIsNotOneOfOurRecordsIsNeverBuilt() {
    MessageBytes buffer = new MessageBytes(new byte[0]);
    buffer.writeNumber(-1);
    buffer.writeText(ProcessBuilder.class.getName());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RecordCodec.decode(buffer.written()))
        .withMessageContaining("not one of lnetlab's records");
  }
}
