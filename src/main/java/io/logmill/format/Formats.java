package io.logmill.format;

import static java.util.Objects.requireNonNull;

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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the code for a format. */
public final class Formats {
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
}
