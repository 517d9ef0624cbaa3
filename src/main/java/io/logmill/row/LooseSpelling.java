package io.logmill.row;

import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a time pattern a second attempt at text that it did not read. The attempt accepts variations that are unambiguous: a day
 * or hour padded in another way, any number of fraction digits after a point or a comma, and another form of the month's name.
 */
final class LooseSpelling {
    private static final Pattern OUTSIDE_QUOTES = Pattern.compile("(?:'[^']*')+|([^']+)");
    private static final Pattern FRACTION = Pattern.compile("(?<=s)(?:[.,]S+|(:SSS)(?!S))");
    private static final Pattern PADDED = Pattern.compile("(?<![A-Za-z])p*([dMH])\\1?(?![A-Za-z])");
    private static final Pattern MONTH_NAME = Pattern.compile("(M{3,4}|L{3,4})(\\.?)");
    private static final Pattern WORD = Pattern.compile("(\\p{L}[\\p{L}\\p{M}]*)\\.?");
    private static final Pattern SPACES = Pattern.compile("[ \\u00A0\\u202F]+");
    private static final Pattern COMMA_FRACTION = Pattern.compile("(?<=:\\d\\d),(?=\\d)");

    private final DateTimeFormatterBuilder pattern = new DateTimeFormatterBuilder().parseCaseInsensitive();
    private final Locale locale;

    /** Maps each spelling of a month to the spelling that the pattern expects. */
    private final Map<String, String> months = new HashMap<>();

    LooseSpelling(String strict, Locale locale) {
        this.locale = locale;
        for (MatchResult part : OUTSIDE_QUOTES.matcher(strict).results().toList()) {
            if (part.group(1) == null) {
                pattern.appendPattern(part.group());
            } else {
                append(part.group());
            }
        }
    }

    private void append(String letters) {
        String[] pieces = FRACTION.split(letters, -1);
        Matcher fraction = FRACTION.matcher(letters);
        for (int i = 0; i < pieces.length; i++) {
            if (i > 0 && fraction.find() && fraction.group(1) != null) {
                // After a colon the digits count milliseconds, so ":7" is 7 ms where ".7" is 700.
                pattern.appendLiteral(':').appendValue(ChronoField.MILLI_OF_SECOND, 1, 3, SignStyle.NOT_NEGATIVE);
            } else if (i > 0) {
                pattern.appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true);
            }
            pattern.appendPattern(PADDED.matcher(pieces[i]).replaceAll("$1").replaceAll(" +", " "));
        }
        Matcher name = MONTH_NAME.matcher(letters);
        if (name.find()) {
            learnMonths(DateTimeFormatter.ofPattern(name.group(), locale));
        }
    }

    private void learnMonths(DateTimeFormatter own) {
        Set<String> ambiguous = new HashSet<>();
        for (Month month : Month.values()) {
            String spelling = own.format(month);
            for (TextStyle style :
                    List.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT, TextStyle.SHORT_STANDALONE)) {
                String name =
                        month.getDisplayName(style, locale).toLowerCase(locale).replace(".", "");
                // C libraries and older Javas cut the name after three or four letters.
                for (int length : new int[] {3, 4, name.length()}) {
                    String form = name.substring(0, Math.min(length, name.length()));
                    if (!months.computeIfAbsent(form, key -> spelling).equals(spelling)) {
                        ambiguous.add(form);
                    }
                }
            }
        }
        if (locale.getLanguage().equals("de")) {
            months.put("mrz", own.format(Month.MARCH));
        }
        months.keySet().removeAll(ambiguous);
    }

    DateTimeFormatterBuilder pattern() {
        return pattern;
    }

    /** Rewrites the text in the spelling that {@link #pattern} expects. */
    String respell(String text) {
        String plain =
                COMMA_FRACTION.matcher(SPACES.matcher(text).replaceAll(" ")).replaceAll(".");
        return WORD.matcher(plain)
                .replaceAll(word -> Matcher.quoteReplacement(
                        months.getOrDefault(word.group(1).toLowerCase(locale), word.group())));
    }
}
