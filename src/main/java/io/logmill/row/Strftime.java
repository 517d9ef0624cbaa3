package io.logmill.row;

import java.util.regex.Pattern;

/** Translates the time formats of C's strftime, with the additions of Fluent Bit, Ruby and Vector. */
public final class Strftime {
    private static final Pattern PART = Pattern.compile("%([-:.]?\\d?.)|[^%]+|%");

    /**
     * Recognises a strftime format. A DateTimeFormatter pattern can hold a percent sign too, but then the sign is quoted or
     * followed by a repeated letter.
     */
    private static final Pattern LOOKS_LIKE = Pattern.compile("(?s)(?!.*%([yMdHms])\\1|.*'%').*%[-:.]?\\d?[A-Za-z+].*");

    private Strftime() {}

    static boolean isOne(String format) {
        return LOOKS_LIKE.matcher(format).matches();
    }

    /**
     * Translates a strftime format into a {@link java.time.format.DateTimeFormatter} pattern.
     *
     * @throws IllegalArgumentException if the format has a conversion that is not supported
     */
    public static String toPattern(String format) {
        StringBuilder pattern = new StringBuilder();
        PART.matcher(format.replace("%%", "\0"))
                .results()
                .forEach(part -> pattern.append(
                        part.group(1) == null ? literal(part.group().replace('\0', '%')) : letters(part.group(1))));
        return pattern.toString();
    }

    /** Translates a format so that %z accepts Z, +02:00 and +0200, because shippers use %z for all three. */
    static String toLenientPattern(String format) {
        return toPattern(format).replaceFirst("(Z|XXX)(?=[^']*('[^']*'[^']*)*$)", "[XXX][XX]");
    }

    private static String literal(String text) {
        return text.matches("[-/:., ]*") ? text : "'" + text.replace("'", "''") + "'";
    }

    private static String letters(String conversion) {
        return switch (conversion) {
            case "Y" -> "yyyy";
            case "y" -> "yy";
            case "m" -> "MM";
            case "-m" -> "M";
            case "b", "h" -> "MMM";
            case "B" -> "MMMM";
            case "d" -> "dd";
            case "-d" -> "d";
            case "e" -> "ppd";
            case "j" -> "DDD";
            case "a" -> "EEE";
            case "A" -> "EEEE";
            case "H" -> "HH";
            case "-H" -> "H";
            case "I" -> "hh";
            case "-I" -> "h";
            case "p", "P" -> "a";
            case "M" -> "mm";
            case "S" -> "ss";
            // After the seconds, a fraction takes any number of digits.
            case "L", "3N", "3f" -> "SSS";
            case "f", "6N", "6f" -> "SSSSSS";
            case "N", "9N", "9f" -> "SSSSSSSSS";
            case ".f", ".3f", ".6f", ".9f" -> "." + letters(conversion.substring(1));
            case "F" -> "yyyy-MM-dd";
            case "D" -> "MM/dd/yy";
            case "T" -> "HH:mm:ss";
            case "R" -> "HH:mm";
            case "z" -> "Z";
            case ":z" -> "XXX";
            case "Z" -> "z";
            default ->
                throw new IllegalArgumentException(
                        "The time's %" + conversion
                                + " is not supported. Write the format as a DateTimeFormatter pattern, such as 'dd/MMM/yyyy:HH:mm:ss Z'.");
        };
    }
}
