package io.decant.bridge;

import java.io.Closeable;
import java.io.IOException;

/** Turns batches into the bytes of one file. After an error it is closed. */
public final class NativeWriter implements Closeable {
  private final Handle handle;

  /** The name is that of the member, without an extension, if the file is a zip. */
  public NativeWriter(TableSpec table, String name) throws IOException {
    handle = new Handle("the writer", Native.openWriter(table, name), Native::closeWriter);
  }

  /** Each column's first lane in a batch or -1, and then the number of lanes. */
  public int[] lanes() throws IOException {
    return handle.use(Native::writerLanes);
  }

  /** The file name's extension, such as {@code .csv.gz}. */
  public String extension() throws IOException {
    return handle.use(Native::extension);
  }

  /** Returns the next bytes of the file. */
  public byte[] write(Batch batch) throws IOException {
    return handle.use(writer -> Native.write(writer, batch));
  }

  /** Returns the last bytes of the file, and closes the writer. */
  public byte[] finish() throws IOException {
    byte[] last = handle.use(Native::finish);
    close();
    return last;
  }

  @Override
  public void close() throws IOException {
    handle.close();
  }
}
