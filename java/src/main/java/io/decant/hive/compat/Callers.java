package io.decant.hive.compat;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Where Hive tells us nothing else, the call stack shows what it is doing. */
final class Callers {
  private Callers() {}

  static List<StackTraceElement> all() {
    return Arrays.asList(new Throwable().getStackTrace());
  }

  static boolean include(Predicate<StackTraceElement> isSought) {
    return all().stream().anyMatch(isSought);
  }

  /** Such as {@code Utilities.skipHeader}. */
  static String shortName(StackTraceElement frame) {
    String className = frame.getClassName();
    return className.substring(className.lastIndexOf('.') + 1) + "." + frame.getMethodName();
  }
}
