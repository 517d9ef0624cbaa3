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
 * @param charset what Flume encodes a binary column in
 */
public record Conversion(Dialect dialect, boolean delimited, Binary binary, Charset charset) {
    /** Whose rules apply. */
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

    /** For values as the text formats write them. */
    public static Conversion ofStored(Binary binary) {
        return new Conversion(Dialect.LOGMILL, true, binary, UTF_8);
    }

    /** For a value as the text formats write it, with times in ISO 8601. */
    public static ValueConverter storedConverter(Binary binary, DataType type) {
        return ofStored(binary).converter(type, TimeFormat.ISO_IN_UTC, () -> 0);
    }

    /** A column with a time format of its own is read by that, whatever the dialect. */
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

    /** Flume and Hive give a group that took no part to Java's parsers, and so it reads as empty text does. */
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
