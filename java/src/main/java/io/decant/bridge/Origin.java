package io.decant.bridge;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;

/** What native code reads from. It is also where a reader learns that it should stop. */
abstract class Origin implements Closeable {
  private volatile boolean abandoned;
  private Exception failure;

  /** Makes a read on another thread give up, so that a close need not wait for it. */
  public final void abandon() {
    abandoned = true;
  }

  /** Native code calls this between reads too. Hive cancels a query by interrupting it. */
  final void heedCancel() throws IOException {
    if (abandoned) {
      throw new IOException("the reader is closed");
    }
    if (Thread.currentThread().isInterrupted()) {
      InterruptedIOException cancelled = new InterruptedIOException("the query was cancelled");
      failure = cancelled;
      throw new IOException(cancelled.getMessage());
    }
  }

  /** Native code passes on only an exception's text, so the cause is kept here. */
  final IOException failed(Exception cause) {
    failure = cause;
    return new IOException("the file system failed to read it: " + cause, cause);
  }

  /** Gives a native error the exception that led to it, if one did. */
  final IOException explain(IOException error) {
    return failure == null ? error : new IOException(error.getMessage(), failure);
  }
}
