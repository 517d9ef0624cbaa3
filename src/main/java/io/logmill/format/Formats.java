package io.logmill.format;

import static java.util.Objects.requireNonNull;

import io.logmill.api.DataFile;
import io.logmill.api.FileFormat;
import io.logmill.api.FormatFactory;
import io.logmill.config.FileSinkDefinition;
import io.logmill.config.FileSinkDefinition.Format;
import io.logmill.config.Location;
import io.logmill.config.Plugins;
import io.logmill.config.TextLayout;
import io.logmill.format.json.JsonLinesFormat;
import io.logmill.format.orc.OrcFormat;
import io.logmill.format.parquet.ParquetFormat;
import io.logmill.format.rcfile.RcFileFormat;
import io.logmill.format.sequencefile.SequenceFileFormat;
import io.logmill.format.text.Base64Format;
import io.logmill.format.text.TextFormat;
import io.logmill.format.tsfile.TsFileFormat;
import io.logmill.row.Conversion;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
            case TSFILE -> new TsFileFormat(sink.tsfile(), sink.compression());
            case PLUGIN -> requireNonNull(sink.plugin());
            case RCFILE -> new RcFileFormat(sink.text(), sink.compression(), dialect);
        };
    }

    /** Tells a file's format by its first and last bytes, since Hive's files have no extension, or else by its name. */
    public static Format detect(DataFile file) throws IOException {
        String head = edge(file, 0);
        String tail = edge(file, Math.max(0, file.channel().size() - EDGE_BYTES));
        if (file.name().matches(".*\\.tsfile\\.mods\\d*")) {
            throw new IOException(
                    "it lists points that IoTDB has deleted, and those are not taken out of the TsFile beside it. Have IoTDB compact that file, or move this one away.");
        }
        if (head.matches("(?s)TsFile[\0-\10].*") || file.name().endsWith(".tsfile")) {
            return Format.TSFILE;
        } else if (head.startsWith("PAR1")
                && (tail.endsWith("PAR1") || file.name().endsWith(".parquet"))) {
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
        name = name.toLowerCase(Locale.ROOT);
        return name.endsWith(".jsonl")
                ? Format.JSONL
                : name.endsWith(".b64") ? Format.BASE64 : name.endsWith(".parquet") ? Format.PARQUET : Format.TEXT;
    }

    /** IoTDB keeps an index beside each TsFile. */
    public static boolean holdsNoRows(String name) {
        return name.endsWith(".tsfile.resource");
    }

    /** The plug-in's format that has the file's extension, with the options of a sink that writes it if there is one. */
    public static Optional<FileFormat> ofPlugin(String name, List<FileSinkDefinition> sinks, Plugins plugins) {
        return Stream.concat(
                        sinks.stream().flatMap(sink -> Stream.ofNullable(sink.plugin())),
                        plugins.formats().values().stream().flatMap(Formats::withoutOptions))
                .filter(format -> name.endsWith(format.extension()))
                .findFirst();
    }

    private static Stream<FileFormat> withoutOptions(FormatFactory factory) {
        try {
            return Stream.of(factory.create(Map.of()));
        } catch (IllegalArgumentException needsOptions) {
            return Stream.empty();
        }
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
