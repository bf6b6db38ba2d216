package io.decant.bridge;

import java.io.Closeable;
import java.io.IOException;

/** Gives the batches of one input, which it owns. It closes itself at the end and at any error. */
public final class NativeReader implements Closeable {
  /** What a reader counts. */
  public enum Count {
    ROWS,
    MEMBERS,
    EMPTY_ROWS,
    BAD_ROWS,
    OTHER_RECORDS
  }

  private final Input input;
  private final long[] counts = new long[Count.values().length];
  private final Handle handle;
  private boolean ended;

  /** Reads the selected columns of one part of the input, in batches of at most so many rows. */
  public NativeReader(TableSpec table, Input input, byte[] part, boolean[] selected, int mostRows)
      throws IOException {
    this.input = input;
    long address;
    try {
      address = Native.openReader(table, input, part, selected, mostRows);
    } catch (NativeException e) {
      input.close();
      throw explain(e);
    }
    handle = new Handle(input.path + ": the reader", address, this::free);
  }

  /** Each column's first lane in a batch or -1, and then the number of lanes. */
  public int[] lanes() throws IOException {
    return handle.use(Native::readerLanes);
  }

  /** Fills the batch with at least one row, or returns false at the end. */
  public boolean read(Batch batch) throws IOException {
    try {
      ended = ended || !handle.use(reader -> Native.read(reader, batch));
    } catch (NativeException e) {
      throw explain(e);
    }
    if (ended) {
      close();
    }
    return !ended;
  }

  /** Known once the reader is closed. */
  public long count(Count count) {
    return counts[count.ordinal()];
  }

  private IOException explain(NativeException error) {
    // Only a panic does not know which file it is about.
    return error.kind == NativeException.Cause.INTERNAL
        ? new IOException(input.path + ": " + error.getMessage())
        : input.explain(error);
  }

  private void free(long reader) throws IOException {
    try {
      Native.closeReader(reader, counts);
    } finally {
      input.close();
    }
  }

  @Override
  public void close() throws IOException {
    input.abandon();
    handle.close();
  }
}
