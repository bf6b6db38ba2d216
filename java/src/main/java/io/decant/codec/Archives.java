package io.decant.codec;

import io.decant.bridge.JoinedMembers;
import io.decant.bridge.TableSpec;
import io.decant.hadoop.Site;
import io.decant.hive.compat.Compactor;
import io.decant.hive.compat.SkippedLines;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;

/** Opens an archive with what a job's configuration tells about its reader. */
final class Archives {
  private static final String HEADER = "skip.header.line.count";
  private static final String FOOTER = "skip.footer.line.count";

  private Archives() {}

  static InputStream unwrap(InputStream archive, String suffix, Configuration given)
      throws IOException {
    Configuration conf = given == null ? new Configuration() : given;
    Site.loadLibrary(conf);
    Compactor.refuseReading(conf);
    TableSpec limits =
        Site.withAccess(
            new TableSpec(
                null, Site.properties(conf), Collections.emptyMap(), Collections.emptyMap()),
            conf);
    int[] skipped = skippedLines(conf);
    // Hadoop does not tell a codec the file's name.
    return new JoinedMembers(
        limits,
        archive,
        "a file ending in " + suffix,
        skipped[0],
        skipped[1],
        conf.get("textinputformat.record.delimiter"));
  }

  /**
   * The lines that the job skips at the start and the end of each file, or -1 if it does not say.
   */
  private static int[] skippedLines(Configuration conf) throws IOException {
    // Only inside Hive's tasks is this class loaded, so other jobs need no Hive.
    if (conf.getBoolean("has.map.work", false)) {
      return SkippedLines.inPlan(conf, HEADER, FOOTER);
    }
    boolean holdsTable = conf.get("serialization.lib") != null;
    return new int[] {conf.getInt(HEADER, holdsTable ? 0 : -1), conf.getInt(FOOTER, 0)};
  }
}
