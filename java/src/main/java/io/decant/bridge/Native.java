package io.decant.bridge;

/** The methods of {@code rust/jni/src/natives.rs}. {@link NativeLibrary} binds them. */
final class Native {
  private Native() {}

  static native String[] propertyNames() throws NativeException;

  static native String inAscii(String value) throws NativeException;

  static native void validate(TableSpec table) throws NativeException;

  static native String valueOf(TableSpec table, String key) throws NativeException;

  static native String firstDifference(TableSpec table) throws NativeException;

  static native boolean[] skippedFiles(TableSpec table, String[] names) throws NativeException;

  static native boolean[] doneFiles(
      TableSpec table, FileAccess files, String folder, String[] paths, long[] modified)
      throws NativeException;

  static native long unpackedSize(String path, long size) throws NativeException;

  static native void plan(
      TableSpec table, Input input, long splitSize, boolean mayShare, Part.Collector parts)
      throws NativeException;

  static native long openReader(
      TableSpec table, Input input, byte[] part, boolean[] selected, int mostRows)
      throws NativeException;

  static native int[] readerLanes(long handle) throws NativeException;

  static native boolean read(long handle, Batch batch) throws NativeException;

  static native void closeReader(long handle, long[] counts) throws NativeException;

  static native long openWriter(TableSpec table, String name) throws NativeException;

  static native int[] writerLanes(long handle) throws NativeException;

  static native String extension(long handle) throws NativeException;

  static native byte[] write(long handle, Batch batch) throws NativeException;

  static native byte[] finish(long handle) throws NativeException;

  static native void closeWriter(long handle) throws NativeException;

  static native boolean isTar(byte[] head) throws NativeException;

  /** The counts of skipped lines are negative if unknown. */
  static native long openJoined(
      TableSpec table, StreamInput input, String name, int header, int footer, String lineEnd)
      throws NativeException;

  /** Gives zero at the end. */
  static native int readJoined(long handle, byte[] out, int offset, int length)
      throws NativeException;

  static native void closeJoined(long handle) throws NativeException;

  static native String[] propose(
      TableSpec table, FileAccess files, String location, String[] partitionKeys)
      throws NativeException;

  static native String[] drainLog(boolean debug) throws NativeException;

  static native int run(
      String[] arguments, FileAccess files, JvmCharsets charsets, String spoolFolder)
      throws NativeException;
}
