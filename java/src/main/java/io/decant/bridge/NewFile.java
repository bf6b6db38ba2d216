package io.decant.bridge;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;

/** A file that grows under a hidden name until it is whole. Native code calls these methods. */
public abstract class NewFile implements Closeable {
  private final OutputStream out;

  protected NewFile(OutputStream out) {
    this.out = out;
  }

  /** One that Hive does not read, and that no other process picks. */
  public static String hiddenName() {
    return ".decant-" + UUID.randomUUID();
  }

  protected abstract void rename(boolean mayReplace) throws IOException;

  /** Does nothing once the file has been renamed. */
  protected abstract void deleteHidden() throws IOException;

  final void append(byte[] bytes) throws IOException {
    out.write(bytes);
  }

  final void publish(boolean mayReplace) throws IOException {
    out.close();
    rename(mayReplace);
  }

  @Override
  public final void close() throws IOException {
    try {
      out.close();
    } finally {
      deleteHidden();
    }
  }
}
