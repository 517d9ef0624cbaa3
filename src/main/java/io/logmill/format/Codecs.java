package io.logmill.format;

import io.logmill.api.DataFile;
import io.logmill.config.format.Compression;
import io.logmill.config.format.FormatKind;
import io.logmill.row.Excerpt;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.ReflectionUtils;

/** Compresses streams as Hadoop does. Hadoop recognises a text file's codec by its extension. */
public final class Codecs {
    private static final Configuration SETTINGS = new Configuration(false);

    private Codecs() {}

    public static Configuration settings() {
        return SETTINGS;
    }

    public static String extension(Compression compression) {
        return switch (compression) {
            case NONE -> "";
            case GZIP -> ".gz";
            case BZIP2 -> ".bz2";
            case ZSTD -> ".zst";
            case SNAPPY, DEFLATE, ZLIB, LZ4 -> "." + compression.name().toLowerCase(Locale.ROOT);
        };
    }

    public static Compression ofFile(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return FormatKind.TEXT.compressions().stream()
                .filter(compression -> compression != Compression.NONE && lowerCase.endsWith(extension(compression)))
                .findFirst()
                .orElse(Compression.NONE);
    }

    public static CompressionCodec hadoopCodec(Compression compression) {
        return switch (compression) {
            case GZIP -> ReflectionUtils.newInstance(org.apache.hadoop.io.compress.GzipCodec.class, SETTINGS);
            case BZIP2 -> ReflectionUtils.newInstance(org.apache.hadoop.io.compress.BZip2Codec.class, SETTINGS);
            case SNAPPY -> ReflectionUtils.newInstance(org.apache.hadoop.io.compress.SnappyCodec.class, SETTINGS);
            case DEFLATE -> ReflectionUtils.newInstance(org.apache.hadoop.io.compress.DefaultCodec.class, SETTINGS);
            case NONE, ZSTD, ZLIB, LZ4 ->
                throw new IllegalArgumentException(compression + " needs no codec of Hadoop's, or a native one");
        };
    }

    /** The compression for the name of a Hadoop codec's class, which is never loaded. */
    public static Compression ofCodec(String className) throws IOException {
        return switch (className.replace("org.apache.hadoop.io.compress.", "")) {
            case "GzipCodec" -> Compression.GZIP;
            case "BZip2Codec" -> Compression.BZIP2;
            case "SnappyCodec" -> Compression.SNAPPY;
            case "DefaultCodec", "DeflateCodec" -> Compression.DEFLATE;
            case "ZStandardCodec" -> Compression.ZSTD;
            default -> throw new IOException("its codec " + Excerpt.quote(className) + " is not supported");
        };
    }

    /** Closing the result completes the compression, and leaves {@code out} open. */
    public static OutputStream compress(Compression compression, OutputStream out) throws IOException {
        OutputStream open = leftOpen(out);
        return switch (compression) {
            case NONE -> open;
            case GZIP -> new GZIPOutputStream(open, 32 * 1024);
            case ZSTD -> new com.github.luben.zstd.ZstdOutputStream(open);
            default -> hadoopCodec(compression).createOutputStream(open);
        };
    }

    public static InputStream decompress(Compression compression, InputStream in) throws IOException {
        return switch (compression) {
            case NONE -> in;
            // Unlike the JDK's, it does not take a damaged later member for the end.
            case GZIP ->
                org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream.builder()
                        .setInputStream(new BufferedInputStream(in))
                        .setDecompressConcatenated(true)
                        .get();
            case BZIP2 ->
                new org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream(
                        new BufferedInputStream(in), true);
            case ZSTD -> new com.github.luben.zstd.ZstdInputStream(in);
            default -> hadoopCodec(compression).createInputStream(in);
        };
    }

    /** Rotation gives names such as access.log.gz.1, so the first bytes count too. */
    public static Compression of(DataFile file) throws IOException {
        String head = new String(ChannelInput.of(file.channel()).readNBytes(10), StandardCharsets.ISO_8859_1);
        return head.startsWith("\37\213\10")
                ? Compression.GZIP
                : head.startsWith("(\265/\375")
                        ? Compression.ZSTD
                        : head.matches("BZh[1-9]1AY&SY") ? Compression.BZIP2 : ofFile(file.name());
    }

    /** The text of a file, decompressed. */
    public static InputStream open(DataFile file) throws IOException {
        return decompress(of(file), ChannelInput.of(file.channel()));
    }

    /** A view whose flushing and closing do nothing, for libraries that close what they write to. */
    public static OutputStream leftOpen(OutputStream out) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                out.write(value);
            }

            @Override
            public void write(byte[] source, int start, int length) throws IOException {
                out.write(source, start, length);
            }
        };
    }
}
