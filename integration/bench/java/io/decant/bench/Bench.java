package io.decant.bench;

import java.util.Arrays;

/**
 * Times one reader or writer on one folder, in a JVM of its own.
 *
 * <p>Its arguments are the contender, the folder, the ids of the columns, and any table properties
 * as {@code key=value}. The totals are the number of rows and then each column's.
 */
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    int[] columns =
        Arrays.stream(arguments[2].split(","))
            .filter(id -> !id.isEmpty())
            .mapToInt(Integer::parseInt)
            .toArray();
    String[] properties = Arrays.copyOfRange(arguments, 3, arguments.length);
    Scan scan = new Scan(arguments[0].split("-")[0], arguments[1], columns, properties);
    Timer.print(
        arguments[0].endsWith("-write")
            ? new Write(scan)
            : arguments[0].endsWith("-vectors") ? scan::vectors : scan::rows);
  }
}
