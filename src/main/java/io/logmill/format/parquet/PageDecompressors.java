package io.logmill.format.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** The library's codecs, except for Snappy: its own frees buffers through Unsafe, of which JDK 24 and later warn. */
final class PageDecompressors extends CodecFactory {
    PageDecompressors() {
        super(new PlainParquetConfiguration(), 0);
    }

    @Override
    @SuppressWarnings("deprecation")
    protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
        return codec == CompressionCodecName.SNAPPY ? new SnappyOnHeap() : super.createDecompressor(codec);
    }

    @SuppressWarnings("deprecation") // The factory still asks for this type.
    private static final class SnappyOnHeap extends BytesDecompressor {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            return BytesInput.from(Snappy.uncompress(PageCompressor.toArray(page)));
        }

        @Override
        public void decompress(ByteBuffer page, int compressedSize, ByteBuffer out, int size) throws IOException {
            byte[] compressed = new byte[compressedSize];
            page.get(compressed);
            out.put(Snappy.uncompress(compressed));
        }

        @Override
        public void release() {}
    }
}
