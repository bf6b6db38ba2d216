package io.decant.bridge;

import java.util.Arrays;

/** Rows as lanes of cells. {@code rust/core/src/batch/mod.rs} gives the layout. */
public final class Batch {
  public static final int NARROW_DECIMAL_DIGITS = 18;

  // Native code reads and fills these fields.
  public int rows;

  /** The length of a lane. */
  public int stride;

  public long[] cells = new long[0];
  public boolean[] nulls = new boolean[0];
  public byte[] bytes = new byte[0];
  public long[] tape = new long[0];
  public int byteCount;
  public int tapeCount;

  /** The length of the text that the rows were read from. */
  public int textLength;

  /** An empty batch with room for rows to be written. */
  public static Batch withRoom(int rows, int lanes) {
    Batch batch = new Batch();
    batch.prepare(rows, rows * lanes, 0, 0, 0);
    batch.clear();
    return batch;
  }

  public static int start(long cell) {
    return (int) (cell >>> 32);
  }

  public static int length(long cell) {
    return (int) cell;
  }

  /** Called by native code before it copies rows in. */
  void prepare(int rowCount, int cellCount, int byteTotal, int tapeTotal, int textTotal) {
    rows = rowCount;
    stride = rowCount;
    byteCount = byteTotal;
    tapeCount = tapeTotal;
    textLength = textTotal;
    if (cells.length < cellCount) {
      cells = new long[cellCount];
      nulls = new boolean[cellCount];
    }
    if (bytes.length < byteTotal) {
      bytes = new byte[byteTotal + byteTotal / 4];
    }
    if (tape.length < tapeTotal) {
      tape = new long[tapeTotal + tapeTotal / 4];
    }
  }

  public void clear() {
    rows = 0;
    byteCount = 0;
    tapeCount = 0;
  }

  /** Returns the cell that points to the copy. */
  public long addBytes(byte[] source, int length) {
    if (bytes.length - byteCount < length) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(byteCount, length), 2 * bytes.length));
    }
    System.arraycopy(source, 0, bytes, byteCount, length);
    byteCount += length;
    return (long) (byteCount - length) << 32 | length;
  }

  public void addToTape(long cell) {
    if (tapeCount == tape.length) {
      tape = Arrays.copyOf(tape, 2 * tapeCount + 64);
    }
    tape[tapeCount++] = cell;
  }
}
