package io.decant.hive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.decant.codec.TarGzCodec;
import io.decant.codec.ZipCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Storage that misbehaves, and queries that end early. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FaultsTest {
  private static final int ROWS = 60_000;
  private static final byte[] TEXT =
      IntStream.range(0, ROWS)
          .mapToObj(id -> id + "," + Integer.toHexString(id * 2_654_435) + "\n")
          .collect(Collectors.joining())
          .getBytes(StandardCharsets.UTF_8);

  @TempDir Path folder;
  private final DecantInputFormat format = new DecantInputFormat();
  private TestTable table;

  @BeforeEach
  void makeTable() {
    table =
        new TestTable(
            folder, "id,v", "int:string", "field.delim", ",", "decant.max.expansion", "1000000000");
    table.job.setClass("fs.faulty.impl", FaultyFileSystem.class, Object.class);
    table.job.setBoolean("fs.faulty.impl.disable.cache", true);
  }

  private byte[] packed(String how, byte[] text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = packer(how, bytes)) {
      out.write(text);
    }
    return bytes.toByteArray();
  }

  private OutputStream packer(String how, OutputStream out) throws IOException {
    switch (how) {
      case "gzip":
        return new GZIPOutputStream(out);
      case "bzip2":
        return ReflectionUtils.newInstance(BZip2Codec.class, table.job).createOutputStream(out);
      case "zip":
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.putNextEntry(new ZipEntry("a.csv"));
        return zip;
      default:
        return out;
    }
  }

  private RecordReader<NullWritable, Writable> open() throws IOException {
    return format.getRecordReader(format.getSplits(table.job, 1)[0], table.job, Reporter.NULL);
  }

  private static int count(RecordReader<NullWritable, Writable> reader) throws IOException {
    int rows = 0;
    for (Writable value = reader.createValue(); reader.next(NullWritable.get(), value); ) {
      rows++;
    }
    return rows;
  }

  private String failure() {
    return assertThrows(IOException.class, () -> table.read(format, new DecantSerDe()))
        .getMessage();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "gzip", "bzip2", "zip"})
  void storageThatTricklesFailsOrShrinks(String how) throws Exception {
    long size = Files.size(Files.write(folder.resolve("a"), packed(how, TEXT)));
    FileInputFormat.setInputPaths(table.job, "faulty://" + folder);
    for (long split : new long[] {size, size / 2}) {
      table.job.setLong("mapreduce.input.fileinputformat.split.maxsize", split);
      table.job.unset("fault.at");
      assertEquals(ROWS, table.read(format, new DecantSerDe()).size());
      for (long at : new long[] {0, size / 2, size - 1}) {
        table.job.setLong("fault.at", at);
        table.job.setBoolean("fault.shrinks", false);
        assertTrue(failure().matches(".*/a.*the connection was reset"), failure());
        table.job.setBoolean("fault.shrinks", true);
        assertTrue(failure().matches(".*/a.*fully written.*"), failure());
      }
    }
  }

  private byte[] readByCodec(Class<? extends CompressionCodec> codec) throws IOException {
    org.apache.hadoop.fs.Path file =
        new org.apache.hadoop.fs.Path("faulty://" + folder.resolve("a"));
    InputStream in =
        ReflectionUtils.newInstance(codec, table.job)
            .createInputStream(file.getFileSystem(table.job).open(file));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    IOUtils.copyBytes(in, out, 1000, true);
    in.close();
    return out.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zip"})
  void codecsOnStorageThatTricklesFailsOrShrinks(String how) throws Exception {
    Class<? extends CompressionCodec> codec = how.equals("zip") ? ZipCodec.class : TarGzCodec.class;
    long size = Files.size(Files.write(folder.resolve("a"), packed(how, TEXT)));
    assertTrue(Arrays.equals(TEXT, readByCodec(codec)));
    table.job.setLong("fault.at", size / 2);
    assertTrue(
        assertThrows(IOException.class, () -> readByCodec(codec)).getMessage().contains("reset"));
    table.job.setBoolean("fault.shrinks", true);
    assertThrows(IOException.class, () -> readByCodec(codec));
  }

  /**
   * Half a terabyte of empty lines in a few kilobytes, so that no read of the file comes between.
   */
  private void writeEndlessFile(String how) throws IOException {
    byte[] lines = new byte[5 << 20];
    Arrays.fill(lines, (byte) '\n');
    byte[] stream = packed("bzip2", lines);
    ByteArrayOutputStream streams = new ByteArrayOutputStream();
    for (int i = 0; i < 100_000; i++) {
      streams.write(stream);
    }
    Files.write(folder.resolve("a"), packed(how, streams.toByteArray()));
  }

  private String stopped(RecordReader<NullWritable, Writable> reader, Consumer<Thread> stop)
      throws Exception {
    CompletableFuture<String> outcome = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () ->
                outcome.complete(
                    assertThrows(IOException.class, () -> count(reader)).getMessage()));
    thread.start();
    while (reader.getProgress() == 0) {
      Thread.sleep(10);
    }
    long start = System.nanoTime();
    stop.accept(thread);
    String message = outcome.get();
    System.out.println("stopped in " + (System.nanoTime() - start) / 1_000_000 + " ms");
    return message;
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zip", "split"})
  void anInterruptOrACloseStopsALongDecode(String how) throws Exception {
    writeEndlessFile(how);
    table.job.setLong("mapreduce.input.fileinputformat.split.maxsize", 1 << 20);
    assertTrue(stopped(open(), Thread::interrupt).endsWith("the query was cancelled"));
    RecordReader<NullWritable, Writable> reader = open();
    assertTrue(
        stopped(reader, thread -> IOUtils.closeStream(reader::close))
            .endsWith("the reader is closed"));
  }

  /** Starts a read on another thread, and gives its outcome. */
  private static CompletableFuture<String> firstRow(RecordReader<NullWritable, Writable> reader) {
    CompletableFuture<String> outcome = new CompletableFuture<>();
    Runnable read =
        () -> {
          try {
            outcome.complete("a row: " + reader.next(NullWritable.get(), reader.createValue()));
          } catch (IOException e) {
            outcome.complete(e.getMessage());
          }
        };
    new Thread(read).start();
    return outcome;
  }

  private static boolean waits(CompletableFuture<String> read) throws Exception {
    try {
      read.get(1, TimeUnit.SECONDS);
      return false;
    } catch (TimeoutException e) {
      return true;
    }
  }

  @Test
  void aCloseEndsAnOpenThatWaitsForMemory() throws Exception {
    Files.write(folder.resolve("a"), packed("gzip", TEXT));
    List<RecordReader<NullWritable, Writable>> holders = new ArrayList<>();
    try {
      do {
        holders.add(open());
      } while (!waits(firstRow(holders.get(holders.size() - 1))));
      RecordReader<NullWritable, Writable> reader = open();
      CompletableFuture<String> outcome = firstRow(reader);
      assertTrue(waits(outcome));
      reader.close();
      assertTrue(outcome.get().endsWith("the reader is closed"), outcome.get());
    } finally {
      holders.forEach(holder -> IOUtils.closeStream(holder::close));
    }
  }

  @Test
  void aSecondCloseDoesNothingAndALaterReadFails() throws Exception {
    Files.write(folder.resolve("a"), packed("gzip", TEXT));
    for (boolean hasRead : new boolean[] {false, true}) {
      RecordReader<NullWritable, Writable> reader = open();
      assertTrue(!hasRead || reader.next(NullWritable.get(), reader.createValue()));
      reader.close();
      reader.close();
      assertTrue(
          assertThrows(IOException.class, () -> count(reader))
              .getMessage()
              .endsWith("the reader is closed"));
    }
  }

  @Test
  void aCloseThatRacesAReadGivesAnErrorAndNeverAShortResult() throws Exception {
    Files.write(folder.resolve("a"), packed("gzip", TEXT));
    for (int round = 0; round < 100; round++) {
      RecordReader<NullWritable, Writable> reader = open();
      CompletableFuture<String> outcome =
          CompletableFuture.supplyAsync(
              () -> {
                try {
                  return count(reader) + " rows";
                } catch (IOException e) {
                  return e.getMessage();
                }
              });
      Thread.sleep(round % 5);
      reader.close();
      assertTrue(
          outcome.get().equals(ROWS + " rows") || outcome.get().endsWith("the reader is closed"),
          outcome.get());
    }
  }
}
