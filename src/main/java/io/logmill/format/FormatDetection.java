package io.logmill.format;

import io.logmill.api.DataFile;
import io.logmill.config.format.FormatKind;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Recognises the format of a file. */
public final class FormatDetection {
    private static final int EDGE_BYTES = 64;

    private FormatDetection() {}

    /** Tells a file's format by its first and last bytes, since Hive's files have no extension, or else by its name. */
    public static FormatKind detect(DataFile file) throws IOException {
        String head = edge(file, 0);
        String tail = edge(file, Math.max(0, file.channel().size() - EDGE_BYTES));
        if (file.name().matches(".*\\.tsfile\\.mods\\d*")) {
            throw new IOException(
                    "it lists points that IoTDB has deleted, and those are not taken out of the TsFile beside it. Have IoTDB compact that file, or move this one away.");
        }
        if (head.matches("(?s)TsFile[\0-\10].*") || file.name().endsWith(".tsfile")) {
            return FormatKind.TSFILE;
        } else if (head.startsWith("PAR1")
                && (tail.endsWith("PAR1") || file.name().endsWith(".parquet"))) {
            return FormatKind.PARQUET;
        } else if (head.startsWith("ORC")
                && (tail.matches("(?s).*ORC[\\x0b-\\x7f]") || file.name().endsWith(".orc"))) {
            return FormatKind.ORC;
        } else if (head.startsWith("RCF\1") || (head.startsWith("SEQ\6") && head.contains("RCFile$KeyBuffer"))) {
            return FormatKind.RCFILE;
        } else if (head.matches("(?s)SEQ[\4-\6].*")) {
            return FormatKind.SEQUENCEFILE;
        }
        String name = file.name()
                .substring(
                        0,
                        file.name().length()
                                - Codecs.extension(Codecs.ofFile(file.name())).length());
        name = name.toLowerCase(Locale.ROOT);
        return name.endsWith(".jsonl")
                ? FormatKind.JSONL
                : name.endsWith(".b64")
                        ? FormatKind.BASE64
                        : name.endsWith(".parquet") ? FormatKind.PARQUET : FormatKind.TEXT;
    }

    /** IoTDB keeps an index beside each TsFile. */
    public static boolean holdsNoRows(String name) {
        return name.endsWith(".tsfile.resource");
    }

    private static String edge(DataFile file, long position) throws IOException {
        return new String(
                Channels.newInputStream(file.channel().position(position)).readNBytes(EDGE_BYTES),
                StandardCharsets.ISO_8859_1);
    }
}
