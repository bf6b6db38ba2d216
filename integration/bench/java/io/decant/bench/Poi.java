package io.decant.bench;

import java.io.File;
import java.io.InputStream;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackageAccess;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.util.XMLHelper;
import org.apache.poi.xssf.eventusermodel.ReadOnlySharedStringsTable;
import org.apache.poi.xssf.eventusermodel.XSSFReader;
import org.apache.poi.xssf.eventusermodel.XSSFSheetXMLHandler;
import org.apache.poi.xssf.usermodel.XSSFComment;
import org.xml.sax.InputSource;
import org.xml.sax.XMLReader;

/**
 * Counts a workbook's rows with Apache POI's streaming reader, which is spared formatting numbers.
 */
public final class Poi implements XSSFSheetXMLHandler.SheetContentsHandler {
  private long rows;

  private Poi() {}

  public static void main(String[] arguments) throws Exception {
    Timer.print(() -> new long[] {new Poi().read(new File(arguments[0]))});
  }

  private long read(File file) throws Exception {
    DataFormatter unformatted =
        new DataFormatter() {
          @Override
          public String formatRawCellContents(double value, int index, String format) {
            return "";
          }
        };
    try (OPCPackage book = OPCPackage.open(file, PackageAccess.READ)) {
      XSSFReader reader = new XSSFReader(book);
      XMLReader parser = XMLHelper.newXMLReader();
      parser.setContentHandler(
          new XSSFSheetXMLHandler(
              reader.getStylesTable(),
              new ReadOnlySharedStringsTable(book),
              this,
              unformatted,
              false));
      try (InputStream sheet = reader.getSheetsData().next()) {
        parser.parse(new InputSource(sheet));
      }
    }
    return rows;
  }

  @Override
  public void startRow(int number) {}

  @Override
  public void cell(String place, String value, XSSFComment comment) {}

  @Override
  public void endRow(int number) {
    rows++;
  }
}
