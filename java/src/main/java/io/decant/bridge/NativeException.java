package io.decant.bridge;

import java.io.IOException;

/** An error of the native code. Its message names the cause and the cure. */
public final class NativeException extends IOException {
  private static final long serialVersionUID = 1;

  /** As {@code ErrorKind} in {@code rust/core/src/error.rs}, which says what each means. */
  public enum Cause {
    DAMAGE,
    DATA,
    FOREIGN,
    MEMORY,
    USAGE,
    HOST,
    INTERNAL
  }

  public final Cause kind;

  /** Native code calls this too. */
  NativeException(String kind, String message) {
    super(message);
    this.kind = Cause.valueOf(kind);
  }

  /** Spark sends a task's exception to a driver that may not have our classes. */
  private Object writeReplace() {
    IOException plain = new IOException(getMessage());
    plain.setStackTrace(getStackTrace());
    return plain;
  }
}
