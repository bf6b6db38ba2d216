package io.decant.bridge;

import java.nio.charset.Charset;
import java.text.DateFormatSymbols;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The JVM's charsets and languages, for native code to call. */
final class JvmCharsets {
  /** Null if there is no such charset. */
  String canonicalName(String name) {
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** Each byte's character, or null if the charset is not one of single bytes. */
  char[] table(String name) {
    Charset charset = Charset.forName(name);
    if (!charset.canEncode() || charset.newEncoder().maxBytesPerChar() > 1) {
      return null;
    }
    byte[] bytes = new byte[256];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) i;
    }
    char[] table = new Transcoder(charset).decode(bytes, true);
    return table.length == bytes.length ? table : null;
  }

  /**
   * For each month and then each day from Monday, its names on a line each. None for an unknown
   * language.
   */
  String[] calendarNames(String languageTag) {
    Locale locale = Locale.forLanguageTag(languageTag.replace('_', '-'));
    String language = locale.getLanguage();
    if (language.isEmpty()
        || Stream.of(DateFormatSymbols.getAvailableLocales())
            .noneMatch(known -> known.getLanguage().equals(language))) {
      return new String[0];
    }
    Stream<TemporalAccessor> all =
        Stream.concat(Stream.of(Month.values()), Stream.of(DayOfWeek.values()));
    return all.map(part -> namesOf(part, locale)).toArray(String[]::new);
  }

  /**
   * Many languages have one form beside a day's number and another alone, and German writes Mrz and
   * Mär.
   */
  private static String namesOf(TemporalAccessor part, Locale locale) {
    StringJoiner names = new StringJoiner("\n");
    for (String pattern :
        part instanceof Month
            ? new String[] {"MMMM", "MMM", "LLLL", "LLL"}
            : new String[] {"EEEE", "EEE"}) {
      String name = DateTimeFormatter.ofPattern(pattern, locale).format(part);
      // Java 8 gives the month's number where a language has no form of its own for standing alone.
      if (!name.matches("\\d+")) {
        names.add(name);
      }
    }
    return part == Month.MARCH && locale.getLanguage().equals("de")
        ? names + "\nMrz\nM\u00e4r"
        : names.toString();
  }

  Transcoder transcoder(String name) {
    return new Transcoder(Charset.forName(name));
  }
}
