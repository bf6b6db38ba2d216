package io.decant.bridge;

import java.io.IOException;
import java.io.InputStream;

/** An archive's members as one stream, in which no two run together and no header is repeated. */
public final class JoinedMembers extends InputStream {
  private interface Opener {
    long open() throws IOException;
  }

  private final StreamInput input;
  private final byte[] single = new byte[1];
  private final Opener opener;
  private Handle handle;
  private boolean ended;

  /**
   * The counts are the lines that the stream's reader skips in each file, or negative if that is
   * unknown. A null {@code lineEnd} means LF, CRLF or CR. Closing this closes the archive.
   */
  public JoinedMembers(
      TableSpec limits, InputStream archive, String name, int header, int footer, String lineEnd) {
    input = new StreamInput(archive);
    opener = () -> Native.openJoined(limits, input, name, header, footer, lineEnd);
  }

  /** Opening may wait for memory, so it is left to the first read, which a close can end. */
  private synchronized Handle handle() throws IOException {
    if (handle == null) {
      input.heedCancel();
      handle = new Handle("the reader", opener.open(), Native::closeJoined);
    }
    return handle;
  }

  private synchronized void closeHandle() throws IOException {
    if (handle != null) {
      handle.close();
    }
  }

  public static boolean isTar(byte[] head) throws IOException {
    return Native.isTar(head);
  }

  @Override
  public int read() throws IOException {
    return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
  }

  @Override
  public int read(byte[] out, int offset, int length) throws IOException {
    if (ended || length == 0) {
      return ended ? -1 : 0;
    }
    try {
      int count = handle().use(joined -> Native.readJoined(joined, out, offset, length));
      ended = count == 0;
      return ended ? -1 : count;
    } catch (IOException e) {
      throw input.explain(e);
    }
  }

  @Override
  public void close() throws IOException {
    input.abandon();
    try {
      closeHandle();
    } finally {
      input.close();
    }
  }
}
