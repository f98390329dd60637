package lnetlab.fabric.wire;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The bytes of one message, which are written or read from start to end. */
final class MessageBytes {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes;
  private int position;

  MessageBytes(byte[] bytes) {
    this.bytes = bytes;
  }

  byte[] written() {
    return Arrays.copyOf(bytes, position);
  }

  /** Seven bits to a byte, with the sign lowest, since most numbers are near zero. */
  void writeNumber(long number) {
    makeRoom(LONGEST_NUMBER);
    long bits = (number << 1) ^ (number >> 63);
    for (; (bits & ~0x7FL) != 0; bits >>>= 7) {
      bytes[position++] = (byte) (bits | 0x80);
    }
    bytes[position++] = (byte) bits;
  }

  long readNumber() {
    byte next = bytes[position++];
    long bits = next & 0x7FL;
    for (int shift = 7; next < 0; shift += 7) {
      next = bytes[position++];
      bits |= (next & 0x7FL) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  void writeBytes(byte[] more) {
    writeNumber(more.length);
    makeRoom(more.length);
    System.arraycopy(more, 0, bytes, position, more.length);
    position += more.length;
  }

  byte[] readBytes() {
    long length = readNumber();
    if (length < 0 || length > bytes.length - position) {
      throw new IllegalArgumentException("a message ends in the middle of " + length + " bytes");
    }
    position += (int) length;
    return Arrays.copyOfRange(bytes, position - (int) length, position);
  }

  void writeText(String text) {
    writeBytes(text.getBytes(StandardCharsets.UTF_8));
  }

  String readText() {
    return new String(readBytes(), StandardCharsets.UTF_8);
  }

  private void makeRoom(int more) {
    if (bytes.length - position < more) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, position + more + 256));
    }
  }
}
