package io.decant.codec;

import io.decant.bridge.JoinedMembers;
import io.decant.hadoop.Site;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.GzipCodec;

/**
 * Hadoop's own codec for {@code .gz}, which also unwraps a tar that it finds inside. If it claimed
 * {@code .tar.gz} instead, Hadoop would find no codec for {@code a.csv.gz} and read its raw bytes.
 */
public final class TarGzCodec extends GzipCodec {
  private static final int TAR_BLOCK = 512;

  public TarGzCodec() {}

  /** Hadoop's method without a decompressor calls this one too. */
  @Override
  public CompressionInputStream createInputStream(InputStream file, Decompressor decompressor)
      throws IOException {
    CompressionInputStream inflated = super.createInputStream(file, decompressor);
    return new LazyStream(file, () -> unwrapTar(inflated)) {
      /** Block formats reset the stream before each block, and no block is a tar of ours. */
      @Override
      public void resetState() throws IOException {
        inflated.resetState();
        readFrom(inflated);
      }
    };
  }

  private InputStream unwrapTar(InputStream inflated) throws IOException {
    InputStream content = new BufferedInputStream(inflated, TAR_BLOCK);
    content.mark(TAR_BLOCK);
    byte[] head = new byte[TAR_BLOCK];
    int length = IOUtils.read(content, head);
    content.reset();
    long zeros = IntStream.range(0, length).filter(at -> head[at] == 0).count();
    // Text has no NUL, so it needs no native library.
    if (zeros == 0) {
      return content;
    }
    Site.loadLibrary(getConf());
    // An empty tar is nothing but its end blocks, which count only under a tar's name.
    if (zeros == TAR_BLOCK) {
      return Archives.unwrap(content, ".tar", getConf());
    }
    return JoinedMembers.isTar(Arrays.copyOf(head, length))
        ? Archives.unwrap(content, ".tar.gz", getConf())
        : content;
  }
}
