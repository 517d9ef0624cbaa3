package io.logmill.format;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive's names for partition folders. */
public final class HivePaths {
    public static final String DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007F";
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    private HivePaths() {}

    /** The name of the folder for a value. It holds no slash, and cannot be "." or "..". */
    public static String folderName(String partition, @Nullable String value) {
        StringBuilder name = new StringBuilder(partition.toLowerCase(Locale.ROOT)).append('=');
        if (value == null || value.isEmpty()) {
            return name.append(DEFAULT_PARTITION).toString();
        }
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            if (character < ' ' || ESCAPED.indexOf(character) >= 0) {
                name.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) character));
            } else {
                name.append(character);
            }
        }
        return name.toString();
    }

    /** The partition values in the folders of a path, by lower-case name; empty for NULL. */
    public static Map<String, Optional<String>> valuesIn(String folders) {
        Map<String, Optional<String>> values = new LinkedHashMap<>();
        for (String folder : folders.split("/", -1)) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                String value = ESCAPE.matcher(folder.substring(equals + 1))
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
                values.put(
                        folder.substring(0, equals).toLowerCase(Locale.ROOT),
                        Optional.of(value).filter(v -> !v.equals(DEFAULT_PARTITION)));
            }
        }
        return values;
    }
}
