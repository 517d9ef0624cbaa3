package io.logmill.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The rules by which text becomes values.
 *
 * @param delimited whether the text comes from a delimited parser, for which Hive has other rules than for a regex
 * @param charset the charset in which the Flume dialect encodes a binary column
 */
public record Conversion(Dialect dialect, boolean delimited, Binary binary, Charset charset) {
    /** The tool whose conversion rules apply. */
    public enum Dialect {
        LOGMILL,
        FLUME,
        HIVE,
        SQOOP
    }

    /** How a binary value is spelled. */
    public enum Binary {
        TEXT,
        BASE64,
        /** Pairs of digits with spaces between them. */
        HEX
    }

    /** Returns the rules for reading back values that the text file formats have written. */
    public static Conversion ofStored(Binary binary) {
        return new Conversion(Dialect.LOGMILL, true, binary, UTF_8);
    }

    /** Returns a converter for values that the text file formats have written, with times in ISO 8601. */
    public static ValueConverter storedConverter(Binary binary, DataType type) {
        return ofStored(binary).converter(type, TimeFormat.ISO_IN_UTC, () -> 0);
    }

    /** Returns the converter for a column. If the column has its own time format, that format overrides the dialect. */
    public ValueConverter converter(DataType type, TimeFormat time, LongSupplier receivedMicros) {
        ValueConverter own = ValueConverter.forType(type, time, receivedMicros);
        if (type.kind() == DataType.Kind.BINARY) {
            return binary == Binary.TEXT && (dialect != Dialect.FLUME || charset.equals(UTF_8))
                    ? own
                    : this::appendBinary;
        }

        return dialect == Dialect.LOGMILL || time.hasOwnLayouts() || type.kind() == DataType.Kind.STRING
                ? own
                : new DialectConverter(this, time.zone(), own);
    }

    /**
     * Whether a regex group that took no part in the match is read as empty text. Flume and Hive pass such a group to Java's
     * parsers, which treat it like empty text.
     */
    public boolean readsAbsentAsEmpty(DataType type) {
        boolean isBool = type.kind() == DataType.Kind.BOOL;
        return !delimited
                && switch (dialect) {
                    case FLUME -> isBool || type.integerBits() > 0 || type.kind() == DataType.Kind.TIMESTAMP;
                    case HIVE -> isBool;
                    case LOGMILL, SQOOP -> false;
                };
    }

    private @Nullable String appendBinary(byte[] text, int start, int end, ColumnVector target) {
        String written = new String(text, start, end - start, UTF_8);
        try {
            target.appendBytes(
                    switch (binary) {
                        case TEXT -> written.getBytes(charset);
                        case BASE64 -> Base64.getDecoder().decode(written);
                        case HEX -> HexFormat.ofDelimiter(" ").parseHex(written);
                    });
        } catch (IllegalArgumentException e) {
            if (dialect != Dialect.HIVE) {
                return binary == Binary.HEX ? "is not bytes in hex, such as 0a ff" : "is not Base64";
            }
            target.appendBytes(text, start, end);
        }
        return null;
    }
}
