package io.logmill.row;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's type.
 *
 * @param size a decimal's precision or a varchar's length in characters; otherwise 0
 * @param element the type of an array's elements or of a map's values, which is never a collection; otherwise null
 */
public record DataType(
        Kind kind, int size, int scale, @Nullable DataType element) {
    public static final DataType STRING = of(Kind.STRING);

    private static final int MAX_PRECISION = 38;
    private static final int MAX_PRECISION_IN_LONG = 18;
    private static final int MAX_VARCHAR_LENGTH = 65_535;
    private static final Pattern SPELLING =
            Pattern.compile("([a-z0-9_ ]+?)\\s*(?:\\(\\s*(\\d{1,6})\\s*(?:,\\s*(\\d{1,6})\\s*)?\\))?");

    private static final Pattern COLLECTION = Pattern.compile("(?:array\\s*<|(map)\\s*<\\s*string\\s*,)([^<>]*)>");

    public enum Kind {
        BOOL,
        INT8,
        INT16,
        INT32,
        INT64,
        FLOAT,
        DOUBLE,
        DECIMAL,
        STRING,
        VARCHAR,
        BINARY,
        DATE,
        TIMESTAMP,
        ARRAY,
        /** A map whose keys are strings. */
        MAP
    }

    public DataType {
        if ((kind == Kind.ARRAY || kind == Kind.MAP) != (element != null)
                || (element != null && element.isCollection())) {
            throw new IllegalArgumentException("An array or a map, and no other type, has elements of a scalar type.");
        }
    }

    public DataType(Kind kind, int size, int scale) {
        this(kind, size, scale, null);
    }

    public static DataType arrayOf(DataType element) {
        return new DataType(Kind.ARRAY, 0, 0, element);
    }

    public static DataType mapOf(DataType value) {
        return new DataType(Kind.MAP, 0, 0, value);
    }

    public static DataType of(Kind kind) {
        return new DataType(kind, 0, 0);
    }

    /**
     * Reads Logmill's name for a type, or Hive's, in any letter case.
     *
     * @throws IllegalArgumentException with a message that says what to do
     */
    public static DataType parse(String text) {
        String spelling = text.strip().toLowerCase(Locale.ROOT);
        Matcher collection = COLLECTION.matcher(spelling);
        if (collection.matches()) {
            DataType element = parse(collection.group(2));
            return collection.group(1) == null ? arrayOf(element) : mapOf(element);
        } else if (spelling.startsWith("array") || spelling.startsWith("map")) {
            throw new IllegalArgumentException(
                    "Write array<T> or map<string,T>, where T is neither an array nor a map.");
        }
        Matcher parts = SPELLING.matcher(spelling);
        Kind kind = parts.matches() ? kindNamed(parts.group(1)) : null;
        if (kind == null) {
            throw new IllegalArgumentException("Use bool, int8, int16, int32, int64, float, double, decimal(p,s), "
                    + "string, varchar(n), binary, date, timestamp, array<T> or map<string,T>.");
        }
        String size = parts.group(2);
        String scale = parts.group(3);
        if (kind == Kind.DECIMAL) {
            // A bare "decimal" is decimal(10,0), as in Hive.
            return decimal(size == null ? 10 : Integer.parseInt(size), scale == null ? 0 : Integer.parseInt(scale));
        }
        if (kind == Kind.VARCHAR) {
            int length = size == null || scale != null ? 0 : Integer.parseInt(size);
            if (length < 1 || length > MAX_VARCHAR_LENGTH) {
                throw new IllegalArgumentException("Give a length from 1 to 65535, as in varchar(64).");
            }
            return new DataType(kind, length, 0);
        }
        if (size != null) {
            throw new IllegalArgumentException("Only decimal and varchar take a size: write " + of(kind) + ".");
        }
        return of(kind);
    }

    public static DataType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale > precision) {
            throw new IllegalArgumentException(
                    "Give a precision from 1 to 38 and a scale no larger than it, as in decimal(10,2).");
        }
        return new DataType(Kind.DECIMAL, precision, scale);
    }

    private static @Nullable Kind kindNamed(String name) {
        return switch (name) {
            case "bool", "boolean" -> Kind.BOOL;
            case "int8", "tinyint" -> Kind.INT8;
            case "int16", "smallint" -> Kind.INT16;
            case "int32", "int", "integer" -> Kind.INT32;
            case "int64", "bigint", "long" -> Kind.INT64;
            case "float" -> Kind.FLOAT;
            case "double", "double precision" -> Kind.DOUBLE;
            case "decimal", "numeric" -> Kind.DECIMAL;
            case "string" -> Kind.STRING;
            case "varchar", "char" -> Kind.VARCHAR;
            case "binary" -> Kind.BINARY;
            case "date" -> Kind.DATE;
            case "timestamp" -> Kind.TIMESTAMP;
            default -> null;
        };
    }

    public boolean isText() {
        return kind == Kind.STRING || kind == Kind.VARCHAR;
    }

    public boolean isTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    public boolean isCollection() {
        return element != null;
    }

    /** Returns the element type of a collection, or this type if it is not a collection. */
    public DataType scalar() {
        return element == null ? this : element;
    }

    /**
     * Returns a collection of this kind with elements of type {@code other}. If this type is not a collection, it returns
     * {@code other}.
     */
    public DataType withScalar(DataType other) {
        return element == null ? other : new DataType(kind, 0, 0, other);
    }

    /** The width of an integer type, or 0 for any other. */
    public int integerBits() {
        return switch (kind) {
            case INT8 -> 8;
            case INT16 -> 16;
            case INT32 -> 32;
            case INT64 -> 64;
            default -> 0;
        };
    }

    /** Whether a {@link ColumnVector} holds the values as bytes rather than as longs. */
    public boolean isHeldAsBytes() {
        return isText() || kind == Kind.BINARY || (kind == Kind.DECIMAL && size > MAX_PRECISION_IN_LONG);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "decimal(" + size + "," + scale + ")";
            case VARCHAR -> "varchar(" + size + ")";
            case ARRAY -> "array<" + element + ">";
            case MAP -> "map<string," + element + ">";
            default -> kind.name().toLowerCase(Locale.ROOT);
        };
    }
}
