package io.decant.bridge;

import java.io.IOException;

/** The share of a file that one reader takes. */
public final class Part {
  /** Native code hands each part that it has planned to this. */
  interface Collector {
    void add(long start, long length, long unpackedSize, byte[] description);
  }

  public final long start;
  public final long length;
  public final long unpackedSize;

  /** What the reader needs to know. Java only carries it. */
  public final byte[] description;

  Part(long start, long length, long unpackedSize, byte[] description) {
    this.start = start;
    this.length = length;
    this.unpackedSize = unpackedSize;
    this.description = description;
  }

  /** All of a file, which is not opened. */
  public static Part whole(String path, long size) throws IOException {
    return new Part(0, size, Native.unpackedSize(path, size), new byte[0]);
  }
}
