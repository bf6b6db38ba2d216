package io.decant.bridge;

import java.io.IOException;
import java.io.InputStream;

/** A stream for the native code to read from its start. */
final class StreamInput extends Origin {
  private final InputStream stream;

  // Native code reads this field.
  private byte[] held = new byte[0];

  StreamInput(InputStream stream) {
    this.stream = stream;
  }

  /**
   * Called by native code. Puts some next bytes in {@code held} and gives their count, zero at the
   * end.
   */
  int hold(int most) throws IOException {
    if (held.length < most) {
      held = new byte[most];
    }
    try {
      return Math.max(stream.read(held, 0, most), 0);
    } catch (IOException | RuntimeException e) {
      throw failed(e);
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
