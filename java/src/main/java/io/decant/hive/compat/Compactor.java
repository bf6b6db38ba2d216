package io.decant.hive.compat;

import java.io.IOException;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * Keeps Hive's compactor from replacing a table's deliveries by the rows that the table selects
 * from them.
 *
 * <p>It compacts an insert-only table by creating one named {@code tmp_compactor_...}, inserting
 * {@code SELECT *} into that, and deleting the old files ({@code CompactorMR.runMmCompaction}, in
 * Hive 4 {@code MmMajorQueryCompactor}). Each of the first two steps fails here, so the third never
 * comes. Tested on Hive 3.1.
 */
public final class Compactor {
  private static final Pattern COPY = Pattern.compile("(.*[._])?tmp_compactor_.*_\\d+.*");

  /** Hive keeps the query's text URL-encoded. */
  private static final Pattern COPYING =
      Pattern.compile("(?i)insert[ +](overwrite|into)[ +](table[ +])?[^ +]*tmp_compactor_");

  private static final String CURE =
      " Make the table EXTERNAL, or set TBLPROPERTIES ('no_auto_compaction'='true')";

  private Compactor() {}

  /** Tables that exist must go on opening, so only {@code Hive.createTable} is refused. */
  public static void refuseCreation(Properties table) throws IOException {
    refuseCopy(table);
    boolean isSpared =
        Boolean.parseBoolean(
            table.getProperty("no_auto_compaction", table.getProperty("NO_AUTO_COMPACTION")));
    if (isTransactional(table)
        && !isSpared
        && Callers.include(frame -> Callers.shortName(frame).equals("Hive.createTable"))) {
      throw new IOException(
          "this table would be transactional, and Hive's compactor deletes the files that are"
              + " loaded into those."
              + CURE);
    }
  }

  public static void refuseCopy(Properties table) throws IOException {
    if (COPY.matcher(table.getProperty("name", "")).matches()) {
      throw refusal();
    }
  }

  /** For tables that only read through us, with another SerDe or a codec. */
  public static void refuseReading(Configuration job) throws IOException {
    if (COPYING.matcher(Objects.toString(job.getRaw("hive.query.string"), "").trim()).lookingAt()) {
      throw refusal();
    }
  }

  private static boolean isTransactional(Properties table) {
    return Boolean.parseBoolean(table.getProperty("transactional"));
  }

  private static IOException refusal() {
    return new IOException(
        "Decant refuses this compaction, which would delete the loaded files and keep only the rows"
            + " that the table selects."
            + CURE);
  }
}
