package io.logmill.format;

import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.config.FileSinkDefinition;
import io.logmill.config.FileSinkDefinition.Format;
import io.logmill.config.Location;
import io.logmill.config.TextLayout;
import io.logmill.format.json.JsonLinesFormat;
import io.logmill.format.orc.OrcFormat;
import io.logmill.format.parquet.ParquetFormat;
import io.logmill.format.rcfile.RcFileFormat;
import io.logmill.format.sequencefile.SequenceFileFormat;
import io.logmill.format.text.Base64Format;
import io.logmill.format.text.TextFormat;
import io.logmill.row.Conversion;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;

/** Finds the code for a format. */
public final class Formats {
    private static final int EDGE_BYTES = 64;

    private Formats() {}

    public static FileFormat of(FileSinkDefinition sink, Conversion.Dialect dialect) {
        return switch (sink.format()) {
            case PARQUET -> new ParquetFormat(sink.compression(), sink.timestamps());
            case ORC -> new OrcFormat(sink.compression());
            case JSONL -> new JsonLinesFormat(sink.compression());
            case TEXT -> new TextFormat(sink.text(), sink.compression(), dialect);
            case BASE64 -> new Base64Format(sink.text(), sink.compression(), dialect);
            case SEQUENCEFILE -> new SequenceFileFormat(sink.text(), sink.compression(), dialect);
            case RCFILE -> new RcFileFormat(sink.text(), sink.compression(), dialect);
        };
    }

    /** Tells a file's format by its first and last bytes, since Hive's files have no extension, or else by its name. */
    public static Format detect(DataFile file) throws IOException {
        String head = edge(file, 0);
        String tail = edge(file, Math.max(0, file.channel().size() - EDGE_BYTES));
        if (head.startsWith("PAR1") && (tail.endsWith("PAR1") || file.name().endsWith(".parquet"))) {
            return Format.PARQUET;
        } else if (head.startsWith("ORC")
                && (tail.matches("(?s).*ORC[\\x0b-\\x7f]") || file.name().endsWith(".orc"))) {
            return Format.ORC;
        } else if (head.startsWith("RCF\1") || (head.startsWith("SEQ\6") && head.contains("RCFile$KeyBuffer"))) {
            return Format.RCFILE;
        } else if (head.matches("(?s)SEQ[\4-\6].*")) {
            return Format.SEQUENCEFILE;
        }
        String name = file.name()
                .substring(
                        0,
                        file.name().length()
                                - Codecs.extension(Codecs.ofFile(file.name())).length());
        return name.endsWith(".jsonl")
                ? Format.JSONL
                : name.endsWith(".b64") ? Format.BASE64 : name.endsWith(".parquet") ? Format.PARQUET : Format.TEXT;
    }

    /** A format with every default, which is enough to read the files that describe themselves. */
    public static FileFormat withDefaults(Format format, TextLayout layout) {
        return of(FileSinkDefinition.plain("", new Location("", 0), "").in(format, layout), Conversion.Dialect.LOGMILL);
    }

    private static String edge(DataFile file, long position) throws IOException {
        return new String(
                Channels.newInputStream(file.channel().position(position)).readNBytes(EDGE_BYTES),
                StandardCharsets.ISO_8859_1);
    }
}
