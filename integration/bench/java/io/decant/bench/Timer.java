package io.decant.bench;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Prints the best time of several passes in seconds, and then the totals of the last. */
final class Timer {
  private static final double WARM_UP_SECONDS = 3;
  private static final double MEASURED_SECONDS = 3;

  /** One pass over the data. */
  interface Pass {
    long[] run() throws Exception;
  }

  private Timer() {}

  static void print(Pass pass) throws Exception {
    for (long start = System.nanoTime(); secondsSince(start) < WARM_UP_SECONDS; ) {
      pass.run();
    }
    double best = Double.MAX_VALUE;
    long[] totals = {};
    for (long begun = System.nanoTime(); secondsSince(begun) < MEASURED_SECONDS; ) {
      long start = System.nanoTime();
      totals = pass.run();
      best = Math.min(best, secondsSince(start));
    }
    System.out.println(
        best
            + " "
            + Arrays.stream(totals).mapToObj(Long::toString).collect(Collectors.joining(" ")));
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
