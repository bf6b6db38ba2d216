package io.decant.bench;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;

/** Writes the rows that {@link Write} does, with Apache POI's streaming writer. */
public final class PoiWrite {
  /** For each of the benchmark's columns: a number, a date, a moment, text or a boolean. */
  private static final String KINDS = "nndmtttnnnbt";

  private PoiWrite() {}

  public static void main(String[] arguments) throws Exception {
    List<String[]> rows;
    try (Stream<String> lines = Files.lines(Paths.get(arguments[0]))) {
      rows =
          lines.skip(1).limit(1000).map(line -> line.split(",", -1)).collect(Collectors.toList());
    }
    Timer.print(() -> write(rows, Paths.get(arguments[1])));
  }

  private static long[] write(List<String[]> texts, Path target) throws Exception {
    try (SXSSFWorkbook book = new SXSSFWorkbook();
        OutputStream out = Files.newOutputStream(target)) {
      CellStyle dated = book.createCellStyle();
      dated.setDataFormat((short) 22);
      List<List<Consumer<Cell>>> rows =
          texts.stream().map(fields -> parsed(fields, dated)).collect(Collectors.toList());
      Sheet sheet = book.createSheet();
      for (int number = 0; number < 1000 * rows.size(); number++) {
        Row row = sheet.createRow(number);
        int column = 0;
        for (Consumer<Cell> value : rows.get(number % rows.size())) {
          value.accept(row.createCell(column++));
        }
      }
      long count = sheet.getLastRowNum() + 1;
      book.write(out);
      return new long[] {count};
    }
  }

  private static List<Consumer<Cell>> parsed(String[] fields, CellStyle dated) {
    return IntStream.range(0, fields.length)
        .mapToObj(at -> parsed(KINDS.charAt(at), fields[at], dated))
        .collect(Collectors.toList());
  }

  private static Consumer<Cell> parsed(char kind, String text, CellStyle dated) {
    if (kind == 'n') {
      double number = Double.parseDouble(text);
      return cell -> cell.setCellValue(number);
    }
    if (kind == 'b') {
      boolean flag = Boolean.parseBoolean(text);
      return cell -> cell.setCellValue(flag);
    }
    if (kind == 't') {
      return cell -> cell.setCellValue(text);
    }
    LocalDateTime moment =
        kind == 'd'
            ? LocalDate.parse(text).atStartOfDay()
            : LocalDateTime.parse(text.replace(' ', 'T'));
    return cell -> {
      cell.setCellValue(moment);
      cell.setCellStyle(dated);
    };
  }
}
