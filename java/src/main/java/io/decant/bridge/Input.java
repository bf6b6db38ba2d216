package io.decant.bridge;

import java.io.EOFException;
import java.io.IOException;
import java.util.function.Predicate;

/** A file for the native code to read. Its small reads become few, large ones of the storage. */
public abstract class Input extends Origin {
  private static final int AFTER_SEEK = 256 << 10;
  private static final int IN_SEQUENCE = 1 << 20;

  private static final class Changed extends IOException {
    private static final long serialVersionUID = 1L;

    Changed() {
      super(
          "it has changed since the query listed it. Wait until it is fully written, and run the"
              + " query again");
    }

    /** Users see this, and the class would mean nothing to them. */
    @Override
    public String toString() {
      return getMessage();
    }
  }

  // Native code reads these fields.
  public final String path;
  public final long size;
  private final long modified;
  private long heldStart;
  private long heldEnd;

  private byte[] held = new byte[0];
  private Predicate<String> memberFilter;

  /** The reads so far, and how many of them came before the last look at the file's status. */
  private long reads;

  private long confirmedReads;

  protected Input(String path, long size, long modified) {
    this.path = path;
    this.size = size;
    this.modified = modified;
  }

  /** Has a reader pass over the members whose paths fail this. Null lets all through. */
  public final void filterMembers(Predicate<String> filter) {
    memberFilter = filter;
  }

  /** Called by native code. */
  final boolean filtersMembers() {
    return memberFilter != null;
  }

  /** Called by native code. */
  final boolean wantsMember(String member) {
    return memberFilter == null || memberFilter.test(member);
  }

  /** Reads some bytes at a position, or returns -1 at the end of the file. */
  protected abstract int read(long position, byte[] buffer, int offset, int length)
      throws IOException;

  /** Asks the file system whether the file still has this size and time. */
  protected abstract boolean isAsListed(long listedSize, long listedTime) throws IOException;

  /**
   * Native code calls this too. It fails if what was read may be of another version than the one
   * listed, which other splits read.
   */
  final void confirmUnchanged() throws IOException {
    if (confirmedReads < reads && !isAsListed(size, modified)) {
      throw new Changed();
    }
    confirmedReads = reads;
  }

  /**
   * Called by native code. Makes {@code held} reach from {@code heldStart} to past the position.
   */
  final byte[] hold(long position) throws IOException {
    heedCancel();
    try {
      if (position < heldStart || position >= heldEnd) {
        readFrom(position);
      }
      return held;
    } catch (Changed e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw failed(e);
    }
  }

  /** One read, which may give fewer bytes than it asks for. Native code comes back for more. */
  private void readFrom(long position) throws IOException {
    boolean isInSequence = position == heldEnd && position > 0;
    int wanted = (int) Math.min(isInSequence ? IN_SEQUENCE : AFTER_SEEK, size - position);
    if (wanted <= 0) {
      throw new EOFException("a read past the end of the file");
    }
    if (held.length < wanted) {
      held = new byte[wanted];
    }
    heldEnd = heldStart;
    int count = read(position, held, 0, wanted);
    boolean hasGrown = position + count == size && read(size, new byte[1], 0, 1) > 0;
    if (count < 0 || hasGrown) {
      throw new Changed();
    }
    // A query with a LIMIT may never come to the split's end, where this is asked again.
    if (++reads == 1) {
      confirmUnchanged();
    }
    heldStart = position;
    heldEnd = position + count;
  }
}
