package io.decant.hive.compat;

import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps Hive from dropping lines that go to another SerDe. Tested on Hive 3.1 and 4.0.
 *
 * <p>We drop each member's header and footer. A fetch then drops as many lines again from each
 * split ({@code FetchOperator.getNextRow}), and offers no way to decline. So its opening calls are
 * recognised by the call stack. An engine whose opening calls are not the ones we know might be
 * dropping lines, and is refused.
 */
public final class LineSkipping {
  /** What the engine does with the line that it asks for. */
  public enum Use {
    SKIPS,
    BUFFERS,
    TAKES
  }

  private static final String HIVE = "org.apache.hadoop.hive.";
  private static final String BUFFER = "FooterBuffer.initializeBuffer";
  private static final List<String> WRAPPERS = Arrays.asList("next", "doNext", "updateBuffer");
  private static final String FETCH = "getNextRow";

  /** One more than could be dropped, so that the last of them surely is taken. */
  private int callsToWatch;

  private List<StackTraceElement> takingSite;

  public LineSkipping(TableSettings table) throws IOException {
    int skipped = table.hivesHeaderCount() + table.hivesFooterCount();
    callsToWatch = skipped == 0 ? 0 : skipped + 1;
  }

  /** To be asked at each call of the reader. */
  public Use ofThisCall() throws IOException {
    if (callsToWatch == 0) {
      return Use.TAKES;
    }
    callsToWatch--;
    List<StackTraceElement> site = new ArrayList<>();
    for (StackTraceElement frame : hivesFrames()) {
      String name = Callers.shortName(frame);
      if (name.equals("Utilities.skipHeader") || name.equals(BUFFER)) {
        return name.equals(BUFFER) ? Use.BUFFERS : Use.SKIPS;
      }
      site.add(frame);
      if (frame.getMethodName().equals(FETCH)) {
        break;
      }
    }
    boolean isKnown =
        site.stream()
            .map(StackTraceElement::getMethodName)
            .allMatch(name -> WRAPPERS.contains(name) || name.equals(FETCH));
    if (!isKnown || takingSite != null && !takingSite.equals(site)) {
      throw new IOException(
          "this engine may skip lines in a way that Decant does not know, which would lose rows."
              + " Replace the table's skip.header.line.count and skip.footer.line.count by"
              + " decant.header.count and decant.footer.count");
    }
    takingSite = site;
    return Use.TAKES;
  }

  /** The frames of Hive's that stand between ours and those of whatever drives Hive. */
  private static List<StackTraceElement> hivesFrames() {
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : Callers.all()) {
      if (frame.getClassName().startsWith(HIVE)) {
        frames.add(frame);
      } else if (!frames.isEmpty() || !frame.getClassName().startsWith("io.decant.")) {
        break;
      }
    }
    return frames;
  }
}
